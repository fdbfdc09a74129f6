"""One CRF, trained and run against python-crfsuite on the same features, in CPU time.

python-crfsuite is handed the features that fastem's kernels extract, so it is spared building them in Python.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pycrfsuite

import fastem
from benchmarks.speed import inputs, internals
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Figure, Table, cost, rate
from benchmarks.speed.timing import check, timed, warm
from fastem import Document, Model
from fastem.document import ALTERNATIVES

SENTENCES = 1500
"""Of BC2GM train, to learn from. Twice as many others are scored."""
PEERS: dict[str, tuple[dict[str, float], tuple[int, ...]]] = {
    "lbfgs": ({"c2": 1.0}, (50, 100)),
    "ap": ({}, (5, 15)),
}
"""python-crfsuite's default trainer, and its averaged perceptron, which is its fastest but gives no CRF."""
EPOCHS = (1, 2, 3, 4, 6, 10)
SAME = 0.1
"""Points of F within which two scores count as the same."""

Tagger = Callable[[Iterable[Document]], Iterator[Document]]


class Run(NamedTuple):
    passes: int
    f1: float
    seconds: float
    tagger: Tagger


def train_own(train: list[Document], syntax: Model, passes: int) -> Tagger:
    return internals.train_crf(train, syntax, passes).pipe


def train_peer(bench: Bench, algorithm: str, train: list[Document], syntax: Model, passes: int) -> Tagger:
    features, path = internals.CrfFeatures(train, syntax), str(bench.place())
    trainer = pycrfsuite.Trainer(algorithm, PEERS[algorithm][0] | {"max_iterations": passes}, verbose=False)
    for items, labels in features.examples():
        trainer.append(items, labels)
    trainer.train(path)
    tagger = pycrfsuite.Tagger()
    tagger.open(path)
    return partial(features.pipe, tagger)


def to_the_same_f(name: str, theirs: list[Run], ours: list[Run]) -> Iterator[Figure]:
    """Each side's quickest run that reaches the peer's best. Where fastem never does, it has no time."""
    level = max(run.f1 for run in theirs) - SAME
    their_time, our_time = (
        min((r.seconds for r in own if r.f1 >= level), default=None) for own in (theirs, ours)
    )
    yield Figure(name, level, "F")
    yield Figure(name, their_time or 0, "its CPU s")
    if their_time and our_time:
        yield cost(name, our_time, "fastem's")
        yield rate(name, their_time / our_time, "times as fast")


def measure(bench: Bench) -> Iterator[Table]:
    sentences = bench.sample(inputs.gene_sentences(), 3 * SENTENCES)
    syntax, held_out = Model({"syntax": fastem.load().parts["syntax"]}), sentences[1::3] + sentences[2::3]
    # python-crfsuite cannot learn from alternatives, so neither side does.
    train = [replace(d, metadata=d.metadata | {ALTERNATIVES: []}) for d in sentences[::3]]

    def run(trainer: Callable[[list[Document], Model, int], Tagger], passes: int) -> Run:
        tagger, taken = timed(partial(trainer, train, syntax, passes))
        return Run(passes, fastem.evaluate(held_out, tagger(held_out), "entities").total.f1, taken, tagger)

    train_own(train, syntax, 1)  # imports, and the cache of words that both sides use
    runs = {"fastem": [run(train_own, passes) for passes in EPOCHS]}
    for algorithm, (_, iterations) in PEERS.items():
        runs[algorithm] = [run(partial(train_peer, bench, algorithm), passes) for passes in iterations]
    figures = []
    for trainer, own in runs.items():
        check(own[-1].f1, f"{trainer} learned nothing")
        for one in own:
            name = f"{trainer}, passes: {one.passes}"
            figures += [rate(name, one.f1, "F"), cost(name, one.seconds, "CPU s")]
    yield Table("Training a CRF", figures)
    figures = [figure for name in PEERS for figure in to_the_same_f(name, runs[name], runs["fastem"])]
    yield Table("Training to python-crfsuite's F", figures, "times as fast")

    texts = inputs.bare(inputs.given(bench))

    def entities(trainer: str) -> int:
        return sum(len(document.entities) for document in runs[trainer][-1].tagger(texts))

    ours, theirs = warm(bench.rounds, partial(entities, "fastem"), partial(entities, "lbfgs"))
    unit, scale = "CPU µs a token", 1e6 / internals.count_tokens(texts)
    figures = [Figure("python-crfsuite", theirs * scale, unit), cost("fastem", ours * scale, unit)]
    yield Table("Tagging GE11 devel", [*figures, rate("The ratio", theirs / ours, "times as fast")], unit)
