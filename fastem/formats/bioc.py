"""Between documents and BioC's data model, in the shape of BioC JSON."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from fastem.document import Document
from fastem.errors import FormatError
from fastem.formats.articles import SECTIONS, facts_of, sections_of, year_in
from fastem.formats.record_parser import from_record
from fastem.formats.record_writer import Record, to_record
from fastem.formats.source import MAX_RECORD, Source
from fastem.formats.spans import covered_text, extent

HEADER = {"source": "fastem", "date": "", "key": ""}

_IDENTIFIERS = ("identifier", "Identifier", "MESH", "NCBI Gene", "cui", "concept_id")
_FACTS = {"pmid": "article-id_pmid", "pmcid": "article-id_pmc", "doi": "article-id_doi"}
_NOT_PROSE = ("table", "ref")
_MAX_GAP = 1000
_TRIGGER = "Trigger"


def documents(items: Iterable[Record], source: Source) -> Iterator[Document]:
    for number, item in enumerate(items, 1):
        name = f"{source.name}-{number}"
        try:
            name = str(item.get("id") or name)
            yield from_record(_record(item), name, source.answers)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cause = error if isinstance(error, ValueError) else f"not BioC ({type(error).__name__}: {error})"
            source.reject(FormatError(source.label, None, f"document {name}: {cause}"))


def _record(item: Record) -> Record:
    infons, passages = item.get("infons") or {}, item["passages"]
    text, sections, spans = "", [], []
    relations, loose = list(item.get("relations") or ()), _Placed(item)
    for passage in passages:
        about = passage.get("infons") or {}
        if str(about.get("type")).lower() in _NOT_PROSE:
            continue
        sentences, first = passage.get("sentences") or [], None
        if passage.get("annotations") and not (passage.get("text") or sentences):
            raise ValueError(f"the passage at {passage.get('offset')} has annotations but no text")
        above = [loose] if passage.get("text") else [loose, _Placed(passage)]
        for part in [passage] if passage.get("text") else sentences:
            offset, content = int(part["offset"]), part.get("text") or ""
            gap = offset - len(text)
            text += "\n" * (gap if 0 <= gap <= _MAX_GAP else 1)
            first = len(text) if first is None else first
            if len(text) > MAX_RECORD:
                raise ValueError(f"its offsets make it longer than {MAX_RECORD:,} characters")
            inner = [
                a for sentence in sentences if part is passage for a in sentence.get("annotations") or ()
            ]
            inner += [a for placed in above for a in placed.between(offset, offset + len(content))]
            spans += [
                (a, _span(a, content, offset, len(text))) for a in [*part.get("annotations", ()), *inner]
            ]
            text += content
        relations += [relation for part in [passage, *sentences] for relation in part.get("relations") or ()]
        if first is not None and (name := about.get("section_type") or about.get("type")):
            sections.append({"name": name.lower(), "start": first, "end": len(text)})
    metadata = _facts(infons | ((passages[0].get("infons") or {}) if passages else {}))
    record: Record = {"text": text, "metadata": metadata | ({SECTIONS: sections} if sections else {})}
    record |= {"model": infons.get("model"), "entities_given": bool(spans) or "entities_given" in infons}
    return record | _annotations(spans, relations)


class _Placed:
    """The annotations of a document or passage, which belong to the parts of it in which they start."""

    def __init__(self, holder: Record) -> None:
        self._items: list[Record] = [a for a in holder.get("annotations") or () if a["locations"]]
        self._starts = sorted((int(a["locations"][0]["offset"]), i) for i, a in enumerate(self._items))

    def between(self, start: int, end: int) -> list[Record]:
        found = self._starts[bisect_left(self._starts, (start,)) : bisect_left(self._starts, (end,))]
        return [self._items[i] for i in sorted(i for _, i in found)]


def _span(annotation: Record, content: str, offset: int, origin: int) -> Record:
    """Where an annotation lies in the document. Some tools count characters, and others bytes of UTF-8."""
    places = [(int(place["offset"]) - offset, int(place["length"])) for place in annotation["locations"]]
    if not places:
        return {}
    parts = [(start, start + length) for start, length in places]
    stated = annotation.get("text") or None if len(parts) == 1 else None
    try:
        covered_text(content, parts, stated)
    except ValueError:
        raw = content.encode()
        with suppress(UnicodeError):
            if all(start >= 0 and end <= len(raw) for start, end in parts):
                parts = [(len(raw[:start].decode()), len(raw[:end].decode())) for start, end in parts]
        covered_text(content, parts, stated)
    start, end, fragments = extent([(origin + start, origin + end) for start, end in parts])
    return {"start": start, "end": end, "fragments": list(map(list, fragments))}


def _facts(infons: Record) -> Record:
    facts: Record = {
        key: str(v) for key, other in _FACTS.items() if (v := infons.get(key) or infons.get(other))
    }
    if "pmcid" in facts:
        facts["pmcid"] = "PMC" + facts["pmcid"].removeprefix("PMC")
    if year := year_in(str(infons.get("year"))):
        facts["year"] = year
    if "retracted" in infons:
        facts["retracted"] = infons["retracted"] == "true"
    return facts


def _annotations(spans: list[tuple[Record, Record]], relations: list[Record]) -> Record:
    """Relations are read only where they are events, as ``to_bioc`` writes them."""
    entities, links, events, triggers = list[Record](), list[Record](), [], {}
    names: dict[object, str] = {}
    for annotation, span in spans:
        infons = annotation.get("infons") or {}
        if infons.get("role") == _TRIGGER:
            triggers[annotation["id"]] = span
        elif span:
            name = names[annotation.get("id")] = f"T{len(entities) + 1}"
            entity = {
                "id": name,
                "type": infons.get("type") or "Entity",
                "given": infons.get("given") != "false",
            }
            entities.append(entity | span | _score(infons))
            reference = next((str(infons[key]) for key in _IDENTIFIERS if infons.get(key)), "-")
            if reference not in ("-", "-1", "None"):
                link = {"id": f"N{len(links) + 1}", "type": "Reference", "ref": name, "reference": reference}
                links.append(link)
    for relation in relations:
        infons, nodes = relation.get("infons") or {}, relation.get("nodes")
        if nodes and nodes[0].get("role") == _TRIGGER and nodes[0]["refid"] in triggers:
            arguments = [{"role": n["role"], "ref": names.get(n["refid"], n["refid"])} for n in nodes[1:]]
            event = {"id": relation["id"], "type": infons["type"], "trigger": triggers[nodes[0]["refid"]]}
            event |= {"arguments": arguments, "modifiers": infons.get("modifiers", "").split()}
            events.append(event | _score(infons))
    return {"entities": entities, "events": events, "normalisations": links}


def _score(infons: Record) -> Record:
    return {"score": float(infons["fastem_score"])} if "fastem_score" in infons else {}


def references(document: Document) -> dict[str, str]:
    """The database ids of each annotation that has any, joined by semicolons."""
    found: dict[str, list[str]] = {}
    for link in document.normalisations:
        found.setdefault(link.target, []).append(link.reference)
    return {target: ";".join(names) for target, names in found.items()}


def to_bioc(document: Document) -> Record:
    """A passage for each section. An event is a relation whose first node is its trigger."""
    record, links = to_record(document), references(document)
    annotations, relations = [], []
    for entity in record["entities"]:
        infons = _infons(type=entity["type"], identifier=links.get(entity["id"]), given=entity.get("given"))
        annotations.append(
            _annotation(entity["id"], infons | _infons(fastem_score=entity.get("score")), entity)
        )
    for event in record["events"]:
        trigger = f"{event['id']}-trigger"
        annotations.append(_annotation(trigger, _infons(type=event["type"], role=_TRIGGER), event["trigger"]))
        nodes = [{"refid": trigger, "role": _TRIGGER}]
        nodes += [{"refid": argument["ref"], "role": argument["role"]} for argument in event["arguments"]]
        modifiers = " ".join(event["modifiers"])
        infons = _infons(type=event["type"], modifiers=modifiers, fastem_score=event.get("score"))
        relations.append({"id": event["id"], "infons": infons, "nodes": nodes})
    spans = [*record["entities"], *(event["trigger"] for event in record["events"])]
    names = {0: ""} | {
        start: name
        for name, start, _ in sections_of(document)
        if 0 <= start < len(document.text) and not any(s["start"] < start < s["end"] for s in spans)
    }
    starts, passages = sorted(names), []
    for start, end in zip(starts, [*starts[1:], len(document.text) + 1], strict=True):
        inside = [a for a, span in zip(annotations, spans, strict=True) if start <= span["start"] < end]
        passage = {
            "infons": _infons(section_type=names[start]),
            "offset": start,
            "text": document.text[start:end],
        }
        passages.append(passage | {"sentences": [], "annotations": inside, "relations": []})
    infons = _infons(
        **facts_of(document), model=document.model, entities_given=document.entities_given or None
    )
    return {
        "id": document.id,
        "infons": infons,
        "passages": passages,
        "annotations": [],
        "relations": relations,
    }


def _annotation(name: str, infons: dict[str, str], span: Record) -> Record:
    parts = span.get("fragments") or [(span["start"], span["end"])]
    locations = [{"offset": start, "length": end - start} for start, end in parts]
    return {"id": name, "infons": infons, "text": span["text"], "locations": locations}


def _infons(**values: Any) -> dict[str, str]:
    return {
        key: str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in values.items()
        if value not in (None, "")
    }
