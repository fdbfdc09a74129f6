"""A passage as HTML that needs no script: labels over the text, and arcs over the labels."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from html import escape
from importlib.resources import files
from itertools import pairwise

from fastem.document import Entity, Event
from fastem.render.expressions import expression
from fastem.render.layout import Arc, Cell, Label, lay_out
from fastem.render.passages import Passage

LABEL_HEIGHT = 19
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
_SPECIAL = re.compile(r"""[&<>"'\0]""")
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
        if (
            cell is layout.cells[-1]
            or passage.text[cell.start - passage.start : cell.end - passage.start][-1:].isspace()
            or len(word) > 16
        ):
            yield word[0] if len(word) == 1 else f'<span class="fe-word">{"".join(word)}</span>'
            word = []
    if layout.undrawn:
        yield f'<div class="fe-warning">Arguments that could not be drawn here: {layout.undrawn}</div>'
    yield "</div>"


@lru_cache(maxsize=1024)
def hue(name: str) -> int:
    return _HUES.get(name) or zlib.crc32(name.encode(errors="replace")) % 360


def _text(text: str) -> str:
    return escape(text.replace("\0", "\ufffd")) if _SPECIAL.search(text) else text


_name = lru_cache(maxsize=1024)(_text)
"""The same, for the few strings that recur."""


class _Painter:
    """Places in a cell count from its middle."""

    def __init__(self, passage: Passage, flags: Mapping[int, str]) -> None:
        self._passage, self._flags, text = passage, flags, passage.text
        self._plain = text.isprintable() and "  " not in text and not _SPECIAL.search(text)
        self._classes = {
            id(event): f" fe-{n % GROUPS}"
            + "".join([f" fe-{name.lower()}" for name in _STYLED_MODIFIERS if name in event.modifiers])
            for n, event in enumerate(passage.events)
        }
        self._crossings: dict[Arc, str] = {}

    def _slice(self, start: int, end: int) -> str:
        """Some of the text as HTML, with no line break, which would part a word from its labels."""
        text = self._passage.text[start - self._passage.start : end - self._passage.start]
        return text if self._plain else _text(_SPACES.sub(" ", text))

    def cell(self, cell: Cell, number: int) -> str:
        text = self._marked(cell) if cell.marked else self._slice(cell.start, cell.end)
        if not cell.labels and not cell.arcs:
            return text
        height, over = 0, ""
        for arc in cell.arcs:
            height = max(height, arc.height + 7)
            over += (not cell.labels and self._crossings.get(arc)) or self._arc(arc, number)
        for label in cell.labels:
            over += self._label(label)
        size = f"height:{LABEL_HEIGHT + height}px{f';min-width:{cell.width}px' if cell.width else ''}"
        kind = "fe-cell fe-span" if cell.marked else "fe-cell"
        return f'<span class="{kind}"><span class="fe-over" style="{size}">{over}</span>{text}</span>'

    def _marked(self, cell: Cell) -> str:
        """The text, each part in the colour of the span that starts last among those that cover it."""
        if len(cell.marked) == 1 and cell.start < cell.end:
            return self._mark(*cell.marked[0])
        waiting, parts = cell.marked[::-1], []
        begun: list[tuple[int, int, Entity | Event]] = []
        for start, end in pairwise(sorted({edge for span in waiting for edge in span[:2]})):
            while waiting and waiting[-1][0] <= start:
                begun.append(waiting.pop())
            while begun[-1][1] < end:
                begun.pop()
            parts.append(self._mark(start, end, begun[-1][2]))
        return "".join(parts)

    def _mark(self, start: int, end: int, item: Entity | Event) -> str:
        return f'<mark style="--h:{hue(item.type)}">{self._slice(start, end)}</mark>'

    def _label(self, label: Label) -> str:
        item, flag = label.item, self._flags.get(id(label.item))
        title = f"{item.id} {item.type}\n{expression(item)}"
        if item.score is not None:
            title += f"\nscore {item.score:.2f}"
        classes = self._classes.get(id(item), " fe-entity")
        if flag:
            title, classes = f"{flag}\n{title}", f"{classes} fe-flagged"
        return (
            f'<b class="fe-label{classes}" data-id="{_name(item.id)}" title="{_text(title)}" style="--h:'
            f'{hue(item.type)};left:calc(50% + {label.left}px);width:{label.width}px">{_name(label.text)}</b>'
        )

    def _arc(self, arc: Arc, cell: int) -> str:
        """The piece of an arc that lies over one cell."""
        ends = (arc.source.cell, arc.start), (arc.target.cell, arc.end)
        (first, left), (last, right) = ends if arc.rightwards else ends[::-1]
        classes, colour = self._classes[id(arc.source.item)], f"--h:{hue(arc.source.item.type)}"
        height = arc.height
        shape, style = "fe-arc", f"{colour};height:{height}px"
        if cell == first:
            shape, style = f"{shape} fe-left", f"{style};left:calc(50% + {left - 1}px)"
        if cell == last:
            shape, style = f"{shape} fe-right", f"{style};right:calc(50% + {-right - 1}px)"
        piece = f'<i class="{shape}{classes}" style="{style}"></i>'
        if first < cell < last:
            self._crossings[arc] = piece
        if cell != arc.target.cell:
            return piece
        edge, width = arc.role_box
        box = f"left:calc(50% + {edge}px);width:{width}px;bottom:{LABEL_HEIGHT + height - 7}px"
        return (
            f'{piece}<i class="fe-arrow{classes}" style="{colour};left:calc(50% + {arc.end - 4}px)"></i>'
            f'<i class="fe-role{classes}" style="{colour};{box}">{_name(arc.role)}</i>'
        )
