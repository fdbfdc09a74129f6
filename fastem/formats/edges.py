"""Nested events as flat edges from a cause to a theme."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

from fastem.document import Document, Entity, Event, base_role
from fastem.errors import FastemError
from fastem.formats.articles import FACTS, facts_of, sections_of
from fastem.formats.bioc import references
from fastem.render.passages import passages

COLUMNS = (
    "document",
    *FACTS,
    *"section sentence event cause cause_id cause_type cause_path theme theme_id theme_type partners".split(),
    *"event_type path sign negated speculated score model".split(),
)
MAX_STEPS = 500
"""The events that may be visited below one event."""

_SIGNS = {
    "Positive_regulation": 1,
    "Activation": 1,
    "Negative_regulation": -1,
    "Inactivation": -1,
    "Regulation": 0,
}
_SIGN_NAMES = {1: "positive", -1: "negative", 0: "unknown"}

Chain = tuple[tuple[Event, ...], Entity | None]
"""Events, each the theme of the one before, and the entity at their end."""


def edges(document: Document) -> Iterator[dict[str, object]]:
    """A row for each pair of a cause and a theme. ``docs/formats.md`` has the rules."""
    if not document.events:
        return
    sentences = {
        id(event): passage.text.strip() for passage in passages(document) for event in passage.events
    }
    facts, sections, links = facts_of(document), sections_of(document), references(document)
    themes = {id(target) for event in document.events for target in _fillers(event, "Theme")}
    doubted = _doubted(document)

    def describe(role: str, entity: Entity | None) -> dict[str, object]:
        values = (entity.text, links.get(entity.id), entity.type) if entity else (None, None, None)
        return dict(zip((role, f"{role}_id", f"{role}_type"), values, strict=True))

    for event in document.events:
        causes = [chain for cause in _fillers(event, "Cause") for chain in _chains(cause, document)]
        if id(event) in themes and not causes:
            continue
        section = next((name for name, start, end in sections if start <= event.trigger.start < end), None)
        for (path, theme), (cause_path, cause) in product(_chains(event, document), causes or [((), None)]):
            steps = path + cause_path
            signs = [_SIGNS[step.type] for step in steps if step.type in _SIGNS]
            partners = [
                t.text for t in _fillers(path[-1], "Theme") if isinstance(t, Entity) and t is not theme
            ]
            yield {
                "document": document.id,
                **facts,
                "section": section,
                "sentence": sentences[id(event)],
                "event": event.id,
                **describe("cause", cause),
                "cause_path": ">".join(step.type for step in cause_path) or None,
                **describe("theme", theme),
                "partners": "; ".join(partners) or None,
                "event_type": path[-1].type,
                "path": ">".join(step.type for step in path),
                "sign": _SIGN_NAMES[math.prod(signs)] if signs else None,
                "negated": any("Negation" in step.modifiers for step in steps),
                "speculated": id(event) in doubted or any("Speculation" in step.modifiers for step in steps),
                "score": min((float(step.score) for step in steps if step.score is not None), default=None),
                "model": document.model or None,
            }


def _fillers(event: Event, role: str) -> list[Entity | Event]:
    return [argument.target for argument in event.arguments if base_role(argument.role) == role]


def _chains(start: Entity | Event, document: Document) -> Iterator[Chain]:
    """Every way down through themes. A cycle ends where it would repeat."""
    pending: list[tuple[tuple[Event, ...], Entity | Event | None]] = [((), start)]
    steps = 0
    while pending:
        path, target = pending.pop()
        if not isinstance(target, Event):
            yield path, target
        elif any(target is step for step in path):
            yield path, None
        elif (steps := steps + 1) > MAX_STEPS:
            raise FastemError(f"document {document.id!r}: {start.id} nests more than {MAX_STEPS} events")
        else:
            below: list[Entity | Event | None] = [*_fillers(target, "Theme")]
            pending += [((*path, target), theme) for theme in reversed(below or [None])]


def _doubted(document: Document) -> set[int]:
    """The events that are speculated, or lie inside one that is."""
    found: set[int] = set()
    pending = [event for event in document.events if "Speculation" in event.modifiers]
    while pending:
        if id(event := pending.pop()) not in found:
            found.add(id(event))
            pending += [argument.target for argument in event.arguments if isinstance(argument.target, Event)]
    return found
