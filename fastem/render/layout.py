"""Where a passage's labels and arcs go, at any width of page.

A passage is a row of cells, each a word or an annotated span, that the browser wraps as it does words. An arc
keeps to one level, and every cell draws its own piece of it, so one that leaves a line resumes on the next.
A cell is wide enough for all its labels, so those of two cells cannot meet. Lengths are in CSS pixels, and
horizontal ones count from the middle of the cell.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from math import ceil
from operator import itemgetter

from fastem.document import Entity, Event
from fastem.render.passages import Passage, extent_of, span_of

MAX_LEVELS = 40
"""Arcs that would lie higher are counted instead of drawn."""
LABEL_FONT, ROLE_FONT = 11, 10
LONGEST_NAME = 32
"""Characters. The whole of a longer name shows on hover."""
PORT_GAP, LABEL_GAP, LEVEL_GAP, CORNER = 8, 2, 14, 5

Fragments = tuple[tuple[int, int], ...]

_WORD = re.compile(r"\S+\s*|\s+")
_EMS = dict.fromkeys(" fijlrtI-.,", 0.36) | dict.fromkeys("mwMW", 0.95)


@dataclass(slots=True, eq=False)
class Label:
    """The box over the text that stands for one entity or event."""

    item: Entity | Event
    text: str
    cell: int
    place: int
    """Among all the passage's labels, from the left."""
    left: int = 0
    width: int = 0
    arcs: list[Arc] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Arc:
    """An argument, from its event's label to its target's."""

    source: Label
    target: Label
    role: str
    height: int = 0
    start: int = 0
    """Where it leaves the source."""
    end: int = 0
    """Where it meets the target."""

    rightwards: bool = field(init=False)

    def __post_init__(self) -> None:
        self.rightwards = self.source.place <= self.target.place

    @property
    def role_box(self) -> tuple[int, int]:
        """The left edge and the width of the role's label, which sits just before the arrow turns down."""
        width = text_width(self.role, ROLE_FONT) + 4
        return (self.end - CORNER - width if self.rightwards else self.end + CORNER), width


@dataclass(slots=True)
class Cell:
    """A piece of text that is kept on one line. Its offsets are the document's."""

    start: int
    end: int
    marked: list[tuple[int, int, Entity | Event]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)
    """Those that start, end or pass here."""
    width: int = 0
    """The least that holds its labels."""


@dataclass(slots=True)
class Layout:
    cells: list[Cell]
    undrawn: int
    """How many arguments have no arc."""


def lay_out(passage: Passage) -> Layout:
    items: list[Entity | Event] = [*passage.entities, *passage.events]
    parts = [span.fragments or ((span.start, span.end),) for span in map(span_of, items)]
    cells = _cells(passage, items, parts)
    labels = _labels(items, parts, cells)
    arguments = [(event, argument) for event in passage.events for argument in event.arguments]
    arcs = [
        Arc(labels[id(event)], labels[id(argument.target)], _name(argument.role))
        for event, argument in arguments
        if id(argument.target) in labels
    ]
    drawn = _assign_levels(arcs, cells)
    for arc in drawn:
        arc.source.arcs.append(arc)
        if arc.target is not arc.source:
            arc.target.arcs.append(arc)
        first, last = sorted((arc.source.cell, arc.target.cell))
        for cell in cells[first : last + 1]:
            cell.arcs.append(arc)
    for cell in cells:
        if cell.labels:
            _place(cell)
    return Layout(cells, len(arguments) - len(drawn))


@lru_cache(maxsize=1024)
def text_width(text: str, size: int) -> int:
    """Enough for the text in the usual sans-serif fonts."""
    ems = (_EMS.get(c) or (1.05 if c > "\u052f" else 0.74 if c.isupper() else 0.58) for c in text)
    return ceil(size * sum(ems))


@lru_cache(maxsize=1024)
def _name(name: str) -> str:
    name = name.replace("_", " ")
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _cells(passage: Passage, items: list[Entity | Event], parts: list[Fragments]) -> list[Cell]:
    """A cell for each run of overlapping spans, and one for each word between them that an arc may cross."""
    marked = [(start, end, item) for item, own in zip(items, parts, strict=True) for start, end in own]
    marked.sort(key=itemgetter(0, 1))
    cells: list[Cell] = []
    done, offset = passage.start, passage.start
    reaches = sorted(map(extent_of, passage.events))
    firsts, lasts = [first for first, _ in reaches], [0, *accumulate([last for _, last in reaches], max)]

    def words(end: int) -> list[Cell]:
        sizes = list(map(len, _WORD.findall(passage.text, done - offset, end - offset)))
        if len(sizes) > 3 and lasts[bisect_right(firsts, done)] <= done:
            sizes[1:-1] = [sum(sizes[1:-1])]
        return list(starmap(Cell, pairwise(accumulate(sizes, initial=done))))

    for start, end, item in marked:
        if not cells or (start >= done and start > cells[-1].start):
            cells += [*words(start), Cell(start, end)]
        cells[-1].marked.append((start, end, item))
        done = cells[-1].end = max(cells[-1].end, end)
    return cells + words(offset + len(passage.text))


def _labels(items: list[Entity | Event], parts: list[Fragments], cells: list[Cell]) -> dict[int, Label]:
    """Each annotation's label, by its identity. Further events of one type on one trigger get a number."""
    placed = [(min(own), isinstance(i, Event), i.type, own, i) for i, own in zip(items, parts, strict=True)]
    starts = [cell.start for cell in cells]
    labels: dict[int, Label] = {}
    previous, number = None, 1
    for place, (first, is_event, name, own, item) in enumerate(sorted(placed, key=itemgetter(0, 1, 2))):
        key = (own, name) if is_event else None
        previous, number = key, number + 1 if key and key == previous else 1
        cell = bisect_right(starts, first[0]) - 1
        label = labels[id(item)] = Label(item, _name(item.type) if number == 1 else str(number), cell, place)
        cells[cell].labels.append(label)
    return labels


def _assign_levels(arcs: list[Arc], cells: list[Cell]) -> list[Arc]:
    """Put each arc above the shorter ones that it overlaps, and return those that fit."""

    def gaps(arc: Arc) -> int:
        """A bit for each gap between labels that the arc needs. Within one cell, its role needs them all."""
        first, last = sorted((arc.source.place, arc.target.place))
        if arc.source.cell == arc.target.cell:
            labels = cells[arc.source.cell].labels
            first, last = labels[0].place - 1, labels[-1].place + 1
        return ((1 << (last - first)) - 1) << (first + 1)

    taken = [0] * min(len(arcs), MAX_LEVELS)
    drawn = []
    for arc in sorted(arcs, key=lambda arc: abs(arc.source.place - arc.target.place)):
        needed = gaps(arc)
        above = next((level + 1 for level in reversed(range(len(taken))) if taken[level] & needed), 0)
        if above < MAX_LEVELS:
            arc.height = LEVEL_GAP * (above + 1)
            taken[above] |= needed
            drawn.append(arc)
    return drawn


def _place(cell: Cell) -> None:
    """Set the labels side by side, fix the ends of their arcs, and widen the cell to hold it all."""
    if len(cell.labels) == 1 and not (label := cell.labels[0]).arcs:  # most entities
        label.width = text_width(label.text, LABEL_FONT) + 10
        label.left, cell.width = -(label.width // 2), (label.width + LABEL_GAP) // 2 * 2 + 2
        return
    ports = [_ports(label) for label in cell.labels]
    edges = [0]
    for label, ends in zip(cell.labels, ports, strict=True):
        label.width = max(text_width(label.text, LABEL_FONT) + 10, PORT_GAP * len(ends) + 8)
        edges.append(edges[-1] + label.width + LABEL_GAP)
    reach = edges[-1] // 2
    for label, ends, (left, _) in zip(cell.labels, ports, pairwise(edges), strict=True):
        label.left = left - (edges[-1] - LABEL_GAP) // 2
        spread = PORT_GAP * (len(ends) - 1)
        # Moving the arrows aside lets their roles lie over the label, so the words stay close.
        sides = {arc.rightwards for arc, arrives in ends if arrives}
        slack = (label.width - spread) // 2
        lean = max(min(slack - 8, 18), 0) * ((True in sides) - (False in sides))
        for number, (arc, arrives) in enumerate(ends):
            x = label.left + slack + lean + PORT_GAP * number
            if arrives:
                arc.end = x
                edge, width = arc.role_box
                reach = max(reach, 2 - edge, edge + width + 2)
            else:
                arc.start = x
    cell.width = 2 * reach + 2


def _ports(label: Label) -> list[tuple[Arc, bool]]:
    """The arcs at a label, and whether each arrives, from left to right in an order that crosses none."""
    if not label.arcs:
        return []
    ends = [(arc, False) for arc in label.arcs if arc.source is label]
    ends += [(arc, True) for arc in label.arcs if arc.target is label]

    def order(end: tuple[Arc, bool]) -> tuple[int, int]:
        arc, arrives = end
        if arc.source is arc.target:
            return 1, arrives
        return (0, arc.height) if arc.rightwards == arrives else (2, -arc.height)

    return sorted(ends, key=order)
