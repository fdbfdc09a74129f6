"""``nlp.add_pipe("fastem")``. spaCy imports this for every pipeline, so the model loads on first use."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

import fastem
from fastem.document import Document, Entity, Event, Trigger

RECORD = "fastem"
"""The key in ``Doc.user_data`` of the JSON record. As a string, it survives however a doc is stored."""

_Spans = dict[str, Entity | Trigger]
_parsed: WeakKeyDictionary[Doc, tuple[str, Document, _Spans]] = WeakKeyDictionary()


@Language.factory(
    "fastem",
    default_config={
        "model": None,
        "use_ents": False,
        "labels": None,
        "spans_key": "fastem",
        "domain": None,
        "types": None,
        "min_score": 0.0,
    },
    assigns=["doc.spans", "doc._.events", "doc._.fastem", "span._.fastem"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    use_ents: bool,
    labels: dict[str, str] | None,
    spans_key: str,
    domain: str | None,
    types: list[str] | None,
    min_score: float,
) -> Component:
    if labels is not None and not use_ents:
        raise fastem.FastemError('"labels" renames the labels of doc.ents, so it needs "use_ents": True')
    options = {"domain": domain, "types": types, "min_score": min_score}
    return Component(model, use_ents, labels, spans_key, options)


class Component:
    """Fills ``doc._.events``, and a span group with the entities and triggers."""

    def __init__(
        self,
        path: str | None,
        use_ents: bool,
        labels: dict[str, str] | None,
        key: str,
        options: dict[str, Any],
    ) -> None:
        self._path, self._use_ents, self._labels = path, use_ents, labels
        self._key, self._options = key, options

    @cached_property
    def extractor(self) -> fastem.Model:
        """Loaded late, because a saved pipeline brings its own and the configured folder may be gone.

        It cannot be called ``model``, which spaCy reads from every component.
        """
        return fastem.load(self._path)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            results = self.extractor.pipe(map(self._input, batch), **self._options)
            for doc, document in zip(batch, results, strict=True):
                yield self._annotate(doc, document)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.extractor.save(path, overwrite=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Component:
        self.extractor = fastem.load(path)
        return self

    def _input(self, doc: Doc) -> Document:
        document = Document("", doc.text, entities_given=self._use_ents)
        for ent in doc.ents if self._use_ents else ():
            if label := ent.label_ if self._labels is None else self._labels.get(ent.label_):
                name, start, end = f"T{len(document.entities) + 1}", ent.start_char, ent.end_char
                document.entities.append(Entity(name, label, start, end, document.text[start:end]))
        return document

    def _annotate(self, doc: Doc, document: Document) -> Doc:
        from fastem.formats.record_writer import to_record

        record = to_record(document)
        del record["text"]
        doc.user_data[RECORD] = json.dumps(record)
        spans = []
        for item in record["entities"] + record["events"]:
            exact = item.get("trigger", item)
            span = doc.char_span(exact["start"], exact["end"], item["type"], alignment_mode="expand")
            if span is not None:
                span.id_ = item["id"]
                spans.append(span)
        doc.spans[self._key] = SpanGroup(doc, name=self._key, spans=spans)
        return doc


def _parse(doc: Doc) -> tuple[Document | None, _Spans]:
    """The doc's record as objects, made when they are first asked for."""
    from fastem.formats.record_parser import from_record

    if (record := doc.user_data.get(RECORD)) is None:
        return None, {}
    if doc not in _parsed or _parsed[doc][0] != record:
        try:
            document = from_record(json.loads(record) | {"text": doc.text})
        except ValueError:  # Span.as_doc can copy the record of a longer text
            return None, {}
        spans: _Spans = {entity.id: entity for entity in document.entities}
        _parsed[doc] = record, document, spans | {event.id: event.trigger for event in document.events}
    return _parsed[doc][1:]


def _document(doc: Doc) -> Document | None:
    return _parse(doc)[0]


def _exact(span: Span) -> Entity | Trigger | None:
    return _parse(span.doc)[1].get(span.id_)


def _events(doc: Doc) -> list[Event] | None:
    document = _document(doc)
    return None if document is None else document.events


# spaCy pickles the getters for spawned workers, so they cannot be lambdas.
Doc.set_extension("events", getter=_events, force=True)
Doc.set_extension("fastem", getter=_document, force=True)
Span.set_extension("fastem", getter=_exact, force=True)
