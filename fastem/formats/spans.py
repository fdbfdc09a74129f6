"""Checking offsets against the text, in the ways that annotation tools count them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

Fragments = Sequence[tuple[int, int]]
_NEARBY = 2000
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
    """Maps to indices of ``text`` from offsets that count line endings otherwise, or a byte-order mark."""
    shrunk = [match.start() - before for before, match in enumerate(re.finditer("\r\n", text))]
    # Git and editors turn CRLF into LF, after the annotations were made.
    grown = [] if shrunk else [match.start() + before for before, match in enumerate(re.finditer("\n", text))]

    def counting(mark: int) -> Callable[[int], int]:
        return lambda at: at - mark + bisect_left(shrunk, at - mark) - bisect_left(grown, at - mark)

    if shrunk or grown:
        yield counting(0)
    if had_bom:
        yield lambda offset: offset - 1
    if had_bom and (shrunk or grown):
        yield counting(1)


def likely_cause(text: str, start: int, stated: str) -> str:
    """Why a span's stated text is not at its offset, as the end of a message, if it is nearby.

    >>> likely_cause("κB binds p65", 10, "p65")
    '; that text starts at 9, so the offsets seem to count bytes of UTF-8, not characters'
    """
    before = text.rfind(stated, max(start - _NEARBY, 0), max(start + len(stated), 0))
    after = text.find(stated, max(start, 0), max(start + _NEARBY + len(stated), 0))
    found = min((at for at in (before, after) if at >= 0), key=lambda at: abs(at - start), default=start)
    if found == start or not stated.strip():
        return ""
    for encoding, width, unit in (("utf-8", 1, "bytes of UTF-8"), ("utf-16-le", 2, "units of UTF-16")):
        if 0 <= before < start and len(text[:before].encode(encoding, "replace")) == start * width:
            return f"; that text starts at {before}, so the offsets seem to count {unit}, not characters"
    return f"; that text starts at {found}, so the text may have been edited, or need another --encoding"


def excerpt(text: str) -> str:
    """Text quoted for a message, cut if it is long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def _squeeze(text: str) -> str:
    return _SPACES.sub(" ", text).rstrip()
