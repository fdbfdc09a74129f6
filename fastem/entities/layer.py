"""A tagger of entities that do not overlap."""

from __future__ import annotations

import numpy as np

from fastem._kernels.vote import vote
from fastem.arrays import Floats, Ints, offsets
from fastem.entities.atoms import Atoms, attributes
from fastem.entities.lists import Lists
from fastem.entities.members import Member
from fastem.entities.tags import spans
from fastem.entities.units import Units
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
        if "weights" in stored and stored["weights"].shape != (len(self._members), lanes):
            raise ValueError("the weights of the vote have the wrong shape")

    def find(self, units: Units) -> tuple[Ints, Ints, Ints, Floats]:
        """Each entity's first and last unit, its place among ``types``, and its score."""
        tags, scores = self._tag(units)
        firsts, ends = spans(tags)
        depths = offsets(units.brackets)
        balanced = depths[firsts] == depths[ends]
        firsts, lasts = firsts[balanced], ends[balanced] - 1
        return firsts, lasts, tags[firsts] // 4 - 1, scores[lasts]

    def _tag(self, units: Units) -> tuple[Ints, Floats]:
        """Each unit's tag, and at each entity's last unit its score."""
        sentences, scores = units.every_sentence, np.zeros(len(units), np.float32)
        atoms = Atoms(units, self._analyser, self._stored["words"])
        sheet = atoms.sheet(self.wanted, [self._lists])
        if "weights" not in self._stored:
            return self._members[0].tag(sheet, units, sentences, scores), scores
        votes = np.column_stack([member.tag(sheet, units, sentences) for member in self._members])
        tags, shares = vote(votes, self._stored["weights"], units.sentences)
        firsts, ends = spans(tags)
        scores[ends - 1] = np.minimum.reduceat(np.where(tags > 0, shares, 1), firsts)
        return tags, scores
