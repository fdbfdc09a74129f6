"""Turning scores into probabilities of being right, by a curve fitted on held-out predictions."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastem.arrays import Mask
from fastem.storage import Tree

MOST_KNOTS = 20
FEWEST_IN_A_BIN = 40


def fit_curve(scores: NDArray[Any], right: Mask) -> Tree | None:
    """A rising line through the share of right predictions at each level of score, if there are enough."""
    from scipy.optimize import isotonic_regression

    count = min(MOST_KNOTS, len(scores) // FEWEST_IN_A_BIN)
    if count < 2:
        return None
    bins = np.array_split(np.argsort(scores, kind="stable"), count)
    sizes = np.array([len(members) for members in bins])
    shares = np.array([right[members].sum() + 0.5 for members in bins]) / (sizes + 1)
    # Bins that are out of order are pooled into one knot, so that the line never lies flat.
    fitted = isotonic_regression(shares, weights=sizes)
    knots = [scores[np.concatenate(bins[a:b])].mean() for a, b in pairwise(fitted.blocks)]
    return {
        "scores": [round(float(knot), 9) for knot in knots],
        "probabilities": fitted.x[fitted.blocks[:-1]].round(4).tolist(),
    }


def calibrated(scores: NDArray[Any], curve: Tree | None) -> NDArray[np.float64]:
    """The probabilities that a curve gives to some scores. Without a curve, the scores stand."""
    found = scores if curve is None else np.interp(scores, curve["scores"], curve["probabilities"])
    rounded: NDArray[np.float64] = np.rint(np.multiply(found, 1e4, dtype=np.float64)) / 1e4
    return rounded
