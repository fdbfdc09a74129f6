"""What a layer learns from held-out documents: whether to spread names, and what its scores mean."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fastem.arrays import Floats, Ints, Mask
from fastem.entities.examples import Examples
from fastem.entities.layer import decide
from fastem.entities.tags import spans
from fastem.learning.calibration import FEWEST_IN_A_BIN, fit_curve
from fastem.storage import Tree


class _Trial(NamedTuple):
    settings: Tree
    scores: Floats
    right: Mask


def can_tune(examples: Examples, fold: int) -> bool:
    """Whether a fold has enough entities for a curve, and the other folds enough to learn from."""
    folds = _gold_folds(examples)
    return 2 * FEWEST_IN_A_BIN <= int(np.sum(folds == fold)) <= len(folds) // 2


def tune(
    stored: Tree, examples: Examples, folds: list[int], votes: list[Ints], scores: Floats, choices: list[Tree]
) -> Tree:
    """The settings with the best F, and their curve. ``votes`` are the members' held-out tags."""
    gold, expected = examples.gold, int(np.isin(_gold_folds(examples), folds).sum())

    def attempt(settings: Tree) -> _Trial:
        tags, own = decide(stored | settings, [vote.copy() for vote in votes], scores.copy(), examples.units)
        firsts, ends = spans(tags * examples.scopes.judged(tags))
        wrong = np.append(0, np.cumsum(gold.sets[gold.allowed, tags] == 0))
        return _Trial(settings, own[ends - 1], wrong[ends] == wrong[firsts])

    best = max(map(attempt, choices), key=lambda t: t.right.sum() / max(1, expected + len(t.right)))
    curve = fit_curve(best.scores, best.right)
    # A curve of one point would give every entity the same score.
    return best.settings | ({"calibration": curve} if curve and len(curve["scores"]) > 1 else {})


def _gold_folds(examples: Examples) -> Ints:
    """The fold of each entity in the corpora that its type follows."""
    tags = examples.gold.tags
    return examples.unit_folds[spans(tags * examples.scopes.judged(tags))[0]]
