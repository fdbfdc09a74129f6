"""IOBES tags, and the tags that annotated documents allow.

A tag is 0 outside entities, and otherwise four times its type's number, counted from 1, plus its position.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fastem._kernels.mentions import list_entities
from fastem.arrays import Bytes, Ints, Mask, ints
from fastem.document import ALTERNATIVES, Document
from fastem.entities.units import Units, runs

BEGIN, INSIDE, END, SINGLE = range(4)
UNLIKELY = 2
"""In a set of tags, in place of 1: a tag that is allowed, but counts for less."""


def spans(tags: Ints) -> tuple[Ints, Ints]:
    """The first unit of each entity in well-formed tags, and the one after its last."""
    return list_entities(ints(tags))


def span_tags(number: int, size: int) -> list[int]:
    """The tags of one entity, given its type's number.

    >>> span_tags(1, 3), span_tags(2, 1)
    ([4, 5, 6], [11])
    """
    positions = [SINGLE] if size == 1 else [BEGIN, *[INSIDE] * (size - 2), END]
    return [4 * number + position for position in positions]


class Gold:
    """Each unit's tag, and the set of tags that count as right for it.

    Of entities that overlap, the longest is kept. One that crosses sentences is cut at the first one's end.
    ``types`` are those to learn, by default all.
    """

    def __init__(self, documents: Sequence[Document], units: Units, types: Sequence[str] = ()) -> None:
        self.types = sorted(types or {e.type for d in documents for e in d.entities if e.given})
        self.lanes = 4 * (len(self.types) + 1)
        self.tags = np.zeros(len(units), np.int32)
        self._units = units
        numbers = {name: number for number, name in enumerate(self.types, 1)}
        placed = list(zip(units.batch.documents.tolist(), documents, strict=False))
        given: list[tuple[int, int, int]] = []
        self._others: dict[tuple[str, bool], list[tuple[int, int]]] = {}
        for at, e in ((at, entity) for at, document in placed for entity in document.entities):
            if e.given and e.type in numbers:
                given.append((at + e.start, at + e.end, numbers[e.type]))
            else:
                self._others.setdefault((e.type, e.given), []).append((at + e.start, at + e.end))
        given.sort(key=lambda span: (span[0] - span[1], span))
        for (first, end), (*_, number) in zip(self._locate(given), given, strict=True):
            if not self.tags[first:end].any() and first < end:
                self.tags[first:end] = span_tags(number, end - first)
        self.sets: Bytes = np.eye(self.lanes, dtype=np.uint8)
        """A row for each set of tags. The first rows hold one tag each."""
        self.allowed = self.tags.copy()
        """Each unit's row of ``sets``."""
        self._allow([(at + a, at + b) for at, d in placed for a, b in d.metadata.get(ALTERNATIVES, ())])

    def foreign(self) -> dict[tuple[str, bool], Ints]:
        """The units of the spans that are not learned, by their type and whether they are given."""
        located = {key: ints(self._locate(offsets)).T for key, offsets in self._others.items()}
        return {key: runs(firsts, np.maximum(firsts, ends)) for key, (firsts, ends) in located.items()}

    def widen(self, doubtful: Mask, unlikely: Mask | None = None) -> None:
        """Allow each unit its doubtful types: any of their tags, or within an entity the same position."""
        units = np.flatnonzero(doubtful.any(axis=1))
        unlikely = np.zeros_like(doubtful) if unlikely is None else unlikely
        cases = np.packbits(np.hstack([doubtful[units], unlikely[units]]), 1)
        positions = np.where(self.tags[units], self.tags[units] & 3, 4).astype(np.uint8)
        cases = np.column_stack([self.allowed[units, None].view(np.uint8), cases, positions])
        _, shown, rows = np.unique(cases.view(f"V{cases.shape[1]}").ravel(), True, True)
        tags = self.tags[units[shown], None, None]
        extra = doubtful[units[shown], :, None] & ((tags == 0) | (tags & 3 == np.arange(4)))
        wider = self.sets[self.allowed[units[shown]]]
        extra = (extra * np.where(unlikely[units[shown], :, None], UNLIKELY, 1)).reshape(
            len(shown), self.lanes - 4
        )
        wider[:, 4:] = np.where(wider[:, 4:], 1, extra)
        self.allowed = self.allowed.copy()
        self.allowed[units] = len(self.sets) + rows
        self.sets = np.vstack([self.sets, wider])

    def _locate(self, offsets: Sequence[tuple[int, ...]]) -> list[tuple[int, int]]:
        """The first unit that each span touches, and the one after its last."""
        units = self._units
        firsts = units.ends.searchsorted(ints([span[0] for span in offsets]), "right")
        limits = units.sentences.take(units.sentences.searchsorted(firsts, "right"), mode="clip")
        ends = np.minimum(units.starts.searchsorted(ints([span[1] for span in offsets])), limits)
        return list(zip(firsts.tolist(), ends.tolist(), strict=True))

    def _allow(self, alternatives: Sequence[tuple[int, int]]) -> None:
        """Accept other boundaries for an entity, so long as all its variants have a unit in common."""
        firsts, ends = spans(self.tags)
        cores: dict[int, tuple[int, int]] = {}
        extra: dict[int, set[int]] = {}
        for first, end in sorted(self._locate(alternatives), key=lambda span: (span[0] - span[1], span)):
            entity = int(ends.searchsorted(first, "right"))
            if firsts.searchsorted(end) != entity + 1:
                continue
            own = int(firsts[entity]), int(ends[entity])
            low, high = cores.get(entity, own)
            if max(low, first) >= min(high, end):
                continue
            cores[entity] = max(low, first), min(high, end)
            tags = dict(enumerate(span_tags(int(self.tags[own[0]]) // 4, end - first), first))
            for unit in range(min(first, own[0]), max(end, own[1])):
                extra.setdefault(unit, {int(self.tags[unit])}).add(tags.get(unit, 0))
        rows: dict[frozenset[int], int] = {}
        for unit, members in extra.items():
            self.allowed[unit] = self.lanes + rows.setdefault(frozenset(members), len(rows))
        self.sets = np.vstack([self.sets, *(self.sets[list(members)].max(axis=0) for members in rows)])
