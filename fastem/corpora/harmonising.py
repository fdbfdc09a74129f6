"""Applying rules to a copy of a document until they have nothing left to change."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from copy import copy, deepcopy
from dataclasses import replace

from fastem.corpora.rules import Rule
from fastem.document import Argument, Document, Entity, Event, Trigger, base_role
from fastem.errors import FastemError


def harmonise(document: Document, rules: Sequence[Rule]) -> Document:
    """Rules may feed each other, so they run until they settle, which makes the whole idempotent."""
    document = _copy(document)
    changed: set[int] = set()
    for _ in range(2 * len(rules) + 2):
        latest = [item for rule in rules for item in rule.apply(document)]
        if not latest:
            _merge_twins(document, changed)
            return document
        changed.update(map(id, latest))
    raise FastemError(
        f"the configuration's rules undo each other: in {document.id} they keep changing "
        f"{latest[0].id}, a {latest[0].type}"
    )


def _copy(document: Document) -> Document:
    """Like ``deepcopy``, but faster, and safe however deeply the events nest."""
    copies: dict[int, Entity | Event] = {}
    triggers: dict[int, Trigger] = {}
    unlinked: list[Event] = []

    def entity_copy(entity: Entity) -> Entity:
        found = copies.get(id(entity)) or copies.setdefault(id(entity), replace(entity))
        assert isinstance(found, Entity)
        return found

    def event_copy(event: Event) -> Event:
        found = copies.get(id(event))
        if not isinstance(found, Event):
            trigger = triggers.setdefault(id(event.trigger), replace(event.trigger))
            found = copies[id(event)] = replace(event, trigger=trigger, modifiers=event.modifiers.copy())
            unlinked.append(found)
        return found

    result = replace(
        document,
        entities=list(map(entity_copy, document.entities)),
        events=list(map(event_copy, document.events)),
        equivalences=[group.copy() for group in document.equivalences],
        metadata=deepcopy(document.metadata),
        warnings=document.warnings.copy(),
        relations=deepcopy(document.relations),
        attributes=list(map(copy, document.attributes)),
        normalisations=list(map(copy, document.normalisations)),
        notes=list(map(copy, document.notes)),
    )
    while unlinked:
        event = unlinked.pop()
        event.arguments = [
            Argument(a.role, entity_copy(a.target) if isinstance(a.target, Entity) else event_copy(a.target))
            for a in event.arguments
        ]
    return result


def _merge_twins(document: Document, changed: set[int]) -> None:
    """Join the events that the rules made equal. A corpus's own duplicates stay: scorers count them."""
    while changed:
        first: dict[Hashable, Event] = {}
        kept: dict[int, Event] = {}
        for event in document.events:
            twin = first.setdefault(_content(event), event)
            if twin is not event and not changed.isdisjoint((id(event), id(twin))):
                kept[id(event)] = twin
        _rename_references(document, {e.id: kept[id(e)].id for e in document.events if id(e) in kept})
        document.events = [event for event in document.events if id(event) not in kept]
        changed = set()
        for event in document.events:
            for argument in event.arguments:
                if id(argument.target) in kept:
                    argument.target = kept[id(argument.target)]
                    changed.add(id(event))


def _content(event: Event) -> Hashable:
    # Numbers matter only where they pair a Site with its Theme.
    numbered = any(base_role(argument.role) == "Site" for argument in event.arguments)
    arguments = frozenset((a.role if numbered else base_role(a.role), id(a.target)) for a in event.arguments)
    trigger = event.trigger
    return event.type, trigger.start, trigger.end, trigger.fragments, arguments, frozenset(event.modifiers)


def _rename_references(document: Document, names: dict[str, str]) -> None:
    for relation in document.relations:
        relation.arguments = [(role, names.get(target, target)) for role, target in relation.arguments]
    for items in (document.attributes, document.normalisations, document.notes):
        for item in items:
            item.target = names.get(item.target, item.target)
