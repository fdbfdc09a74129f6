"""A tagger of entities that do not overlap."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from fastem._kernels.mentions import drop_unbalanced, spread_names
from fastem._kernels.vote import vote
from fastem.arrays import Floats, Ints
from fastem.entities.atoms import Atoms, attributes
from fastem.entities.lists import Lists
from fastem.entities.members import Member
from fastem.entities.tags import spans
from fastem.entities.units import Units
from fastem.learning.calibration import calibrated
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser


class Layer:
    """One CRF, or several members and their vote."""

    def __init__(self, stored: Tree, analyser: Analyser) -> None:
        self._stored, self._analyser = stored, analyser
        self.types: list[str] = stored["types"]
        self.wanted = attributes(text for member in stored["members"] for text in member["templates"])
        lanes = 4 * (len(self.types) + 1)
        self._members = [Member(member, lanes) for member in stored["members"]]
        self._lists = Lists(stored["lists"])
        curve = stored.get("calibration")
        self._curve = curve and {name: np.array(values, np.float64) for name, values in curve.items()}
        if "weights" in stored and stored["weights"].shape != (len(self._members), lanes):
            raise ValueError("the weights of the vote have the wrong shape")

    def find(self, units: Units) -> tuple[Ints, Ints, Ints, NDArray[np.float64]]:
        """Each entity's first unit and the one after its last, its place among ``types``, and its score."""
        sheet = Atoms(units, self._analyser, self._stored["words"]).sheet(self.wanted, [self._lists])
        sentences, scores = units.every_sentence, np.zeros(len(units), np.float32)
        own = None if "weights" in self._stored else scores
        votes = [member.tag(sheet, units, sentences, own) for member in self._members]
        tags, scores = decide(self._stored, votes, scores, units)
        firsts, ends = spans(tags)
        return firsts, ends, (tags[firsts] >> 2) - 1, calibrated(scores[ends - 1], self._curve)


def decide(stored: Tree, votes: list[Ints], scores: Floats, units: Units) -> tuple[Ints, Floats]:
    """A layer's tags from its members', and at each entity's last unit its score, before calibration.

    ``scores`` are a lone CRF's probabilities.
    """
    tags = votes[0]
    if "weights" in stored:
        tags, shares = vote(np.column_stack(votes), stored["weights"], units.sentences)
        firsts, ends = spans(tags)
        scores[ends - 1] = np.minimum.reduceat(np.where(tags > 0, shares, 1), firsts)
    drop_unbalanced(tags, units.brackets)
    if "spread" in stored:
        spread_names(tags, scores, units, stored["spread"])
    return tags, scores
