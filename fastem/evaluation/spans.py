"""Exact and approximate span matching."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from fastem.document import Document, Entity, Event

Span = tuple[str, int, int, tuple[tuple[int, int], ...]]
"""A type, a start, an end and any fragments."""

PUNCTUATION = ".!?,\"'"


class Extension(NamedTuple):
    """How a gold span grows by about a word on each side for approximate matching."""

    stops_at: Callable[[str], bool]
    first_step_is_free: bool
    """Whether the first character is taken even when another annotation covers it."""


def entity_span(entity: Entity) -> Span:
    return entity.type, entity.start, entity.end, entity.fragments


def trigger_span(event: Event) -> Span:
    trigger = event.trigger
    return event.type, trigger.start, trigger.end, trigger.fragments


def equivalence_heads(document: Document) -> dict[str, str]:
    """The id that stands for each member of an equivalence. Groups that share a member are one group.

    >>> equivalence_heads(Document("d", "", equivalences=[["T3", "T2"], ["T2", "T1"]]))
    {'T3': 'T3', 'T2': 'T3', 'T1': 'T3'}
    """
    heads: dict[str, str] = {}

    def head(name: str) -> str:
        while (above := heads.setdefault(name, name)) != name:
            heads[name] = heads[above]
            name = above
        return name

    for group in document.equivalences:
        for name in group:
            heads[head(name)] = head(group[0])
    return {name: head(name) for name in heads}


class SpanIndex:
    """Finds the gold spans that a predicted span matches: exactly, or within their ``extension``."""

    def __init__(
        self, text: str, wanted: set[Span], annotated: Iterable[Span], extension: Extension | None
    ) -> None:
        self._wanted = wanted
        self._found: dict[Span, list[Span]] = {}
        self._by_type: dict[str, tuple[list[tuple[int, int, Span]], list[int], list[int]]] | None = None
        if extension is None:
            return
        covered = bytearray(len(text))
        for _, first, last, fragments in annotated:
            for start, end in fragments or ((first, last),):
                covered[start:end] = b"\1" * (end - start)
        extended: dict[str, list[tuple[int, int, Span]]] = {}
        for span in wanted:
            extended.setdefault(span[0], []).append((*_extend(text, covered, span, extension), span))
        self._by_type = {}
        for label, rows in extended.items():
            rows.sort()
            self._by_type[label] = rows, [row[0] for row in rows], list(accumulate([r[1] for r in rows], max))

    def matches(self, span: Span) -> list[Span]:
        if self._by_type is None:
            return [span] if span in self._wanted else []
        found = self._found.get(span)
        if found is None:
            found = self._found[span] = []
            label, start, end, _ = span
            # The furthest end so far tells when no earlier span can reach this one.
            rows, starts, reach = self._by_type.get(label, ((), (), ()))
            index = bisect_right(starts, start) - 1
            while index >= 0 and reach[index] >= end:
                if rows[index][1] >= end:
                    found.append(rows[index][2])
                index -= 1
        return found


def _extend(text: str, covered: bytearray, span: Span, extension: Extension) -> tuple[int, int]:
    stops_at, free = extension
    start, end, size = span[1], span[2], len(text)
    if 0 < start <= size and (free or not covered[start - 1]):
        start -= 1
        while start > 0 and not covered[start - 1] and not stops_at(text[start - 1]):
            start -= 1
    if end < size and (free or not covered[end]):
        end += 1
        while end < size and not covered[end] and not stops_at(text[end]):
            end += 1
    return start, end
