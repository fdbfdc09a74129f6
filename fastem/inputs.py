"""From what a user passes to a model, to checked documents in batches."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator

from fastem.document import Document, Entity
from fastem.errors import FastemError

MAX_DOCUMENT = 10_000_000
"""Characters."""
BATCH = 100_000
"""Characters: enough to hide the cost of a call, and little enough to stay in the cache."""

Given = Iterable[Entity | tuple[int, int, str]]


def prepare(item: str | Document, entities: Given | None = None) -> Document:
    """A new document with the item's text and given entities, and none of its answers."""
    if isinstance(item, str):
        item = Document("", item)
    elif not isinstance(item, Document):
        raise TypeError(f"expected a str or a Document, not {type(item).__name__}")
    if len(item.text) > MAX_DOCUMENT:
        raise FastemError(f"{_name(item)} has {len(item.text):,} characters; the limit is {MAX_DOCUMENT:,}")
    if entities is not None:
        given = [_entity(item, number, entity) for number, entity in enumerate(entities, 1)]
        document = Document(item.id, item.text, given, entities_given=True, metadata=dict(item.metadata))
    else:
        given = [entity for entity in item.entities if entity.given]
        document = Document(
            item.id, item.text, given, [], [], item.entities_given or bool(given), dict(item.metadata)
        )
        if item.equivalences or item.normalisations or item.notes or item.attributes:
            ids = {entity.id for entity in given}
            groups = ([member for member in group if member in ids] for group in item.equivalences)
            document.equivalences = [group for group in groups if len(group) > 1]
            document.normalisations = [link for link in item.normalisations if link.target in ids]
            document.attributes = [attribute for attribute in item.attributes if attribute.target in ids]
            document.notes = [note for note in item.notes if note.target in ids]
    for entity in given:
        if not 0 <= entity.start < entity.end <= len(item.text):
            raise FastemError(
                f"the entity at {entity.start}-{entity.end} is empty or lies outside {_name(item)}, "
                f"which has {len(item.text)} characters"
            )
    return document


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """The documents in order, in lists of about ``BATCH`` characters."""
    batch: list[Document] = []
    size = 0
    try:
        for document in documents:
            batch.append(document)
            size += len(document.text) + 100  # empty texts fill a batch too
            if size >= BATCH:
                yield batch
                batch, size = [], 0
    except Exception:
        if batch:  # what came before the bad input is not lost
            yield batch
        raise
    if batch:
        yield batch


def _entity(document: Document, number: int, entity: Entity | tuple[int, int, str]) -> Entity:
    if isinstance(entity, Entity):
        return (
            entity if entity.given else Entity(entity.id, entity.type, entity.start, entity.end, entity.text)
        )
    try:
        first, last, name = entity
        start, end = operator.index(first), operator.index(last)
        return Entity(f"T{number}", str.strip(name), start, end, document.text[start:end])
    except (TypeError, ValueError):
        raise FastemError(f"an entity is (start, end, type), not {entity!r}") from None


def _name(document: Document) -> str:
    return f"document {document.id!r}" if document.id else "the text"
