"""A second look at the shortlisted structures, by a small network over the detectors' margins."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from fastem.arrays import Floats, Mask
from fastem.learning.network import fit_layers
from fastem.storage import Tree


def fit_ranker(evidence: Floats, right: Mask, recipe: Tree) -> Tree:
    """The ``inputs`` and ``outputs`` that the kernel ``rank`` takes, from held-out structures."""
    mean, spread = evidence.mean(axis=0, dtype=float), np.maximum(evidence.std(axis=0, dtype=float), 0.1)
    standard = np.column_stack([(evidence - mean) / spread, np.ones(len(right))]).astype(np.float32)
    positive = np.column_stack([~right, right])
    inputs, outputs = fit_layers(csr_array(standard), np.ones_like(positive), positive, recipe)
    inputs[:-1] /= spread[:, None]
    inputs[-1] -= (mean[:, None] * inputs[:-1]).sum(axis=0)
    return {"inputs": inputs, "outputs": outputs[1] - outputs[0]}
