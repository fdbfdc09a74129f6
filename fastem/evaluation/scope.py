"""What a corpus annotates, and so which predictions it can judge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from fastem.document import Document, Entity, Event, base_role
from fastem.evaluation.matching import children_first

Structure = tuple[str, frozenset[tuple[str, str]]]
"""An event type, and each role with the type or group of its filler."""


@dataclass(frozen=True)
class Scope:
    """A corpus's event types, entity types and roles, and how it combines them."""

    event_types: frozenset[str]
    entity_types: frozenset[str]
    roles: frozenset[str]
    roles_by_group: dict[str, set[str]]
    """The roles seen with each group. A type that is in no group stands for itself."""
    partial_types: frozenset[str]
    """The event types that are in scope only with one of ``structures``."""
    structures: frozenset[Structure]
    groups: Mapping[str, str]

    @classmethod
    def of(
        cls,
        documents: Iterable[Document],
        declared: Iterable[str] | None = None,
        *,
        partial: Iterable[str] = (),
        groups: Mapping[str, str] | None = None,
    ) -> Scope:
        """What the documents hold. ``declared`` and ``partial`` event types stand in for those found."""
        documents, partial, groups = list(documents), frozenset(partial), groups or {}
        events = [event for document in documents for event in document.events]
        roles: dict[str, set[str]] = {}
        for event in events:
            found = roles.setdefault(groups.get(event.type, event.type), set())
            found.update(base_role(argument.role) for argument in event.arguments)
        return cls(
            partial.union((event.type for event in events) if declared is None else declared),
            frozenset(entity.type for document in documents for entity in document.entities),
            frozenset().union(*roles.values()),
            roles,
            partial,
            frozenset(_structure(event, groups) for event in events if event.type in partial),
            groups,
        )

    def allows(self, event: Event) -> bool:
        """Whether an event's own type, roles and entities are in scope. Its nested events are not judged."""
        if event.type in self.partial_types:
            return _structure(event, self.groups) in self.structures
        # A declared type with no example may take any of the corpus's roles.
        roles = self.roles_by_group.get(self.groups.get(event.type, event.type), self.roles)
        return event.type in self.event_types and all(
            base_role(a.role) in roles and (isinstance(a.target, Event) or a.target.type in self.entity_types)
            for a in event.arguments
        )

    def narrow(self, document: Document) -> tuple[Document, list[Event]]:
        """A shallow copy without the events outside the scope or above one that is, and those events."""
        events = children_first(document.events)
        parents = defaultdict(list)
        for event in events:
            for argument in event.arguments:
                if not isinstance(argument.target, Entity):
                    parents[id(argument.target)].append(id(event))
        pending = [id(event) for event in events if not self.allows(event)]
        outside = set()
        while pending:
            outside.add(identity := pending.pop())
            pending += parents.pop(identity, ())
        kept = [event for event in document.events if id(event) not in outside]
        return replace(document, events=kept), [event for event in events if id(event) in outside]


def _structure(event: Event, groups: Mapping[str, str]) -> Structure:
    slots = ((base_role(a.role), groups.get(a.target.type, a.target.type)) for a in event.arguments)
    return event.type, frozenset(slots)
