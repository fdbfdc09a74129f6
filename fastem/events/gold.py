"""A corpus's annotations in the detectors' terms, from which each candidate gets its labels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import singledispatchmethod
from itertools import islice, product

import numpy as np

from fastem._kernels.graph import Graph
from fastem._kernels.hashing import join_hashes
from fastem.arrays import Hashes, Ints, Mask, ints
from fastem.document import Document, Entity, Event, Trigger, base_role
from fastem.events.detectors import (
    HEAD,
    ROLE,
    SOURCE,
    TARGET,
    TYPE,
    ArgumentDetector,
    Detector,
    HedgeDetector,
    Nodes,
    StructureDetector,
    TriggerDetector,
)
from fastem.events.pieces import Pieces
from fastem.events.schema import SPAN, TRIGGER, Schema

Structure = tuple[int, frozenset[tuple[int, int]]]
"""A trigger, and pairs of a role and a node."""
MOST_READINGS = 64
"""Of one event, by its arguments' equivalent names."""


def _mention(span: Trigger | Entity, offset: int, number: int) -> tuple[int, int, int]:
    return offset + span.start, offset + span.end, number


class Gold:
    """The answers for a batch. A node's number is made of its head and type, or of its entity's index."""

    def __init__(self, documents: Sequence[Document], pieces: Pieces, graph: Graph, schema: Schema) -> None:
        self._pieces, self._schema = pieces, schema
        mentions: dict[int, tuple[int, int, int]] = {}
        for offset, document in zip(pieces.batch.documents.tolist(), documents, strict=False):
            for event in document.events:
                mentions[id(event)] = _mention(
                    event.trigger, offset, schema.numbers.get((TRIGGER, event.type), -1)
                )
                for target in (argument.target for argument in event.arguments):
                    if isinstance(target, Entity) and not target.given:
                        mentions[id(target)] = _mention(
                            target, offset, schema.numbers.get((SPAN, target.type), -1)
                        )
        starts, ends, types = ints(list(mentions.values())).reshape(-1, 3).T
        firsts, lasts = pieces.locate(starts, ends)
        found = (firsts <= lasts) & (types >= 0)
        rows = np.column_stack([graph.span_heads(firsts, lasts), firsts, lasts, types])[found]
        self.nodes: Ints = ints(np.unique(rows, axis=0))
        """The triggers and predicted spans, as rows sorted by head."""

        keys = dict(
            zip(np.array(list(mentions))[found].tolist(), self._predicted_keys(rows).tolist(), strict=True)
        )
        keys.update((id(entity), -1 - index) for index, entity in enumerate(pieces.entities))
        self._links: set[tuple[int, int, int]] = set()
        self._events: dict[Structure, set[str]] = defaultdict(set)
        self.unaided: set[int] = set()
        """The heads of the events that need neither a given entity nor another event."""
        for document in documents:
            given = {entity.id: keys[id(entity)] for entity in document.entities if id(entity) in keys}
            groups = [[given[name] for name in group if name in given] for group in document.equivalences]
            aliases = {key: group for group in groups for key in group}
            for event in (event for event in document.events if id(event) in keys):
                self._add(event, keys, aliases)

    def _add(self, event: Event, keys: dict[int, int], aliases: dict[int, list[int]]) -> None:
        """An annotator picks one of an entity's equivalent names, but the others are no less right."""
        roles = self._schema.roles
        choices = [
            [(roles.index(role), alias) for alias in aliases.get(keys[id(a.target)], [keys[id(a.target)]])]
            for a in event.arguments
            if id(a.target) in keys and (role := base_role(a.role)) in roles
        ]
        self._links.update((keys[id(event)], target, role) for own in choices for role, target in own)
        for arguments in islice(product(*choices), MOST_READINGS):
            self._events[keys[id(event)], frozenset(arguments)].update(event.modifiers)
        if all(isinstance(a.target, Entity) and not a.target.given for a in event.arguments):
            self.unaided.add(keys[id(event)] // len(self._schema.names))

    def _predicted_keys(self, rows: Ints) -> Ints:
        keys: Ints = rows[:, HEAD].astype(np.int64) * len(self._schema.names) + rows[:, TYPE]
        return keys

    def _keys(self, nodes: Nodes) -> Ints:
        return np.where(nodes.entities < 0, self._predicted_keys(nodes.rows), -1 - nodes.entities)

    def has(self, nodes: Nodes) -> Mask:
        """Which nodes are given or annotated."""
        return (nodes.entities >= 0) | np.isin(
            self._predicted_keys(nodes.rows), self._predicted_keys(self.nodes)
        )

    def _structures(self, detector: StructureDetector, rows: Ints) -> list[Structure]:
        keys = self._keys(detector.nodes)
        links = list(
            zip(detector.links[:, ROLE].tolist(), keys[detector.links[:, TARGET]].tolist(), strict=True)
        )
        return [
            (trigger, frozenset(links[link] for link in members if link >= 0))
            for trigger, members in zip(keys[rows[:, 0]].tolist(), rows[:, 1:].tolist(), strict=True)
        ]

    @singledispatchmethod
    def answers(self, detector: Detector) -> tuple[Mask, Hashes]:
        """Each candidate's true labels, and the key by which the filter knows it."""
        raise NotImplementedError

    @answers.register
    def _(self, detector: TriggerDetector) -> tuple[Mask, Hashes]:
        labels = np.zeros((len(detector.heads), len(detector.labels)), bool)
        nodes = self.nodes[np.isin(self.nodes[:, HEAD], detector.heads)]
        labels[detector.heads.searchsorted(nodes[:, HEAD]), nodes[:, TYPE] - len(self._schema.given)] = True
        return labels, self._pieces.families[detector.heads]

    @answers.register
    def _(self, detector: ArgumentDetector) -> tuple[Mask, Hashes]:
        rows = {(a, b): row for row, (a, b) in enumerate(self._keys(detector.nodes)[detector.pairs].tolist())}
        labels = np.zeros((len(detector.pairs), len(detector.labels)), bool)
        for source, target, role in self._links:
            if (source, target) in rows:
                labels[rows[source, target], role] = True
        groups = self._schema.table[detector.nodes.types, 1]
        return labels, join_hashes(groups[detector.pairs[:, SOURCE]], groups[detector.pairs[:, TARGET]])

    @answers.register
    def _(self, detector: StructureDetector) -> tuple[Mask, Hashes]:
        true = np.array(
            [structure in self._events for structure in self._structures(detector, detector.rows)], bool
        )
        groups, links = self._schema.table[detector.nodes.types, 1], detector.links
        slots = join_hashes(self._schema.role_hashes[links[:, ROLE]], groups[links[:, TARGET]])
        combinations = np.append(slots, np.uint64(0))[detector.members].sum(axis=1)
        return true[:, None] & detector.allowed, join_hashes(groups[detector.triggers], combinations)

    @answers.register
    def _(self, detector: HedgeDetector) -> tuple[Mask, Hashes]:
        structures = self._structures(detector.structures, detector.structures.rows[detector.accepted])
        labels = [
            [label in self._events.get(structure, ()) for label in detector.labels]
            for structure in structures
        ]
        return np.array(labels, bool).reshape(len(structures), len(detector.labels)), np.zeros(
            len(labels), np.uint64
        )
