"""Training an SVM member: one binary problem for each tag, or for each pair of tags that can compete."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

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
    tags, scopes = examples.gold.tags, examples.scopes
    if domains := range(1, len(scopes.disputed) + 1):
        own = [diags_array(scopes.domains == domain, dtype=np.float32) @ matrix for domain in domains]
        matrix = hstack([matrix, *own], "csr")
    contests = _contests(len(examples.gold.types), reads_leftward(recipe["templates"]), recipe["pairwise"])
    if len(contests) > MAX_LANES:
        raise FastemError(f"{len(examples.gold.types)} entity types are too many for the ensemble's SVMs")
    problems = []
    for fold in folds:
        units = examples.units.of_sentences(examples.outside(fold))
        for tag, rival, rivals in contests:
            # A row that may be either side is left out. Outside against the rest concerns every type.
            types = [(side >> 2) - 1 for side in (tag, rival) if side > 0]
            doubtful = np.asarray(scopes.doubtful[:, types or slice(None)].all(axis=1))
            rows = units[np.isin(tags[units], rivals) & ~doubtful[units]]
            problems.append(Problem(rows, tags[rows] == tag))
    solutions = solve(matrix, problems, recipe["cost"], recipe["tolerance"], workers)
    table = ints([contest[:2] for contest in contests])
    leads = scopes.leads[np.maximum(table.max(axis=1) >> 2, 1) - 1]
    for _ in folds:
        copies = (weights.reshape(-1, len(hashes)) for weights in islice(solutions, len(contests)))
        joined = (own[0] + own[lead] if lead else own[0] for lead, own in zip(leads, copies, strict=True))
        yield {"contests": table, **_pack(hashes, joined, recipe["min_weight"])}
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
