"""Adding names that are known to be entities to those that a recogniser found."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from fastem.document import LAYOUT, TOKEN_LINES, Document, Entity, Normalisation

Mention = tuple[int, int, str, float | None]
"""A start, an end, a type and a score."""


def impose(document: Document, mentions: Iterable[Mention]) -> None:
    """Make entities of some spans, sorted and disjoint, in place of those that they match, hold or cross.

    A span within a longer entity is added only if its type is another, so "insulin" yields to "insulin
    receptor". A span that cuts one of the document's own tokens is not added. The entities are then sorted
    and numbered afresh.
    """
    if document.metadata.get(LAYOUT) == TOKEN_LINES:
        text = f" {document.text} "
        mentions = (m for m in mentions if text[m[0]].isspace() and text[m[1] + 1].isspace())
    entities = sorted(document.entities, key=_place)
    starts, reach = [e.start for e in entities], list(accumulate((e.end for e in entities), max))
    replaced: set[str] = set()
    added = []
    for start, end, name, score in mentions:
        index = bisect_left(starts, end)
        near = [e for e in entities[bisect_left(reach, start + 1) : index] if e.end > start]
        around = [e for e in near if e.start <= start and end <= e.end]
        if all(entity.type != name for entity in around):
            replaced.update(e.id for e in near if e not in around or e.end - e.start == end - start)
            added.append(Entity("", name, start, end, document.text[start:end], True, score))
    if added:
        keep(document, [*(entity for entity in entities if entity.id not in replaced), *added])


def keep(document: Document, entities: list[Entity]) -> None:
    """Make these the document's entities, sorted and numbered, with the database ids that they had."""
    document.entities = sorted(entities, key=_place)
    names = {}
    for number, entity in enumerate(document.entities, 1):
        names[entity.id] = entity.id = f"T{number}"
    links, document.normalisations = document.normalisations, []
    identify(document, [(names[link.target], link.reference) for link in links if link.target in names])


def identify(document: Document, references: Iterable[tuple[str, str]]) -> None:
    """Give entities, named by their ids, the database ids that they do not have yet."""
    links = document.normalisations
    known, taken = {(link.target, link.reference) for link in links}, {link.id for link in links}
    number = len(links)
    for target, reference in dict.fromkeys(references):
        if (target, reference) not in known:
            while f"N{(number := number + 1)}" in taken:
                pass
            links.append(Normalisation(f"N{number}", "Reference", target, reference))


def _place(entity: Entity) -> tuple[int, int]:
    return entity.start, -entity.end
