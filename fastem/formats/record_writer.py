"""From a document to its JSON record."""

from __future__ import annotations

from typing import Any

from fastem.document import Attribute, Document, Entity, Normalisation, Note, Trigger
from fastem.formats.ids import Ids

Record = dict[str, Any]


def to_record(document: Document) -> Record:
    """The record of a document. Optional keys are there only when they say something.

    >>> to_record(Document("d", "No events.", entities_given=True))
    {'id': 'd', 'text': 'No events.', 'entities': [], 'events': []}
    """
    ids = Ids(document, standoff=False)
    entities = []
    for entity in document.entities:
        item = _with_span({"id": ids.of(entity), "type": entity.type}, entity)
        if not entity.given:
            item["given"] = False
        if entity.score is not None:
            item["score"] = float(entity.score)
        entities.append(item)
    events = []
    for event, trigger_id in zip(document.events, _needed_trigger_ids(document, ids), strict=True):
        item = {
            "id": ids.of(event),
            "type": event.type,
            "trigger": _with_span({"id": trigger_id} if trigger_id else {}, event.trigger),
            "arguments": [{"role": a.role, "ref": ids.of_filler(a.target)} for a in event.arguments],
            "modifiers": list(event.modifiers),
        }
        if event.score is not None:
            item["score"] = float(event.score)
        events.append(item)
    record: Record = {"id": document.id, "text": document.text, "entities": entities, "events": events}
    if not document.entities_given:
        record["entities_given"] = False
    optional = {
        "equivalences": [list(map(ids.of_reference, group)) for group in document.equivalences],
        "relations": [
            {
                "id": relation.id,
                "type": relation.type,
                "arguments": [{"role": role, "ref": ids.of_reference(t)} for role, t in relation.arguments],
            }
            for relation in document.relations
        ],
        "attributes": [_property(a, ids, value=a.value) for a in document.attributes],
        "normalisations": [
            _property(n, ids, reference=n.reference, text=n.text) for n in document.normalisations
        ],
        "notes": [_property(note, ids, text=note.text) for note in document.notes],
        "metadata": document.metadata,
        "warnings": document.warnings,
        "model": document.model,
    }
    record.update({key: value for key, value in optional.items() if value})
    return record


def _with_span(item: Record, span: Entity | Trigger) -> Record:
    item["start"], item["end"], item["text"] = span.start, span.end, span.text
    if span.fragments:
        item["fragments"] = [list(fragment) for fragment in span.fragments]
    return item


def _property(item: Attribute | Normalisation | Note, ids: Ids, **rest: str) -> Record:
    return {"id": ids.of(item), "type": item.type, "ref": ids.of_reference(item.target), **rest}


def _needed_trigger_ids(document: Document, ids: Ids) -> list[str]:
    """Each event's trigger id if something else uses it or it tells twin triggers apart, else nothing."""
    if not any(event.trigger.id for event in document.events):
        return [""] * len(document.events)
    names = ids.name_triggers()
    needed = {entity.id for entity in document.entities}.union(*document.equivalences)
    needed.update(target for relation in document.relations for _, target in relation.arguments)
    for items in (document.attributes, document.normalisations, document.notes):
        needed.update(item.target for item in items)
    first: dict[tuple[object, ...], str] = {}
    for event, name in zip(document.events, names, strict=True):
        twin = first.setdefault((event.type, event.trigger.start, event.trigger.end), name)
        if twin != name:
            needed.update((twin, name))
    return [name if name in needed else "" for name in names]
