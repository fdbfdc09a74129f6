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
            firsts, lasts, kinds, scores = layer.find(units)
            found.append((firsts, lasts, kinds + before, scores))
            before += len(layer.types)
        firsts, lasts, kinds, scores = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((-scores, -lasts, firsts))
        # Where two layers find one span, the surer type stays.
        order = order[(np.diff(firsts[order], prepend=-1) | np.diff(lasts[order], prepend=-1)) != 0]
        numbers = units.documents[firsts[order]]
        origins = batch.documents[numbers]
        for number, kind, start, end, score in zip(
            numbers.tolist(),
            kinds[order].tolist(),
            (units.starts[firsts[order]] - origins).tolist(),
            (units.ends[lasts[order]] - origins).tolist(),
            scores[order].astype(np.float64).round(4).tolist(),
            strict=True,
        ):
            own, text = documents[number].entities, documents[number].text
            own.append(Entity(f"T{len(own) + 1}", self.types[kind], start, end, text[start:end], True, score))

    def info(self) -> Tree:
        """The corpora, the types, and each member's kind."""
        members = {member["name"]: member["kind"].upper() for member in self.stored["layers"][0]["members"]}
        return {"corpora": self.stored["corpora"], "entity_types": sorted(self.types), "members": members}
