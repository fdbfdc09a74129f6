"""A short form that is defined in brackets means its long form throughout the document."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fastem.document import Document, Entity
from fastem.entities.mentions import identify, impose
from fastem.syntax.characters import normalise

MAX_DEFINITIONS = 256
"""In one document."""

_BRACKET = re.compile(r"\s*[(\[]\s*([^\s()\[\],;]{2,12}(?: [^\s()\[\],;]{1,5})?)\s*[)\],;]")


def abbreviates(short: str, long: str) -> bool:
    """Whether the short form's letters and digits occur in order, the first at the start of a word.

    >>> abbreviates("IL-2", "interleukin 2"), abbreviates("NFAT", "T cells")
    (True, False)
    """
    letters = list(filter(str.isalnum, normalise(short).lower()))
    long = " ".join(long.split() if long.isascii() else map(normalise, long.split())).lower()
    if len(letters) < 2 or len(short) >= len(long) or not any(map(str.isalpha, letters)):
        return False
    at = len(long)
    for letter in reversed(letters[1:]):
        at = long.rfind(letter, 0, max(at, 0))
    return any(c == letters[0] and not long[i - 1 : i].isalnum() for i, c in enumerate(long[: max(at, 0)]))


def follow_definitions(document: Document) -> None:
    """Give each use of a short form the type and the database ids of its long form."""
    text, definitions = document.text, dict[str, Entity]()
    for entity in document.entities:
        bracket = _BRACKET.match(text, entity.end)
        if bracket and not bracket[1].islower() and abbreviates(bracket[1], entity.text):
            definitions.setdefault(bracket[1], entity)
    if not definitions:
        return
    if len(definitions) > MAX_DEFINITIONS:
        document.warnings.append(f"only the first {MAX_DEFINITIONS} abbreviations were followed")
    uses = sorted(
        (start, -len(short), short)
        for short in list(definitions)[:MAX_DEFINITIONS]
        for start in _uses(short, text)
    )
    meanings: dict[tuple[int, int], Entity] = {}
    end = 0
    for start, _, short in uses:
        if start >= end:
            end = start + len(short)
            meanings[start, end] = definitions[short]
    marked = {(entity.start, entity.end): entity.type for entity in document.entities}
    if new := [(*span, e.type, e.score) for span, e in meanings.items() if marked.get(span) != e.type]:
        impose(document, new)
    if document.normalisations:
        references: dict[str, list[str]] = {}
        for link in document.normalisations:
            references.setdefault(link.target, []).append(link.reference)
        shorts = ((e, meanings[e.start, e.end]) for e in document.entities if (e.start, e.end) in meanings)
        identify(document, [(e.id, found) for e, long in shorts for found in references.get(long.id, ())])


def _uses(word: str, text: str) -> Iterator[int]:
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start
        start = text.find(word, end)
