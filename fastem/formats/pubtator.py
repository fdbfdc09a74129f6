"""PubTator: a title, an abstract, and a tab-separated line for each mention."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from fastem.document import Document, Normalisation
from fastem.errors import FastemError, FormatError
from fastem.formats.mentions import add_entity, numbered_lines
from fastem.formats.source import Source, bounded
from fastem.formats.spans import covered_text, excerpt

_PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)", re.DOTALL)
_FLAT = str.maketrans("\t\n\r", "   ")


def recognises(first_line: str) -> bool:
    return re.match(r"[^|\s]+\|t\|", first_line) is not None


@bounded
def read(source: Source) -> Iterator[Document]:
    name, passages, mentions = None, [""], list[tuple[int, str]]()
    for number, line in numbered_lines(source):
        passage = _PASSAGE.fullmatch(line)
        if passage and passage[2] == "t":
            if name:
                yield from _document(source, name, passages, mentions)
            name, passages, mentions = passage[1], [passage[3]], []
        elif not line.strip():
            continue
        elif name != (passage[1] if passage else line.partition("\t")[0]):
            cause = f"expected ID|t|TITLE, or a line of the last title's id; found {excerpt(line)}"
            source.reject(FormatError(source.label, number, cause))
        elif not passage:
            mentions.append((number, line))
        elif passage[3].strip():
            passages.append(passage[3])
    if name:
        yield from _document(source, name, passages, mentions)


def _document(
    source: Source, name: str, passages: list[str], mentions: list[tuple[int, str]]
) -> Iterator[Document]:
    """Blanks at the end of a passage belong to the text only if the mentions' offsets count them."""
    attempts = []
    for text in ("\n".join(map(str.rstrip, passages)), "\n".join(passages)):
        document, faults = Document(name, text), []
        for number, line in mentions:
            try:
                _annotate(document, line.rstrip().split("\t"))
            except ValueError as error:
                faults.append(FormatError(source.label, number, str(error)))
        if not faults:
            yield document
            return
        attempts.append(faults)
    for fault in min(attempts, key=len)[: None if source.thorough else 1]:
        source.reject(fault)


def _annotate(document: Document, columns: list[str]) -> None:
    if len(columns) > 2 and columns[1][:1].isalpha():  # a relation between concepts
        return
    if len(columns) < 5 or not (columns[1].isdecimal() and columns[2].isdecimal() and columns[4]):
        raise ValueError("expected an id, a start, an end, a text and a type, with tabs between them")
    start, end = int(columns[1]), int(columns[2])
    # PubTator's own files have a space in a mention where the text has a double quote.
    if document.text[start:end].replace('"', " ") != columns[3] or end > len(document.text):
        covered_text(document.text, [(start, end)], columns[3])
    entity = add_entity(document, columns[4], start, end)
    document.entities_given = True
    if len(columns) > 5 and columns[5] not in ("", "-", "-1"):
        name = f"N{len(document.normalisations) + 1}"
        document.normalisations.append(Normalisation(name, "Reference", entity.id, columns[5]))


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    for document in documents:
        name = document.id
        if not name or "|" in name or name != name.translate(_FLAT):
            raise FastemError(f"PubTator needs an id with no bar, tab or line break, not {name!r}")
        title, _, abstract = document.text.partition("\n")
        lines = [f"{name}|t|{title.translate(_FLAT)}", f"{name}|a|{abstract.translate(_FLAT)}"]
        references = {link.target: [link.reference] for link in document.normalisations}
        for entity in document.entities:
            if entity.given:
                text = document.text[entity.start : entity.end]
                columns = [name, str(entity.start), str(entity.end), text, entity.type]
                lines.append("\t".join(c.translate(_FLAT) for c in columns + references.get(entity.id, [])))
        stream.write("\n".join([*lines, "", ""]).encode(errors="backslashreplace"))
