"""The ``entities`` part of a model."""

from __future__ import annotations

import numpy as np

from fastem.document import Document, Entity
from fastem.entities.layer import Layer
from fastem.entities.units import Units
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser
from fastem.syntax.batch import Batch


class Recogniser:
    """One layer of entities, or two where some lie within others. Threads may share one."""

    def __init__(self, stored: Tree, analyser: Analyser) -> None:
        self.stored = stored
        self._layers = [Layer(layer, analyser) for layer in stored["layers"]]
        self.types = [name for layer in self._layers for name in layer.types]

    @property
    def needs_tags(self) -> bool:
        """Whether it reads what the analyser says."""
        return any(layer.wanted & {"tag", "chunk", "nucleus"} for layer in self._layers)

    def annotate(self, documents: list[Document], batch: Batch) -> None:
        """Add entities to documents that have none."""
        units, found, before = Units(documents, batch), [], 0
        for layer in self._layers:
            firsts, ends, kinds, scores = layer.find(units)
            found.append((firsts, ends, kinds + before, scores))
            before += len(layer.types)
        firsts, ends, kinds, scores = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((-scores, -ends, firsts))
        firsts, ends = firsts[order], ends[order]
        numbers = units.documents[firsts]
        origins = batch.documents[numbers]
        types, current = self.types, -1
        for number, kind, start, end, score in zip(
            numbers.tolist(),
            kinds[order].tolist(),
            (units.starts[firsts] - origins).tolist(),
            (units.ends[ends - 1] - origins).tolist(),
            scores[order].tolist(),
            strict=True,
        ):
            if number != current:
                current, own, text = number, documents[number].entities, documents[number].text
            elif own[-1].start == start and own[-1].end == end:
                continue  # where two layers find one span, the surer type stays
            own.append(Entity(f"T{len(own) + 1}", types[kind], start, end, text[start:end], True, score))

    def info(self) -> Tree:
        """The corpora, the types, and each member's kind."""
        members = {member["name"]: member["kind"].upper() for member in self.stored["layers"][0]["members"]}
        return {"corpora": self.stored["corpora"], "entity_types": sorted(self.types), "members": members}
