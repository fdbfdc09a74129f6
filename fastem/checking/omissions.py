"""What training leaves out of well-formed documents, or learns only in part."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastem._kernels.building import MAX_DEPTH
from fastem.arrays import ints
from fastem.checking.nesting import depths, overlapped
from fastem.corpora import Config, Corpus
from fastem.document import Document, Entity, Event, Trigger, base_role
from fastem.entities.nesting import Nesting
from fastem.events.schema import MAX_ARGUMENTS, learn_schema, slot
from fastem.recipes import read_recipe
from fastem.syntax.layout import segment


class Omission(NamedTuple):
    """A remark on a document."""

    key: object
    """The annotation's key in ``Source.places``."""
    kind: str
    message: str


def omissions(corpora: Sequence[Corpus], config: Config) -> Iterator[tuple[Document, Omission]]:
    """What training on these harmonised corpora together would leave out."""
    documents = [document for corpus in corpora for document in corpus.documents]
    recipe = read_recipe("fastem.events")
    least = config.min_structure_count or recipe["min_structure_count"]
    structures = learn_schema(documents, config.groups, (), least, recipe["rarest_structure"])["structures"]
    layers = Nesting(corpora, read_recipe("fastem.entities")["nesting"]).layers
    counts = Counter(item.type for document in documents for item in _typed(document))
    for document in documents:
        for found in (
            _unlearned(document),
            _spans(document, layers),
            _structures(document, structures, config),
            _sentences(document),
        ):
            yield from ((document, omission) for omission in found)
        for item in _typed(document):
            if counts[item.type] == 1:
                message = f"{item.id} is the only {item.type}, which is too little to learn the type from"
                yield document, Omission(item.id, "rare-type", message)


def _typed(document: Document) -> list[Entity | Event]:
    return [*document.entities, *document.events]


def _unlearned(document: Document) -> Iterator[Omission]:
    if not (document.entities or document.events) and document.text.strip():
        yield Omission(
            None, "unannotated", "nothing is annotated, so it teaches that there is nothing to find"
        )
    for relation in document.relations:
        key = relation.id or tuple(target for _, target in relation.arguments)
        name = f"{relation.id} ({relation.type})" if relation.id else relation.type
        yield Omission(key, "relation", f"{name} is left out: only events, which have triggers, are learned")
    for attribute in document.attributes:
        name = f"{attribute.id} ({f'{attribute.type} {attribute.value}'.strip()})"
        yield Omission(attribute.id, "attribute", f"{name} is left out: only flags on events are learned")
    for link in document.normalisations:
        yield Omission(link.id, "normalisation", f"{link.id} is left out: database ids come from a lexicon")
    for note in document.notes:
        yield Omission(note.id, "note", f"{note.id} is left out: notes are not learned")


def _spans(document: Document, layers: list[list[str]]) -> Iterator[Omission]:
    spans: dict[str, Entity | Trigger] = {
        event.trigger.id or event.id: event.trigger for event in document.events
    }
    for name, span in (spans | {entity.id: entity for entity in document.entities}).items():
        if not document.text[span.start : span.end].strip():
            yield Omission(name, "blank", f"{name} is left out: it covers no word")
        elif span.fragments:
            yield Omission(name, "discontinuous", f"{name} is learned as one span, with its gaps filled")
    used = {id(argument.target) for event in document.events for argument in event.arguments}
    for entity in document.entities:
        if not entity.given and id(entity) not in used:
            message = f"{entity.id} is left out: a span that is not given is learned only as an argument"
            yield Omission(entity.id, "unused", message)
    for types in layers:
        for entity, longer in overlapped([e for e in document.entities if e.given and e.type in types]):
            message = (
                f"{entity.id} overlaps {longer.id}, so the recogniser leaves it out, though events do not"
            )
            yield Omission(entity.id, "overlap", message)


def _structures(
    document: Document, learned: dict[str, list[list[str]]], config: Config
) -> Iterator[Omission]:
    for event, depth in zip(document.events, depths(document.events), strict=True):
        slots = sorted(slot(base_role(a.role), isinstance(a.target, Event)) for a in event.arguments)
        if len(slots) > MAX_ARGUMENTS:
            message = (
                f"{event.id} is left out: it has {len(slots)} arguments, and the limit is {MAX_ARGUMENTS}"
            )
            yield Omission(event.id, "arguments", message)
        elif slots not in learned[config.groups.get(event.type, event.type)]:
            message = f"{event.id} is left out: the structure {event.type}({', '.join(slots)}) is too rare"
            yield Omission(event.id, "rare-structure", message)
        if depth is None:
            yield Omission(event.id, "cycle", f"{event.id} is in or above a cycle, which no model predicts")
        elif depth > MAX_DEPTH:
            message = f"{event.id} nests {depth} events deep, and no model predicts more than {MAX_DEPTH}"
            yield Omission(event.id, "depth", message)


def _sentences(document: Document) -> Iterator[Omission]:
    batch = segment([document])
    given = sorted((entity.start, entity.end) for entity in document.entities if entity.given)
    batch.keep_together(*ints(given).reshape(-1, 2).T)
    for message in dict.fromkeys(message for _, message in batch.warnings):
        yield Omission(None, "cut", message)
    ends = batch.ends[batch.sentences[1:] - 1].tolist()
    for event in document.events:
        own = bisect_right(ends, event.trigger.start)
        for argument in event.arguments:
            target = argument.target
            if bisect_right(ends, (target.trigger if isinstance(target, Event) else target).start) != own:
                message = f"{event.id} is left out: its {argument.role} {target.id} is in another sentence"
                yield Omission(event.id, "cross-sentence", message)
