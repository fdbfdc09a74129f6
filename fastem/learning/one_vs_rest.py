"""Training a classifier: each class over its own subset of shared rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from fastem._kernels.scoring import Rows, pack_weights
from fastem.arrays import Hashes, ints
from fastem.learning.liblinear import Problem, solve
from fastem.progress import track
from fastem.storage import Tree


def sparse_matrix(rows: Rows, min_count: int) -> tuple[csr_array, Hashes]:
    """The rows over the features that occur often enough, and those features' hashes."""
    values, columns, starts = rows.arrays()
    features = rows.features()
    matrix = csr_array((values, columns, starts), (len(starts) - 1, len(features)))
    return frequent_columns(matrix, features, min_count)


def frequent_columns(matrix: csr_array, features: Hashes, min_count: int) -> tuple[csr_array, Hashes]:
    """The columns that occur often enough, with none twice in a row, and their hashes."""
    counts = np.bincount(matrix.indices, minlength=len(features))
    # Frequent columns first, so that the weights in most use stay in the cache.
    kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    matrix = matrix[:, kept]
    matrix.sum_duplicates()
    return matrix, features[kept]


def fit(rows: Rows, problems: Sequence[Problem], recipe: Tree, workers: int, title: str) -> Tree:
    """The packed weights of one SVM a problem."""
    matrix, features = sparse_matrix(rows, recipe["min_count"])
    solutions = solve(matrix, problems, recipe["cost"], recipe["tolerance"], workers)
    columns, values = [], []
    for weights in track(solutions, title, len(problems)):
        columns.append(np.flatnonzero(np.abs(weights) >= recipe["min_weight"]))
        values.append(weights[columns[-1]])
    classes = ints(np.repeat(np.arange(len(problems)), [len(kept) for kept in columns]))
    buckets, entries, step = pack_weights(features[np.concatenate(columns)], classes, np.concatenate(values))
    return {"buckets": buckets, "entries": entries, "step": step}
