"""Cutting a document into the passages that are shown apart: sentences, joined where an event spans them.

A document does not hold its sentences, and one that was read from a file never had any. These cuts only
decide where a picture or a listing starts a new line.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from fastem.document import Document, Entity, Event, Trigger

_GAP = re.compile(r"""[.!?)\]"'”’]\s+|\n\s*""")
"""The end of some white space at which a sentence may end."""
_STOP = re.compile(r"""[.!?][)\]"'”’]*$""")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|al|ca|cf|e\.g|i\.e|[Ff]igs?|[Rr]efs?|[Nn]o|sp|vs)\.$")
_NEAR = 8
"""Characters: how far to look on each side of a space."""
_WRAPS = range(30, 201)
"""Characters: the widths at which people wrap text."""


@dataclass(slots=True)
class Passage:
    """A stretch of a document, with the annotations that lie in it."""

    start: int
    text: str
    entities: list[Entity] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)


def span_of(item: Entity | Event) -> Entity | Trigger:
    return item.trigger if isinstance(item, Event) else item


def extent_of(event: Event) -> tuple[int, int]:
    """From the start of the first to the end of the last of an event's trigger and arguments."""
    start, end = event.trigger.start, max(event.trigger.end, event.trigger.start + 1)
    for argument in event.arguments:
        span = span_of(argument.target)
        start, end = min(start, span.start), max(end, span.end, span.start + 1)
    return start, end


def passages(document: Document, starts: Sequence[int] | None = None) -> list[Passage]:
    """The passages in order, which together hold the whole text."""
    starts = starts or passage_starts(document)
    ends = [*starts[1:], None]
    found = [Passage(start, document.text[start:end]) for start, end in zip(starts, ends, strict=True)]
    for entity in document.entities:
        found[bisect_right(starts, entity.start) - 1].entities.append(entity)
    for event in document.events:
        found[bisect_right(starts, event.trigger.start) - 1].events.append(event)
    return found


def passage_starts(*versions: Document) -> list[int]:
    """Where passages start in a text, so that no annotation in any version of it is cut."""
    extents = sorted((extent for version in versions for extent in _extents(version)), reverse=True)
    starts, reach = [0], 0
    for start in _sentence_starts(versions[0].text):
        while extents and extents[-1][0] < start:
            reach = max(reach, extents.pop()[1])
        if reach <= start:
            starts.append(start)
    return starts


def _extents(document: Document) -> Iterator[tuple[int, int]]:
    yield from ((entity.start, entity.end) for entity in document.entities)
    yield from map(extent_of, document.events)


def _sentence_starts(text: str) -> Iterator[int]:
    end = 0
    for gap in _GAP.finditer(text):
        start, end = end + len(text[end : gap.end()].rstrip()), gap.end()
        if start == 0 or end == len(text):
            continue
        before, breaks = max(start - _NEAR, 0), text.count("\n", start, end)
        if breaks > 1 or _STOP.search(text, before, start) or (breaks and not _is_wrapped(text, start, end)):
            word = text[end : end + _NEAR].split()[0]
            # "p53" and "c-Jun" can open a sentence, but "coli" cannot.
            opens = not (word.islower() and word.rstrip(".,;:)").isalpha())
            if breaks > 1 or (opens and not _ABBREVIATION.search(text, before, start)):
                yield end


def _is_wrapped(text: str, start: int, end: int) -> bool:
    """Whether a line break is there only because the line was full, beside its neighbours."""
    *_, above, line = f"\n{text[max(start - 2 * _WRAPS.stop, 0) : start]}".split("\n")
    below = text[end : end + _WRAPS.stop].partition("\n")[0]
    width = max(map(len, (above, line, below)))
    return width in _WRAPS and len(line) + 1 + len(below.split()[0]) >= 0.9 * width
