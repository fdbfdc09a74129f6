"""Training a small network, which learns the conjunctions of features that no template names."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from fastem._kernels.descent import Descent
from fastem._kernels.scoring import NETWORK_LANES, network_slots, pack_network
from fastem.arrays import Floats, Hashes, Mask, ints
from fastem.storage import Tree

STEPS = 50_000
"""Taken in one call, so that Ctrl-C is soon heard."""


def fit_layers(matrix: csr_array, used: Mask, positive: Mask, recipe: Tree) -> tuple[Floats, Floats]:
    """The weights of each column and of each class. Only common columns start away from zero."""
    random = np.random.RandomState(0)  # the one generator whose stream NumPy has frozen
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    common = counts >= min(200, counts.max(initial=0) // 2)
    inputs = np.asarray(0.1 * random.randn(len(counts), NETWORK_LANES) * common[:, None], np.float32)
    outputs = np.asarray(0.3 * random.randn(used.shape[1], NETWORK_LANES), np.float32)
    descent = Descent(inputs, outputs, matrix, used, positive, recipe)
    rows = ints(np.flatnonzero(used.any(axis=1)))
    for _ in range(recipe["epochs"]):
        for part in np.array_split(random.permutation(rows), 1 + len(rows) // STEPS):
            descent.learn(part)
    return inputs, outputs


def fit_network(matrix: csr_array, features: Hashes, used: Mask, positive: Mask, recipe: Tree) -> Tree:
    """The stored form of a network over the commonest features, which the matrix has first.

    Of the features that share a slot in its table, only the commonest takes part.
    """
    count = np.count_nonzero(np.bincount(matrix.indices) >= recipe["min_count"])
    bits = min(int(count).bit_length() + 1, recipe["bits"])
    kept = np.sort(np.unique(network_slots(features[:count], bits), return_index=True)[1])
    inputs, outputs = fit_layers(matrix[:, kept], used, positive, recipe)
    rows, step = pack_network(features[kept], inputs, bits)
    outputs = np.ascontiguousarray(outputs.T * recipe["weight"])
    return {"rows": rows, "step": step, "outputs": outputs}
