"""A one-vs-rest classifier over hashed features. Its first class is NONE."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from fastem._kernels.features import Features
from fastem._kernels.hashing import hash_texts, join_hashes
from fastem._kernels.scoring import Network, Scores, Weights
from fastem._kernels.templates import Templates
from fastem.arrays import Floats, Hashes
from fastem.storage import Tree

Describe = Callable[[Features], None]
"""Sends the features of each candidate in turn."""


class Classifier:
    """Scores candidates. With ``advisers``, their decisions are among its features: that is stacking."""

    def __init__(
        self, stored: Tree, places: dict[str, tuple[str, ...]], advisers: Sequence[Classifier] = ()
    ) -> None:
        self.labels: list[str] = stored["labels"]
        self.advisers = advisers
        self._templates = Templates(stored["templates"].values(), places)
        self._weights = Weights(stored["buckets"], stored["entries"], 1 + len(self.labels), stored["step"])
        self._network = Network(**stored["network"]) if "network" in stored else None

    def scores(self, describe: Describe, domains: Hashes | None = None) -> Floats:
        """One row a candidate, with NONE's score and then each label's."""
        sink = Scores(self._weights, self._network)
        describe(Features(self._templates, sink, domains, advice(self.advisers, describe)))
        return sink.matrix()


def advice(advisers: Sequence[Classifier], describe: Describe) -> Hashes | None:
    """Each adviser's decision on each candidate, and all of them together, as features."""
    if not advisers:
        return None
    decisions = [
        hash_texts([f"{number} {label}" for label in ["", *adviser.labels]])[
            adviser.scores(describe).argmax(axis=1)
        ]
        for number, adviser in enumerate(advisers)
    ]
    together = np.asarray(np.sum(decisions, axis=0), np.uint64)
    return np.column_stack([*decisions, join_hashes(together, together)])
