"""From a JSON record to a document. A fault raises ``ValueError``, to which the caller adds the place."""

from __future__ import annotations

from collections.abc import Container
from itertools import count
from typing import Any, TypeVar, cast

from fastem.document import (
    Argument,
    Attribute,
    Document,
    Entity,
    Event,
    Normalisation,
    Note,
    Relation,
    Trigger,
)
from fastem.formats.spans import covered_text, excerpt, extent

T = TypeVar("T")
Record = dict[str, Any]

_KEYS = frozenset(Document.__slots__)
_KINDS: dict[type, str] = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def from_record(record: object, default_id: str = "", answers: bool = True) -> Document:
    """The document that a record describes. Only ``text`` is required, and unknown keys become metadata.

    >>> from_record({"id": 7, "text": "IL-4 binds.", "year": 1999}).metadata
    {'year': 1999}
    """
    if not isinstance(record, dict):
        raise ValueError('expected one JSON object a line, such as {"text": "..."}')
    name = str(record["id"]) if type(record.get("id")) is int else _get(record, "id", str, default_id)
    document = Document(name, _get(record, "text", str))
    document.metadata = {key: value for key, value in record.items() if key not in _KEYS}
    document.metadata.update(_get(record, "metadata", dict, {}))
    document.entities_given = _get(record, "entities_given", bool, record.get("entities") is not None)
    for item in _list(record, "entities", dict):
        given = _get(item, "given", bool, True)
        if given or answers:
            start, end, text, fragments = _span(item, document.text)
            name, label = _get(item, "id", str, ""), _get(item, "type", str)
            document.entities.append(Entity(name, label, start, end, text, given, _score(item), fragments))
    if answers:
        document.warnings, document.model = _list(record, "warnings", str), _get(record, "model", str, "")
        _add_events(document, _list(record, "events", dict))
        _add_relations(document, record)
    elif document.entities:
        # Entities that one run found are input to the next.
        document.entities_given = True
    _add_properties(document, record)
    _check_ids(document, answers)
    return document


def _add_events(document: Document, items: list[Record]) -> None:
    triggers: dict[tuple[object, ...], Trigger] = {}
    for item in items:
        label, fields = _get(item, "type", str), _get(item, "trigger", dict)
        start, end, text, fragments = _span(fields, document.text)
        name = _get(fields, "id", str, "")
        trigger = Trigger(start, end, text, name, fragments)
        trigger = triggers.setdefault((label, start, end, fragments, name), trigger)
        modifiers = _list(item, "modifiers", str)
        document.events.append(Event(_get(item, "id", str, ""), label, trigger, [], modifiers, _score(item)))
    fillers: dict[str, Entity | Event] = {entity.id: entity for entity in document.entities}
    fillers.update((event.id, event) for event in document.events)
    fillers.pop("", None)
    for event, item in zip(document.events, items, strict=True):
        for argument in _list(item, "arguments", dict):
            name = _known(_get(argument, "ref", str), fillers)
            event.arguments.append(Argument(_get(argument, "role", str), fillers[name]))


def _add_relations(document: Document, record: Record) -> None:
    for group in _list(record, "equivalences", list):
        document.equivalences.append(_list({"equivalences": group}, "equivalences", str))
    for item in _list(record, "relations", dict):
        arguments = [(_get(a, "role", str, ""), _get(a, "ref", str)) for a in _list(item, "arguments", dict)]
        document.relations.append(Relation(_get(item, "id", str, ""), _get(item, "type", str), arguments))


def _add_properties(document: Document, record: Record) -> None:
    def head(item: Record) -> tuple[str, str, str]:
        return _get(item, "id", str, ""), _get(item, "type", str), _get(item, "ref", str)

    for item in _list(record, "attributes", dict):
        document.attributes.append(Attribute(*head(item), _get(item, "value", str, "")))
    for item in _list(record, "normalisations", dict):
        reference, text = _get(item, "reference", str), _get(item, "text", str, "")
        document.normalisations.append(Normalisation(*head(item), reference, text))
    for item in _list(record, "notes", dict):
        document.notes.append(Note(*head(item), _get(item, "text", str, "")))


def _check_ids(document: Document, answers: bool) -> None:
    """Refuse repeated ids and dangling references, and name the entities and events that have no id."""
    properties: list[Attribute | Normalisation | Note] = [
        *document.attributes,
        *document.normalisations,
        *document.notes,
    ]
    taken: set[str] = set()
    for items in (document.entities, document.events, document.relations, properties):
        for item in items:
            if item.id in taken:
                raise ValueError(f"the id {item.id} is used twice")
            if item.id:
                taken.add(item.id)
    taken.update(event.trigger.id for event in document.events if event.trigger.id)
    targets = taken.difference(item.id for item in properties)
    if answers:
        references = [item.target for item in properties]
        references += [name for group in document.equivalences for name in group]
        references += [name for relation in document.relations for _, name in relation.arguments]
        for name in references:
            _known(name, targets)
    else:
        document.attributes = [item for item in document.attributes if item.target in targets]
        document.normalisations = [item for item in document.normalisations if item.target in targets]
        document.notes = [item for item in document.notes if item.target in targets]
    for prefix, group in (("T", document.entities), ("E", document.events)):
        free = (name for number in count(1) if (name := f"{prefix}{number}") not in taken)
        for annotation in group:
            annotation.id = annotation.id or next(free)


def _span(item: Record, text: str) -> tuple[int, int, str, tuple[tuple[int, int], ...]]:
    start, end, stated = _get(item, "start", int), _get(item, "end", int), item.get("text")
    if "fragments" not in item and 0 <= start <= end <= len(text) and text[start:end] == stated:
        return start, end, stated, ()
    pairs = _list(item, "fragments", list) or [[start, end]]
    if any(list(map(type, pair)) != [int, int] for pair in pairs):
        raise ValueError('"fragments" must be a list of [start, end] pairs')
    fragments = [(pair[0], pair[1]) for pair in pairs]
    found = covered_text(text, fragments, None if stated is None else _get(item, "text", str))
    first, last, parts = extent(fragments)
    if (first, last) != (start, end):
        raise ValueError(f"the fragments cover {first}-{last}, but the span is {start}-{end}")
    return start, end, found, parts


def _score(item: Record) -> float | None:
    score = item.get("score")
    if score is None:
        return None
    if type(score) not in (int, float) or not 0 <= score <= 1:
        raise ValueError(f'"score" must be a number from 0 to 1, not {excerpt(str(score))}')
    return float(score)


def _known(name: str, ids: Container[str]) -> str:
    if name not in ids:
        raise ValueError(f"something refers to {name!r}, but no annotation that fits has that id")
    return name


def _get(item: Record, key: str, kind: type[T], default: T | None = None) -> T:
    value = item.get(key)
    if type(value) is kind:
        return value
    if kind is int and type(value) is float and value.is_integer():
        # Data frames turn a column of whole numbers into floats.
        return cast(T, int(value))
    if value is not None:
        raise ValueError(f'"{key}" must be {_KINDS[kind]}, not {excerpt(str(value))}')
    if default is None:
        raise ValueError(f'"{key}" is missing or null in the object with the keys {excerpt(", ".join(item))}')
    return default


def _list(item: Record, key: str, kind: type[T]) -> list[T]:
    values: list[T] = _get(item, key, list, [])
    for value in values:
        if type(value) is not kind:
            raise ValueError(f'each item of "{key}" must be {_KINDS[kind]}, not {excerpt(str(value))}')
    return values
