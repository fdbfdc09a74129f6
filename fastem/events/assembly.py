"""Adding a batch's accepted structures to its documents, as events with scores."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from fastem._kernels.building import Builder
from fastem._kernels.phrases import widen
from fastem._kernels.readings import Readings
from fastem.arrays import Floats, ints
from fastem.document import Document, Entity, Event
from fastem.events.detection import Detected
from fastem.events.detectors import HEAD, TYPE
from fastem.learning.calibration import calibrated
from fastem.storage import Tree

# In the standoff format, Site2 is the site of Theme2.
_SITE, _SITE_OWNER = "Site", "Theme"


class Assembler:
    """A batch's nodes as the kernel ``Builder`` reads them, and the rarer steps that it leaves to Python."""

    def __init__(self, detected: Detected, documents: Sequence[Document]) -> None:
        context, structures = detected.context, detected.structures
        self._detected, self._settings, self.documents = detected, context.settings, documents
        self.pieces, self.schema, self.links = context.pieces, context.schema, structures.links
        self.nodes = widen(context.graph, structures.nodes.rows, self.schema.table, context.triggers.phrases)
        self.given, self.nested = structures.nodes.entities, structures.is_trigger
        self.owners = self.pieces.documents_of(structures.nodes.heads)
        self._free_ids: dict[int, Iterator[str]] = {}

    def assemble(self, exclusive: bool = True) -> list[tuple[Event, int]]:
        """Each event made, and the row of its structure. Without ``exclusive``, rival readings all stay."""
        detected, settings, pieces = self._detected, self._settings, self.pieces
        rows = detected.structures.rows[detected.accepted]
        scores = _scores(detected.margins, settings.get("curves", {}).get("event"))
        readings = Readings(rows, self.links, self.nested)
        if settings.get("merge_aliases"):
            folded = pieces.batch.folded
            readings.merge_aliases(folded, self.nodes, self.given, pieces.starts, pieces.ends, self.owners)
        if "least_with_doubt" in settings:
            beliefs = np.array([*(1.0 if e.score is None else e.score for e in pieces.entities), 1.0])
            readings.weigh(scores, beliefs[self.given], settings["least_with_doubt"])
        chosen = readings.choose(ints((-detected.margins).argsort(kind="stable")), scores, exclusive)
        builder = Builder(self, rows, chosen, scores, detected.modifiers.tolist())
        builder.build()
        return builder.made

    @cached_property
    def _span_scores(self) -> NDArray[np.float64]:
        return _scores(self._detected.structures.nodes.margins, self._settings.get("curves", {}).get("span"))

    def span(self, node: int, start: int, end: int) -> Entity:
        """Add a site or a location to its document."""
        owner = int(self.owners[node])
        document = self.documents[owner]
        if owner not in self._free_ids:
            taken = {entity.id for entity in document.entities}
            self._free_ids[owner] = (f"T{n}" for n in count(len(taken) + 1) if f"T{n}" not in taken)
        name, score = self.schema.names[self.nodes[node, TYPE]], float(self._span_scores[node])
        entity = Entity(next(self._free_ids[owner]), name, start, end, document.text[start:end], False, score)
        document.entities.append(entity)
        return entity

    @staticmethod
    def number(roles: list[str], heads: list[int]) -> list[str]:
        """Roles numbered where they repeat, given where each argument lies.

        >>> Assembler.number(["Theme", "Theme", "Site"], [0, 7, 9])
        ['Theme', 'Theme2', 'Site2']
        """
        numbers = [roles[:i].count(role) for i, role in enumerate(roles)]
        owners = [i for i, role in enumerate(roles) if role == _SITE_OWNER]
        sites = [i for i, role in enumerate(roles) if role == _SITE]
        for site in sites if len(sites) <= len(owners) else ():
            owner = min(owners, key=lambda i: abs(heads[i] - heads[site]))
            owners.remove(owner)
            numbers[site] = numbers[owner]
        return [f"{role}{n + 1}" if n else role for role, n in zip(roles, numbers, strict=True)]

    def warn(self, node: int, message: str) -> None:
        self.pieces.warn(ints([self.nodes[node, HEAD]]), message)


def _scores(margins: Floats, curve: Tree | None) -> NDArray[np.float64]:
    """Margins squashed to between 0 and 1, and then put through any curve that makes them probabilities."""
    wide = margins.astype(np.float64)
    return calibrated(0.5 + 0.5 * wide / np.sqrt(2 + wide * wide), curve)


def margin_of(score: float) -> float:
    """The margin that an uncalibrated score stands for.

    >>> margin_of(float(_scores(np.array([-1.0], np.float32), None)[0]))
    -1.0
    """
    lean = max(-0.999, min(2 * score - 1, 0.999))
    return round(lean * math.sqrt(2 / (1 - lean * lean)), 3)
