"""The unified XML of the protein interaction corpora, such as AIMed. Interactions are not read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from fastem.document import LAYOUT, SENTENCE_LINES, Document
from fastem.errors import FormatError
from fastem.formats.markup import check_root, elements
from fastem.formats.mentions import add_entity
from fastem.formats.source import Source, bounded
from fastem.formats.spans import covered_text, excerpt, extent

ROOTS = ("corpus",)
_OFFSETS = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


@bounded
def read(source: Source) -> Iterator[Document]:
    check_root(source, ROOTS)
    for number, element in enumerate(elements(source, "document"), 1):
        yield _document(source, element, f"{source.name}-{number}")


def _document(source: Source, element: Any, fallback: str) -> Document:
    name = element.get("origId") or element.get("id") or fallback
    document = Document(name, "", entities_given=True, metadata={LAYOUT: SENTENCE_LINES})
    texts, origin, source.line = list[str](), 0, element.sourceline
    for sentence in element.iter("sentence"):
        if (text := sentence.get("text")) is None:
            source.flag(FormatError(source.label, sentence.sourceline, "a <sentence> has no text attribute"))
            continue
        for mention in sentence.iter("entity"):
            try:
                parts = _fragments(text, mention.get("charOffset", ""), mention.get("text"))
            except ValueError as error:
                source.flag(FormatError(source.label, mention.sourceline, f"{mention.get('id')}: {error}"))
                continue
            start, end, fragments = extent([(origin + first, origin + last) for first, last in parts])
            entity = add_entity(document, mention.get("type") or "protein", start, end)
            entity.text, entity.fragments = covered_text(text, parts, None), fragments
        if text or texts:
            texts.append(text)
            origin += len(text) + 1
    document.text = "\n".join(texts)
    return document


def _fragments(text: str, offsets: str, stated: str | None) -> list[tuple[int, int]]:
    """Older releases count a span's last character, and newer ones the one after it."""
    matches = [match for part in offsets.split(",") if (match := _OFFSETS.fullmatch(part.strip()))]
    if len(matches) != offsets.count(",") + 1:
        raise ValueError(f"expected a charOffset such as 3-7, found {excerpt(offsets)}")
    parts = [(int(match[1]), int(match[2])) for match in matches]
    inclusive = [(start, end + 1) for start, end in parts]
    if all(end <= len(text) for _, end in inclusive) and covered_text(text, inclusive, None) == stated:
        return inclusive
    covered_text(text, parts, stated)
    return parts
