"""A passage as HTML that needs no script: labels over the text, and arcs over the labels."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from importlib.resources import files
from itertools import pairwise

from fastem.document import Entity, Event
from fastem.render.expressions import expression
from fastem.render.layout import Arc, Cell, Label, lay_out
from fastem.render.passages import Passage

LABEL_HEIGHT, FIRST_LEVEL, LEVEL_GAP = 19, 14, 14
GROUPS = 48
"""Classes that tie an event's label to its arcs, for hovering. A passage with more events reuses them."""

_HUES = {
    "Protein": 210,
    "Entity": 175,
    "Positive_regulation": 135,
    "Negative_regulation": 2,
    "Regulation": 42,
    "Gene_expression": 268,
    "Transcription": 300,
    "Binding": 188,
    "Phosphorylation": 26,
    "Localization": 328,
}
"""The commonest types, kept apart by hand. Any other takes its hue from its name."""
_SPACES = re.compile(r"\s+")
_STYLED_MODIFIERS = ("Negation", "Speculation")


@cache
def stylesheet() -> str:
    lit = ",".join(f".fe-passage:has(.fe-label.fe-{n}:hover) .fe-{n}" for n in range(GROUPS))
    return files(__package__).joinpath("picture.css").read_text("utf-8") + f"{lit}{{--lit:1}}\n"


def picture(passage: Passage, flags: Mapping[int, str] | None = None) -> Iterator[str]:
    """The HTML, in pieces. ``flags`` holds a word for the annotations to ring, by their identities."""
    if not passage.entities and not passage.events:
        yield f'<div class="fe-passage">{_text(passage.text)}</div>'
        return
    layout, painter = lay_out(passage), _Painter(passage, flags or {})
    yield '<div class="fe-passage">'
    word: list[str] = []
    for number, cell in enumerate(layout.cells):
        word.append(painter.cell(cell, number))
        # Cells with no space between them wrap together, so that no line starts with a comma.
        if cell is layout.cells[-1] or painter.slice(cell.start, cell.end)[-1:].isspace() or len(word) > 16:
            yield word[0] if len(word) == 1 else f'<span class="fe-word">{"".join(word)}</span>'
            word = []
    if layout.undrawn:
        yield f'<div class="fe-warning">Arguments that could not be drawn here: {layout.undrawn}</div>'
    yield "</div>"


def hue(name: str) -> int:
    return _HUES.get(name) or zlib.crc32(name.encode(errors="replace")) % 360


def _text(text: str) -> str:
    return escape(text.replace("\0", "\ufffd"))


def _x(pixels: int) -> str:
    """A place in a cell, counted from its middle."""
    return f"calc(50% + {pixels}px)"


def _height(arc: Arc) -> int:
    return FIRST_LEVEL + LEVEL_GAP * arc.level


class _Painter:
    def __init__(self, passage: Passage, flags: Mapping[int, str]) -> None:
        self._passage, self._flags = passage, flags
        self._groups = {id(event): f" fe-{n % GROUPS}" for n, event in enumerate(passage.events)}

    def slice(self, start: int, end: int) -> str:
        """Some of the text, with no line break, which would part a word from its labels."""
        return _SPACES.sub(" ", self._passage.text[start - self._passage.start : end - self._passage.start])

    def cell(self, cell: Cell, number: int) -> str:
        text = self._marked(cell) if cell.marked else _text(self.slice(cell.start, cell.end))
        if not cell.labels and not cell.arcs:
            return text
        height = LABEL_HEIGHT + max((_height(arc) + 7 for arc in cell.arcs), default=0)
        size = f"height:{height}px" + (f";min-width:{cell.width}px" if cell.width else "")
        over = "".join([*(self._arc(arc, number) for arc in cell.arcs), *map(self._label, cell.labels)])
        kind = "fe-cell fe-span" if cell.marked else "fe-cell"
        return f'<span class="{kind}"><span class="fe-over" style="{size}">{over}</span>{text}</span>'

    def _marked(self, cell: Cell) -> str:
        """The text, each part in the colour of the span that starts last among those that cover it."""
        waiting, parts = cell.marked[::-1], []
        begun: list[tuple[int, int, Entity | Event]] = []
        for start, end in pairwise(sorted({edge for span in cell.marked for edge in span[:2]})):
            while waiting and waiting[-1][0] <= start:
                begun.append(waiting.pop())
            while begun[-1][1] < end:
                begun.pop()
            parts.append(f'<mark style="--h:{hue(begun[-1][2].type)}">{_text(self.slice(start, end))}</mark>')
        return "".join(parts)

    def _classes(self, item: Entity | Event) -> str:
        if isinstance(item, Entity):
            return " fe-entity"
        modifiers = (f" fe-{name.lower()}" for name in _STYLED_MODIFIERS if name in item.modifiers)
        return self._groups[id(item)] + "".join(modifiers)

    def _label(self, label: Label) -> str:
        item, flag = label.item, self._flags.get(id(label.item))
        lines = [f"{item.id} {item.type}", expression(item)]
        if item.score is not None:
            lines.append(f"score {item.score:.2f}")
        title = _text("\n".join([flag, *lines] if flag else lines))
        return (
            f'<b class="fe-label{self._classes(item)}{" fe-flagged" if flag else ""}" '
            f'data-id="{_text(item.id)}" title="{title}" '
            f'style="--h:{hue(item.type)};left:{_x(label.left)};width:{label.width}px">{_text(label.text)}</b>'
        )

    def _arc(self, arc: Arc, cell: int) -> str:
        """The piece of an arc that lies over one cell."""
        ends = [(arc.source.cell, arc.start), (arc.target.cell, arc.end)]
        (first, left), (last, right) = ends if arc.rightwards else ends[::-1]
        classes, colour = self._classes(arc.source.item), f"--h:{hue(arc.source.item.type)}"
        shape, style = "fe-arc", f"{colour};height:{_height(arc)}px"
        if cell == first:
            shape, style = f"{shape} fe-left", f"{style};left:{_x(left - 1)}"
        if cell == last:
            shape, style = f"{shape} fe-right", f"{style};right:{_x(-right - 1)}"
        piece = f'<i class="{shape}{classes}" style="{style}"></i>'
        if cell != arc.target.cell:
            return piece
        edge, width = arc.role_box
        box = f"left:{_x(edge)};width:{width}px;bottom:{LABEL_HEIGHT + _height(arc) - 7}px"
        return (
            f'{piece}<i class="fe-arrow{classes}" style="{colour};left:{_x(arc.end - 4)}"></i>'
            f'<i class="fe-role{classes}" style="{colour};{box}">{_text(arc.role)}</i>'
        )
