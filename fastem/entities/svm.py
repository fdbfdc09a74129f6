"""Training an SVM member: one binary problem for each tag, or for each pair of tags that can compete."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np
from scipy.sparse import csr_array

from fastem._kernels.blocks import MAX_LANES, pack_blocks
from fastem._kernels.sheet import Reader
from fastem.arrays import Floats, Hashes, Ints, ints
from fastem.entities.examples import Examples
from fastem.entities.members import reads_leftward
from fastem.entities.tags import BEGIN, END, INSIDE, SINGLE
from fastem.errors import FastemError
from fastem.learning.liblinear import Problem, solve
from fastem.learning.one_vs_rest import frequent_columns
from fastem.storage import Tree

REST = -1


def train_svm(examples: Examples, recipe: Tree, folds: Sequence[int | None], workers: int) -> Iterator[Tree]:
    """The weights of an SVM tagger for each fold, learned from the sentences outside it."""
    hashes, columns, starts = Reader(recipe["templates"]).matrix(examples.sheet)
    matrix = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, len(hashes)))
    matrix, hashes = frequent_columns(matrix, hashes, recipe["min_count"])
    tags = examples.gold.tags
    contests = _contests(len(examples.gold.types), reads_leftward(recipe["templates"]), recipe["pairwise"])
    if len(contests) > MAX_LANES:
        raise FastemError(f"{len(examples.gold.types)} entity types are too many for the ensemble's SVMs")
    problems = []
    for fold in folds:
        units = examples.units.of_sentences(examples.outside(fold))
        for tag, _, rivals in contests:
            rows = units[np.isin(tags[units], rivals)]
            problems.append(Problem(rows, tags[rows] == tag))
    solutions = solve(matrix, problems, recipe["cost"], recipe["tolerance"], workers)
    table = ints([contest[:2] for contest in contests])
    for _ in folds:
        yield {"contests": table, **_pack(hashes, islice(solutions, len(contests)), recipe["min_weight"])}
    next(solutions, None)  # lets joblib finish


def _contests(types: int, leftward: bool, pairwise: bool) -> list[tuple[int, int, Sequence[int]]]:
    """For each problem: its positive tag, its negative one or REST, and the tags of all its rows.

    The tag before decides whether an entity is open, so tags that continue one never meet those that do not.
    """
    opener, closer = (END, BEGIN) if leftward else (BEGIN, END)
    bases = range(4, 4 * types + 1, 4)
    free = [0, *(base + position for base in bases for position in (opener, SINGLE))]
    continuing = [(base + INSIDE, base + closer) for base in bases]
    pairs = [*continuing, *combinations(free, 2)] if pairwise else continuing
    return [*((*pair, pair) for pair in pairs), *((tag, REST, free) for tag in free if not pairwise)]


def _pack(hashes: Hashes, solutions: Iterator[Floats], min_weight: float) -> Tree:
    features: list[Hashes] = []
    numbers: list[Ints] = []
    blocks: list[Floats] = []
    while four := list(islice(solutions, 4)):
        block = np.zeros((4, len(hashes)), np.float32)
        block[: len(four)] = four
        kept = np.flatnonzero(np.abs(block).max(axis=0) >= min_weight)
        numbers.append(np.full(len(kept), len(blocks), np.int32))
        features.append(hashes[kept])
        blocks.append(block.T[kept])
    return pack_blocks(np.concatenate(features), np.concatenate(numbers), np.concatenate(blocks))
