"""The ``entities`` part of a model."""

from __future__ import annotations

import numpy as np

from fastem._kernels.vote import vote
from fastem.arrays import Floats, Ints, offsets
from fastem.document import Document, Entity
from fastem.entities.atoms import Atoms, attributes
from fastem.entities.lists import Lists
from fastem.entities.members import Member
from fastem.entities.tags import spans
from fastem.entities.units import Units
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser
from fastem.syntax.batch import Batch


class Recogniser:
    """One CRF, or several members and their vote. Threads may share one."""

    def __init__(self, stored: Tree, analyser: Analyser) -> None:
        self.stored, self._analyser = stored, analyser
        self.types: list[str] = stored["types"]
        lanes = 4 * (len(self.types) + 1)
        self._members = [Member(member, lanes) for member in stored["members"]]
        self._wanted = attributes(text for member in stored["members"] for text in member["templates"])
        self._lists = Lists(stored["lists"])
        if "weights" in stored and stored["weights"].shape != (len(self._members), lanes):
            raise ValueError("the weights of the vote have the wrong shape")

    @property
    def needs_tags(self) -> bool:
        """Whether it reads what the analyser says."""
        return not self._wanted.isdisjoint({"tag", "chunk", "nucleus"})

    def annotate(self, documents: list[Document], batch: Batch) -> None:
        """Add entities to documents that have none."""
        units = Units(documents, batch)
        tags, scores = self._tag(units)
        firsts, ends = spans(tags)
        depths = offsets(units.brackets)
        balanced = depths[firsts] == depths[ends]
        firsts, lasts = firsts[balanced], ends[balanced] - 1
        numbers = units.documents[firsts]
        origins = batch.documents[numbers]
        for number, kind, start, end, score in zip(
            numbers.tolist(),
            (tags[firsts] // 4 - 1).tolist(),
            (units.starts[firsts] - origins).tolist(),
            (units.ends[lasts] - origins).tolist(),
            scores[lasts].astype(np.float64).round(4).tolist(),
            strict=True,
        ):
            found, text = documents[number].entities, documents[number].text
            found.append(
                Entity(f"T{len(found) + 1}", self.types[kind], start, end, text[start:end], True, score)
            )

    def info(self) -> Tree:
        """The corpora, the types, and each member's kind."""
        members = {member["name"]: member["kind"].upper() for member in self.stored["members"]}
        return {"corpora": self.stored["corpora"], "entity_types": self.types, "members": members}

    def _tag(self, units: Units) -> tuple[Ints, Floats]:
        """Each unit's tag, and at each entity's last unit its score."""
        sentences, scores = units.every_sentence, np.zeros(len(units), np.float32)
        atoms = Atoms(units, self._analyser, self.stored["words"])
        sheet = atoms.sheet(self._wanted, [self._lists], np.zeros_like(sentences))
        if "weights" not in self.stored:
            return self._members[0].tag(sheet, units, sentences, scores), scores
        votes = np.column_stack([member.tag(sheet, units, sentences) for member in self._members])
        tags, shares = vote(votes, self.stored["weights"], units.sentences)
        firsts, ends = spans(tags)
        scores[ends - 1] = np.minimum.reduceat(np.where(tags > 0, shares, 1), firsts)
        return tags, scores
