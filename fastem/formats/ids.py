"""The ids under which a document's annotations are written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Protocol

from fastem.document import Document, Entity, Event
from fastem.errors import FastemError

_NOT_IN_STANDOFF_ID = re.compile(r"[\s:]")


class Identified(Protocol):
    id: str


class Ids:
    """Keeps each id that the format can hold, and gives a free one to every other annotation."""

    def __init__(self, document: Document, standoff: bool) -> None:
        self._document = document
        self._standoff = standoff
        self._last: dict[str, int] = {}
        self._by_object: dict[int, str] = {}
        self._by_old_id: dict[str, str] = {}
        groups: list[tuple[str, Sequence[Identified]]] = [
            ("T", document.entities),
            ("E", document.events),
            ("R", document.relations),
            ("AM", document.attributes),
            ("N", document.normalisations),
            ("#", document.notes),
        ]
        self._taken = {item.id for _, items in groups for item in items}
        self._taken.update([event.trigger.id for event in document.events])
        by_object, by_old_id = self._by_object, self._by_old_id
        for prefixes, items in groups:
            for item in items:
                old = item.id
                if old in by_old_id:
                    raise self.error(f"the id {old} is used twice")
                fits = self._fits(old, prefixes) if standoff else old
                new = by_object[id(item)] = old if fits else self.free(prefixes[0])
                if old:
                    by_old_id[old] = new

    def of(self, item: Identified) -> str:
        """The id of an annotation in one of the document's lists."""
        return self._by_object[id(item)]

    def of_filler(self, target: Entity | Event) -> str:
        """The id of an argument's entity or event, which may be a copy of the document's own."""
        return self._by_object.get(id(target)) or self.of_reference(target.id)

    def of_reference(self, old: str) -> str:
        """The id to write where the document says ``old``."""
        if old not in self._by_old_id:
            raise self.error(f"something refers to {old!r}, which is not among its annotations")
        return self._by_old_id[old]

    def name_triggers(self) -> list[str]:
        """The id of each event's trigger. Triggers that have none get one per type and span."""
        spans = {e.id: (e.type, e.start, e.end, e.fragments) for e in self._document.entities}
        named: dict[tuple[str, object], str] = {}
        names = []
        for event in self._document.events:
            trigger = event.trigger
            old, span = trigger.id, (event.type, trigger.start, trigger.end, trigger.fragments)
            name = named.get((old, span))
            if name is None:
                if old and old not in self._by_old_id:
                    name = self._by_old_id[old] = old if self._fits(old, "T") else self.free("T")
                elif old and spans.get(old) == span:
                    name = self._by_old_id[old]
                else:
                    name = self.free("T")
                named[old, span] = name
            names.append(name)
        return names

    def free(self, prefix: str) -> str:
        """An id that nothing has yet."""
        number = self._last.get(prefix, 0) + 1
        while (name := f"{prefix}{number}") in self._taken:
            number += 1
        self._last[prefix] = number
        return name

    def error(self, cause: str) -> FastemError:
        return FastemError(f"cannot write the document {self._document.id!r}: {cause}")

    def _fits(self, name: str, prefixes: str) -> bool:
        if not name or not self._standoff:
            return bool(name)
        return name[0] in prefixes and (name.isalnum() or not _NOT_IN_STANDOFF_ID.search(name))
