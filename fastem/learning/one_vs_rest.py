"""Training a classifier: each class over its own subset of shared rows."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from fastem._kernels.scoring import Rows, pack_weights
from fastem.arrays import Hashes, Mask, ints
from fastem.learning.liblinear import Problem, solve
from fastem.learning.network import fit_network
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


def fit(rows: Rows, used: Mask, positive: Mask, recipe: Tree, workers: int) -> Tree:
    """The packed weights of an SVM for each class, and of any network, whose scores are added to theirs."""
    matrix, features = sparse_matrix(rows, recipe["min_count"])
    problems = [Problem(ints(np.flatnonzero(u)), p[u]) for u, p in zip(used.T, positive.T, strict=True)]
    columns, values = [], []
    for weights in solve(matrix, problems, recipe["cost"], recipe["tolerance"], workers):
        columns.append(np.flatnonzero(np.abs(weights) >= recipe["min_weight"]))
        values.append(weights[columns[-1]] * np.float32(recipe["weight"]))
    classes = ints(np.repeat(np.arange(len(problems)), [len(kept) for kept in columns]))
    buckets, entries, step = pack_weights(features[np.concatenate(columns)], classes, np.concatenate(values))
    stored = {"buckets": buckets, "entries": entries, "step": step}
    if recipe["network"] and len(features) and len(problems) > 1:
        network = fit_network(matrix, features, used, positive, recipe["network"])
        stored["network"] = network | {"hopeless": recipe["hopeless"]}
    return stored
