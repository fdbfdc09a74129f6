"""PubAnnotation JSON: a list of documents, in which an event is its trigger's denotation."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

from fastem.document import Document, base_role
from fastem.formats.jsonl import encode
from fastem.formats.record_writer import Record, to_record


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    stream.write(b"[")
    for number, document in enumerate(documents):
        stream.write((b",\n" if number else b"\n") + encode(_annotations(document), document.id))
    stream.write(b"\n]\n")


def _annotations(document: Document) -> Record:
    record = to_record(document)
    denotations, relations, attributes = [], [], []
    for item in record["entities"] + record["events"]:
        name, span = item["id"], item.get("trigger", item)
        parts = [{"begin": a, "end": b} for a, b in span.get("fragments") or [(span["start"], span["end"])]]
        denotations.append({"id": name, "span": parts if parts[1:] else parts[0], "obj": item["type"]})
        for argument in item.get("arguments", ()):
            role = base_role(argument["role"])
            relations.append((argument["ref"], f"{role[:1].lower()}{role[1:]}Of", name))
        attributes += [(name, modifier, True) for modifier in item.get("modifiers", ())]
        if "score" in item:
            attributes.append((name, "score", item["score"]))
    attributes += [
        (link["ref"], "identifier", link["reference"]) for link in record.get("normalisations", ())
    ]
    pmid = document.metadata.get("pmid")
    on_pubmed = pmid is not None and str(pmid) == document.id
    return {
        **({"sourcedb": "PubMed"} if on_pubmed else {}),
        "sourceid": document.id,
        **({"project": document.model} if document.model else {}),
        "text": document.text,
        "denotations": denotations,
        "relations": _triples("R", relations),
        "attributes": _triples("A", attributes),
    }


def _triples(prefix: str, triples: Iterable[tuple[str, str, object]]) -> list[Record]:
    return [{"id": f"{prefix}{n}", "subj": s, "pred": p, "obj": o} for n, (s, p, o) in enumerate(triples, 1)]
