"""From accepted structures, whose arguments are triggers, to events, whose arguments are events."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice, product
from typing import NamedTuple

import numpy as np

from fastem._kernels.phrases import widen
from fastem.arrays import Floats, ints
from fastem.document import Argument, Document, Entity, Event, Trigger
from fastem.events.detection import Detected
from fastem.events.detectors import FIRST, LAST, TARGET
from fastem.events.schema import TRIGGER
from fastem.learning.calibration import calibrated
from fastem.storage import Tree

MAX_EVENTS = 256
"""Events of one trigger."""
MAX_DEPTH = 16
"""Events nested within one another."""

_LEADING_ROLES = ("Theme", "Cause")
# In the standoff format, Site2 is the site of Theme2.
_SITE, _SITE_OWNER = "Site", "Theme"


class _Structure(NamedTuple):
    links: list[int]
    meaning: set[tuple[int, int]]
    """Its roles and their nodes, where an alias counts as what it stands for."""
    score: float
    modifiers: list[bool]
    row: int


class Assembler:
    """Adds the events detected in a batch to its documents."""

    def __init__(self, detected: Detected, documents: Sequence[Document], exclusive: bool = True) -> None:
        context, nodes, curves = (
            detected.context,
            detected.structures.nodes,
            detected.context.settings.get("curves", {}),
        )
        pieces, schema, self._exclusive = context.pieces, context.schema, exclusive
        self._pieces, self._documents, self._schema = pieces, documents, schema
        rows = widen(context.graph, nodes.rows, schema.table, context.triggers.phrases)
        owners = pieces.documents_of(nodes.heads)
        offsets = pieces.batch.documents[owners]
        self._owners, self._heads, self._types = owners.tolist(), nodes.heads.tolist(), nodes.types.tolist()
        self._starts = (pieces.starts[rows[:, FIRST]] - offsets).tolist()
        self._ends = (pieces.ends[rows[:, LAST]] - offsets).tolist()
        self._given, self._span_scores = nodes.entities.tolist(), _scores(nodes.margins, curves.get("span"))
        self._is_trigger = (schema.kinds[nodes.types] == TRIGGER).tolist()
        self._links = detected.structures.links.tolist()
        self._ranks = [_LEADING_ROLES.index(role) if role in _LEADING_ROLES else 2 for role in schema.roles]
        self._structures: dict[int, list[_Structure]] = defaultdict(list)
        self._children: dict[int, set[int]] = defaultdict(set)
        rows, modifiers = detected.structures.rows[detected.accepted].tolist(), detected.modifiers.tolist()
        scores = _scores(detected.margins, curves.get("event"))
        least = context.settings.get("least_with_doubt")
        names = self._aliases() if context.settings.get("merge_aliases") else {}
        for row in (-detected.margins).argsort(kind="stable").tolist():
            trigger, *links = [number for number in rows[row] if number >= 0]
            meaning = {(role, names.get(node, node)) for _, node, role in map(self._links.__getitem__, links)}
            belief = 1 if least is None else self._belief(links)
            score = round(scores[row] * belief, 4)
            if belief == 1 or score >= least:
                self._consider(trigger, _Structure(links, meaning, score, modifiers[row], row))
        self._targets: dict[int, Sequence[Entity | Event]] = {}
        self._free_ids: dict[int, Iterator[str]] = {}
        self.origins: list[tuple[Event, int]] = []
        """Each event, and the row of the structure that it came from."""

    def assemble(self) -> None:
        """Each event comes after those that it refers to."""
        for trigger in sorted(self._structures):
            self._resolve(trigger, 0)

    def _belief(self, links: list[int]) -> float:
        """The chance that the entities among some links' targets are right. One with no score is certain."""
        given = {self._given[self._links[link][TARGET]] for link in links} - {-1}
        scores = (self._pieces.entities[number].score for number in given)
        return math.prod(score for score in scores if score is not None)

    def _aliases(self) -> dict[int, int]:
        """For an entity that fills the brackets after another of its type, that other."""
        found = {}
        for node in {link[TARGET] for link in self._links if self._given[link[TARGET]] >= 0} - {0}:
            text, start, end = self._documents[self._owners[node]].text, self._starts[node], self._ends[node]
            if (
                text[end : end + 1] == ")"
                and (self._owners[node - 1], self._types[node - 1]) == (self._owners[node], self._types[node])
                and text[self._ends[node - 1] : start].strip() == "("
            ):
                found[node] = node - 1
        return found

    def _consider(self, trigger: int, structure: _Structure) -> None:
        """Keep a structure unless it conflicts with one kept before, which is a better one."""
        # "A binds B" and "A binds" are rival readings.
        for other in self._structures[trigger] if self._exclusive else ():
            if structure.meaning <= other.meaning or structure.meaning >= other.meaning:
                return
        children = {node for link in structure.links if self._is_trigger[node := self._links[link][TARGET]]}
        below, frontier = set(children), children
        while frontier:
            frontier = {child for node in frontier for child in self._children[node]} - below
            below |= frontier
        if trigger not in below:  # or the event would be part of itself
            self._structures[trigger].append(structure)
            self._children[trigger] |= children

    def _resolve(self, node: int, depth: int) -> Sequence[Entity | Event]:
        """What an argument that points to this node can stand for."""
        if self._given[node] >= 0:
            return (self._pieces.entities[self._given[node]],)
        if node not in self._targets:
            if depth == MAX_DEPTH:
                self._warn(node, f"events nested over {MAX_DEPTH} deep were left out")
                return ()
            self._targets[node] = self._events(node, depth) if self._is_trigger[node] else (self._span(node),)
        return self._targets[node]

    def _span(self, node: int) -> Entity:
        owner, start, end = self._owners[node], self._starts[node], self._ends[node]
        document = self._documents[owner]
        if owner not in self._free_ids:
            taken = {entity.id for entity in document.entities}
            self._free_ids[owner] = (f"T{n}" for n in count(len(taken) + 1) if f"T{n}" not in taken)
        name, score = self._schema.names[self._types[node]], self._span_scores[node]
        entity = Entity(next(self._free_ids[owner]), name, start, end, document.text[start:end], False, score)
        document.entities.append(entity)
        return entity

    def _events(self, node: int, depth: int) -> list[Event]:
        document, start, end = self._documents[self._owners[node]], self._starts[node], self._ends[node]
        trigger, name = Trigger(start, end, document.text[start:end]), self._schema.names[self._types[node]]
        events: list[Event] = []
        for links, _, own, flags, row in self._structures.get(node, ()):
            roles, nodes = self._arguments(links)
            if not all(self._resolve(other, depth + 1) for other in nodes if self._is_trigger[other]):
                continue
            modifiers = [
                modifier for modifier, flag in zip(self._schema.modifiers, flags, strict=True) if flag
            ]
            for targets in islice(product(*[self._resolve(other, depth) for other in nodes]), MAX_EVENTS + 1):
                if len(events) == MAX_EVENTS:
                    self._warn(node, f"only {MAX_EVENTS} events of one trigger were kept")
                    return events
                score = min(
                    [own, *(t.score for t in targets if isinstance(t, Event) and t.score is not None)]
                )
                arguments = list(map(Argument, roles, targets))
                events.append(
                    Event(f"E{len(document.events) + 1}", name, trigger, arguments, modifiers[:], score)
                )
                document.events.append(events[-1])
                self.origins.append((events[-1], row))
        return events

    def _arguments(self, links: list[int]) -> tuple[list[str], list[int]]:
        """A structure's roles, numbered where they repeat, and the nodes that fill them."""
        ordered = sorted(
            (self._ranks[role], role, node) for _, node, role in map(self._links.__getitem__, links)
        )
        roles, nodes = [self._schema.roles[role] for _, role, _ in ordered], [node for *_, node in ordered]
        if len(set(roles)) == len(roles):
            return roles, nodes
        numbers = [roles[:i].count(role) for i, role in enumerate(roles)]
        owners = [i for i, role in enumerate(roles) if role == _SITE_OWNER]
        for site in (
            i
            for i, role in enumerate(roles)
            if role == _SITE and roles.count(_SITE) <= roles.count(_SITE_OWNER)
        ):
            owner = min(owners, key=lambda i: abs(self._heads[nodes[i]] - self._heads[nodes[site]]))
            owners.remove(owner)
            numbers[site] = numbers[owner]
        return [f"{role}{n + 1}" if n else role for role, n in zip(roles, numbers, strict=True)], nodes

    def _warn(self, node: int, message: str) -> None:
        self._pieces.warn(ints([self._heads[node]]), message)


def _scores(margins: Floats, curve: Tree | None) -> list[float]:
    """Margins squashed to between 0 and 1, and then put through any curve that makes them probabilities."""
    wide = margins.astype(np.float64)
    scores: list[float] = calibrated(0.5 + 0.5 * wide / np.sqrt(2 + wide * wide), curve).tolist()
    return scores


def margin_of(score: float) -> float:
    """The margin that an uncalibrated score stands for.

    >>> margin_of(_scores(np.array([-1.0], np.float32), None)[0])
    -1.0
    """
    lean = max(-0.999, min(2 * score - 1, 0.999))
    return round(lean * math.sqrt(2 / (1 - lean * lean)), 3)
