"""Checking offsets against the text, in the ways that annotation tools count them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

Fragments = Sequence[tuple[int, int]]
_SPACES = re.compile(r"\s+")


def covered_text(text: str, fragments: Fragments, stated: str | None) -> str:
    """The text under a span. Raises ``ValueError`` unless it is what the annotation states, if anything.

    >>> covered_text("IL-2 and -4", [(0, 2), (9, 11)], "IL -4")
    'IL -4'
    """
    for start, end in fragments:
        if start > end:
            raise ValueError(f"the span {start}-{end} ends before it starts")
        if start < 0 or end > len(text):
            raise ValueError(f"the span {start}-{end} lies outside the text of {len(text)} characters")
    found = " ".join([text[start:end] for start, end in fragments])
    # An annotation line cannot hold a line break, and editors add and trim spaces at its end.
    if stated is not None and found != stated and _squeeze(found) != _squeeze(stated):
        place = ";".join(f"{start}-{end}" for start, end in fragments)
        raise ValueError(f"the text at {place} is {excerpt(found)}, not {excerpt(stated)}")
    return found


def extent(fragments: Fragments) -> tuple[int, int, tuple[tuple[int, int], ...]]:
    """The ``start``, ``end`` and ``fragments`` fields of an entity or trigger."""
    if len(fragments) == 1:
        return *fragments[0], ()
    return min(start for start, _ in fragments), max(end for _, end in fragments), tuple(fragments)


def other_countings(text: str, had_bom: bool) -> Iterator[Callable[[int], int]]:
    """Maps to indices of ``text`` from offsets that count CRLF as one character, or a byte-order mark."""
    breaks = [match.start() - before for before, match in enumerate(re.finditer("\r\n", text))]
    if breaks:
        yield lambda offset: offset + bisect_left(breaks, offset)
    if had_bom:
        yield lambda offset: offset - 1
    if breaks and had_bom:
        yield lambda offset: offset - 1 + bisect_left(breaks, offset - 1)


def excerpt(text: str) -> str:
    """Text quoted for a message, cut if it is long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def _squeeze(text: str) -> str:
    return _SPACES.sub(" ", text).rstrip()
