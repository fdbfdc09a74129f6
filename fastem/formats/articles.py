"""What the formats of the literature share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from fastem.document import Document

SECTIONS = "sections"
"""The key in ``Document.metadata`` of the text's parts, each with a ``name``, a ``start`` and an ``end``."""
FACTS = ("pmid", "pmcid", "doi", "year", "retracted")
RETRACTED = "Retracted Publication"
_YEAR = re.compile(r"[0-9]{4}")
_GAP = "\n\n"


def article(name: str, parts: Iterable[tuple[str, str]], **facts: object) -> Document:
    """A document of named paragraphs, with a blank line between them. Empty ones are left out.

    >>> article("1", [("title", " A  title"), ("aims", ""), ("abstract", "Text.")]).text
    'A title\\n\\nText.'
    """
    paragraphs, start = [], 0
    sections: list[dict[str, object]] = []
    for label, raw in parts:
        tidy = raw.isprintable() and "  " not in raw
        if text := raw.strip() if tidy else " ".join(raw.split()):
            if not sections or sections[-1]["name"] != label:
                sections.append({"name": label, "start": start})
            sections[-1]["end"] = start + len(text)
            paragraphs.append(text)
            start += len(text) + len(_GAP)
    metadata = {key: value for key, value in facts.items() if value not in (None, "")}
    return Document(name, _GAP.join(paragraphs), metadata=metadata | {SECTIONS: sections})


def year_in(date: str | None) -> int | None:
    return int(match[0]) if (match := _YEAR.search(date or "")) else None


def sections_of(document: Document) -> list[tuple[str, int, int]]:
    """The sections in a document's metadata, where a user's own key of that name may hold anything."""
    items = document.metadata.get(SECTIONS)
    return [
        (str(item.get("name", "")), item["start"], item["end"])
        for item in (items if isinstance(items, list) else ())
        if isinstance(item, dict) and type(item.get("start")) is type(item.get("end")) is int
    ]


def facts_of(document: Document) -> dict[str, object]:
    """An article's facts, each of one type or ``None``, as the columns of a table need them."""
    pmid, pmcid, doi, year, retracted = map(document.metadata.get, FACTS)
    names = [None if value is None else str(value) for value in (pmid, pmcid, doi)]
    values = [*names, year_in(str(year)), retracted if isinstance(retracted, bool) else None]
    return dict(zip(FACTS, values, strict=True))


def number_repeats(documents: Iterable[Document]) -> Iterator[Document]:
    """The documents, of which the second with an id gains ``#2``."""
    seen: Counter[str] = Counter()
    for document in documents:
        seen[document.id] += 1
        if seen[document.id] > 1:
            document.id += f"#{seen[document.id]}"
        yield document
