"""IOB2 and CoNLL: a token a line with its tag in the last column, and a blank line after each sentence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO

from fastem.document import LAYOUT, TOKEN_LINES, Document
from fastem.errors import FastemError, FormatError
from fastem.formats.mentions import numbered_lines
from fastem.formats.source import Source, bounded
from fastem.formats.spans import excerpt
from fastem.formats.tagged import Sentence, tagged_document, token_spans

MARKER = "marker"
"""The key in the metadata of the line that opened the document in its file, which may be empty."""

_TAG = re.compile(r"O|[BIESLU]-\S+")
_MARKER = re.compile(r"-DOCSTART-(?:\s.*)?|###(?P<id>[^\s#][^\t]*)|#\s*newdoc id\s*=\s*(?P<name>.+)")
_OPENING = re.compile(r"-DOCSTART-|###[^\s#]+\s*$|\S+(\t\S+)*\t(O|[BI]-\S+)\s*$")
_WORD = re.compile(r"\w+|\S")


def recognises(first_line: str) -> bool:
    return _OPENING.match(first_line) is not None


@bounded
def read(source: Source) -> Iterator[Document]:
    seen: Counter[str] = Counter()
    for number, (marker, sentences) in enumerate(_groups(source), 1):
        match = _MARKER.fullmatch(marker)
        name = (match and (match["id"] or match["name"])) or f"{source.name}-{number}"
        seen[name] += 1
        document = tagged_document(name if seen[name] == 1 else f"{name}#{seen[name]}", sentences)
        document.metadata[MARKER] = marker
        yield document


def _groups(source: Source) -> Iterator[tuple[str, list[Sentence]]]:
    """Each document's marker and sentences. Until there is a marker, each sentence is a document."""
    marker = ""
    sentences: list[Sentence] = []
    ended = True
    for number, line in numbered_lines(source):
        line = line.strip()
        if _MARKER.fullmatch(line) or not (line or marker):
            if marker or sentences:
                yield marker, sentences
            marker, sentences, ended = line, [], True
        elif not line:
            ended = True
        elif not (ended and line.startswith("# ") and not _TAG.fullmatch(line.split()[-1])):
            if ended:
                sentences.append([])
            sentences[-1].append(_token(source, number, line))
            ended = False
    if marker or sentences:
        yield marker, sentences


def _token(source: Source, number: int, line: str) -> tuple[str, str]:
    columns = line.split()
    if len(columns) < 2 or not _TAG.fullmatch(columns[-1]):
        cause = f"expected a token and, in the last column, O, B-TYPE or I-TYPE; found {excerpt(line)}"
        source.flag(FormatError(source.label, number, cause))
        return columns[0], "O"
    if "\t" in line and (word := line.partition("\t")[0].strip()) != columns[0]:
        source.flag(FormatError(source.label, number, f"the token {excerpt(word)} holds white space"))
    return columns[0], columns[-1]


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    for document in documents:
        marker = document.metadata.get(MARKER, f"###{document.id}" if document.id else "-DOCSTART-")
        lines = [marker, ""] if marker else []
        previous = None
        for start, end, tag in _tagged_tokens(document):
            if previous is not None and tag[0] != "I" and "\n" in document.text[previous:start]:
                lines.append("")
            lines.append(f"{document.text[start:end]}\t{tag}")
            previous = end
        lines += [""] * (previous is not None)
        stream.write("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))


def _tagged_tokens(document: Document) -> Iterator[tuple[int, int, str]]:
    """The document's own tokens, or else its words and punctuation marks, also cut at entities' edges."""
    text, own = document.text, document.metadata.get(LAYOUT) == TOKEN_LINES
    entities = sorted((entity for entity in document.entities if entity.given), key=lambda e: e.start)
    edges = [0, *(edge for entity in entities for edge in (entity.start, entity.end)), len(text)]
    for stretch, (first, last) in enumerate(pairwise(edges)):
        label = entities[stretch // 2].type if stretch % 2 else ""
        if last < first or (stretch % 2 and (label.split() != [label] or entities[stretch // 2].fragments)):
            raise FastemError(
                f"cannot write the document {document.id!r} as IOB2: the entity near {first} overlaps "
                "another, is discontinuous, or has white space in its type"
            )
        part = text[first:last]
        for place, (start, end) in enumerate(
            token_spans(part) if own else map(re.Match.span, _WORD.finditer(part))
        ):
            yield first + start, first + end, f"{'I' if place else 'B'}-{label}" if label else "O"
