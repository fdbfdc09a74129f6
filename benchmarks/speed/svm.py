"""Each detector's training against scikit-learn's FeatureHasher and LinearSVC, on the same rows.

The peer is handed its features ready named, and solves the same problems with the same loss and settings.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.svm import LinearSVC

from benchmarks.speed import inputs, internals
from benchmarks.speed.inputs import Bench
from benchmarks.speed.internals import Lesson
from benchmarks.speed.results import Figure, Table, cost, rate
from benchmarks.speed.timing import afresh, warm
from benchmarks.speed.training import train
from fastem.corpora import Corpus

Named = list[list[tuple[str, float]]]


def named(lesson: Lesson) -> Named:
    matrix, names = lesson.matrix, np.array([f"{value:x}" for value in lesson.features.tolist()], object)
    pairs = list(zip(names[matrix.indices].tolist(), matrix.data.tolist(), strict=True))
    return [pairs[start:end] for start, end in pairwise(matrix.indptr.tolist())]


def peer(lesson: Lesson, rows: Named) -> int:
    """Learn every class that has examples on both sides, and return the number of weights."""
    matrix = FeatureHasher(input_type="pair", alternate_sign=False).transform(rows)
    svm = LinearSVC(C=lesson.cost, tol=lesson.tolerance, dual=True, fit_intercept=False, random_state=0)
    return sum(
        int(np.count_nonzero(svm.fit(matrix[own], positive).coef_))
        for own, positive in lesson.problems
        if 0 < positive.sum() < len(positive)
    )


def race(corpus: Corpus, rounds: int) -> list[Figure]:
    lessons, figures = internals.collect_lessons(), []
    train([corpus], tune=False)
    for name, lesson in lessons.items():
        theirs, ours = warm(rounds, partial(peer, lesson, named(lesson)), lesson.fit)
        figures += [
            Figure(name, lesson.matrix.shape[0], "rows"),
            Figure(name, theirs, "its CPU s"),
            cost(name, ours, "fastem's"),
            rate(name, theirs / ours, "times as fast"),
        ]
    return figures


def measure(bench: Bench) -> Iterator[Table]:
    corpus = Corpus("GE11", bench.sample(inputs.corpus("GE11", "train"), 300))
    yield Table("Learning against scikit-learn", afresh(race, corpus, bench.rounds), "times as fast")
