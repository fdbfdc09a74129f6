"""The curve that makes a layer's scores probabilities of being right."""

from __future__ import annotations

import numpy as np

from fastem.arrays import Floats, Ints
from fastem.entities.examples import Examples
from fastem.entities.tags import spans
from fastem.learning.calibration import FEWEST_IN_A_BIN, fit_curve
from fastem.storage import Tree


def can_calibrate(examples: Examples, fold: int) -> bool:
    """Whether a fold has enough entities for a curve, and the other folds enough to learn from."""
    tags = examples.gold.tags
    firsts, _ = spans(tags * examples.scopes.judged(tags))
    held = int(np.sum(examples.unit_folds[firsts] == fold))
    return 2 * FEWEST_IN_A_BIN <= held <= len(firsts) // 2


def learn_curve(examples: Examples, tags: Ints, scores: Floats) -> Tree | None:
    """From held-out tags, each judged only in the corpora that its type follows.

    There is none if a higher score was no more often right, as a flat one would lose the ranking.
    """
    gold, (firsts, ends) = examples.gold, spans(tags)
    wrong = np.append(0, np.cumsum(gold.sets[gold.allowed, tags] == 0))
    judged = examples.scopes.judged(tags)[firsts]
    curve = fit_curve(scores[ends - 1][judged], (wrong[ends] == wrong[firsts])[judged])
    return curve if curve and len(curve["scores"]) > 1 else None
