"""The changes that a configuration can make to a document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Protocol

from fastem.document import Argument, Document, Entity, Event, base_role

Names = frozenset[str]
Changes = Iterator[Entity | Event]


class Rule(Protocol):
    def apply(self, document: Document) -> Changes:
        """Change the document in place, and yield each annotation that is now different."""


@dataclass(frozen=True)
class RenameEntities:
    names: dict[str, str]

    def apply(self, document: Document) -> Changes:
        for entity in _entities(document):
            if entity.type in self.names:
                entity.type = self.names[entity.type]
                yield entity


@dataclass(frozen=True)
class RenameEvents:
    names: dict[str, str]

    def apply(self, document: Document) -> Changes:
        for event in document.events:
            if event.type in self.names:
                event.type = self.names[event.type]
                yield event


@dataclass(frozen=True)
class RenameRoles:
    """A role keeps its number, unless ``names`` has it with the number. No ``types`` means all."""

    names: dict[str, str]
    types: Names | None = None

    def apply(self, document: Document) -> Changes:
        for event in document.events:
            for argument in event.arguments if self.types is None or event.type in self.types else ():
                old = argument.role if argument.role in self.names else base_role(argument.role)
                if old in self.names:
                    argument.role = self.names[old] + argument.role.removeprefix(old)
                    yield event


@dataclass(frozen=True)
class DropRoles:
    roles: Names

    def apply(self, document: Document) -> Changes:
        for event in document.events:
            if dropped := _with_role(event, self.roles):
                _remove(event, dropped)
                yield event


@dataclass(frozen=True)
class MarkGiven:
    """``given`` lists every given type, if it is stated. ``predicted`` overrules it."""

    given: Names | None
    predicted: Names

    def apply(self, document: Document) -> Changes:
        for entity in _entities(document):
            given = entity.given if self.given is None else entity.type in self.given
            if entity.given != (given and entity.type not in self.predicted):
                entity.given = not entity.given
                yield entity


@dataclass(frozen=True)
class RetypeEvent:
    """Retypes the events whose trigger matches, and that have one of ``fillers`` in one of ``roles``."""

    types: Names
    to: str
    trigger: re.Pattern[str] | None = None
    roles: Names | None = None
    fillers: Names | None = None

    def apply(self, document: Document) -> Changes:
        for event in document.events:
            if event.type in self.types and event.type != self.to and self._matches(event):
                event.type = self.to
                yield event

    def _matches(self, event: Event) -> bool:
        if self.trigger and not self.trigger.fullmatch(event.trigger.text):
            return False
        if self.roles is None and self.fillers is None:
            return True
        arguments = event.arguments if self.roles is None else _with_role(event, self.roles)
        return any(self.fillers is None or argument.target.type in self.fillers for argument in arguments)


@dataclass(frozen=True)
class RetypeEntity:
    """Retypes the entities whose text matches, and that fill one of ``roles``."""

    types: Names
    to: str
    text: re.Pattern[str] | None = None
    roles: Names | None = None

    def apply(self, document: Document) -> Changes:
        for entity in _entities(document) if self.roles is None else _fillers(document, self.roles):
            wanted = entity.type in self.types and entity.type != self.to
            if wanted and (self.text is None or self.text.fullmatch(entity.text)):
                entity.type = self.to
                yield entity


@dataclass(frozen=True)
class Lift:
    """Moves ``roles`` to a new event of the type ``to``, on the same trigger, whose Theme is the old event.

    Modifiers and the events above stay with the old event, as in the corpora that annotate both events.
    """

    types: Names
    to: str
    roles: Names

    def apply(self, document: Document) -> Changes:
        ids = _free_event_ids(document)
        for event in document.events.copy():
            if (
                event.type in self.types
                and event.type != self.to
                and (moved := _with_role(event, self.roles))
            ):
                _remove(event, moved)
                triggers = (other.trigger for other in document.events if other.type == self.to)
                bare = replace(event.trigger, id="")
                trigger = next((t for t in triggers if replace(t, id="") == bare), bare)
                outer = Event(
                    next(ids), self.to, trigger, [Argument("Theme", event), *moved], score=event.score
                )
                document.events.append(outer)
                yield from (event, outer)


def _with_role(event: Event, roles: Names) -> list[Argument]:
    return [a for a in event.arguments if a.role in roles or base_role(a.role) in roles]


def _remove(event: Event, arguments: list[Argument]) -> None:
    gone = set(map(id, arguments))
    event.arguments = [argument for argument in event.arguments if id(argument) not in gone]


def _fillers(document: Document, roles: Names | None) -> list[Entity]:
    return [
        argument.target
        for event in document.events
        for argument in (event.arguments if roles is None else _with_role(event, roles))
        if isinstance(argument.target, Entity)
    ]


def _entities(document: Document) -> list[Entity]:
    """A document built in Python may fill an argument with an entity that it does not list."""
    return document.entities + _fillers(document, None)


def _free_event_ids(document: Document) -> Iterator[str]:
    taken = {item.id for items in (document.events, document.entities) for item in items}
    yield from (name for number in count(1) if (name := f"E{number}") not in taken)
