"""MEDLINE text, as PubMed's Save button writes it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fastem.document import Document
from fastem.errors import FormatError
from fastem.formats.articles import RETRACTED, article, year_in
from fastem.formats.mentions import numbered_lines
from fastem.formats.source import Source, bounded
from fastem.formats.spans import excerpt

_FIELD = re.compile(r"(?=.{4}-)([A-Z][A-Z0-9]*) *-(.*)")


def recognises(first_line: str) -> bool:
    return first_line.startswith("PMID- ")


@bounded
def read(source: Source) -> Iterator[Document]:
    fields: dict[str, list[list[str]]] = {}
    lines: list[str] = []
    for number, line in numbered_lines(source):
        field = _FIELD.match(line)
        if field and field[1] == "PMID" and fields:
            yield _document(fields)
            fields = {}
        if field and (fields or field[1] == "PMID"):
            lines = [field[2].strip()]
            fields.setdefault(field[1], []).append(lines)
        elif lines and line[:1].isspace():
            lines.append(line.strip())
        elif line.strip():
            cause = f"expected a MEDLINE field such as 'PMID- 1', found {excerpt(line)}"
            source.reject(FormatError(source.label, number, cause))
    if fields:
        yield _document(fields)


def _document(wrapped: dict[str, list[list[str]]]) -> Document:
    fields = {tag: [" ".join(filter(None, lines)) for lines in values] for tag, values in wrapped.items()}
    first = {tag: values[0] for tag, values in fields.items()}
    ids = fields.get("AID", []) + fields.get("LID", [])
    return article(
        first["PMID"],
        [
            ("title", first.get("TI") or first.get("BTI", "")),
            *(("abstract", t) for t in fields.get("AB", [])),
        ],
        pmid=first["PMID"],
        pmcid=first.get("PMC"),
        doi=next((name.removesuffix("[doi]").strip() for name in ids if name.endswith("[doi]")), None),
        year=year_in(first.get("DP")),
        retracted=RETRACTED in fields.get("PT", []) or "RIN" in fields,
    )
