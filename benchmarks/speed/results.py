"""Figures, their tables, and the JSON file in which sections accumulate."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import click


@dataclass(frozen=True)
class Figure:
    """One measurement. Its name and unit identify it from run to run, so what varies goes in the note."""

    name: str
    value: float
    unit: str
    better: Literal["lower", "higher"] | None = None
    note: str = ""
    floor: float | None = None
    target: float | None = None

    def gain(self, other: float) -> float | None:
        """How many times better it is than another value."""
        if self.better is None or min(self.value, other) <= 0:
            return None
        return self.value / other if self.better == "higher" else other / self.value

    @property
    def verdict(self) -> str:
        for name, level in (("target", self.target), ("floor", self.floor)):
            if level is not None and (self.gain(level) or 0) >= 1:
                return f"meets the {name}"
        return "" if self.floor is None else "MISSES the floor"


def cost(name: str, value: float, unit: str, note: str = "") -> Figure:
    return Figure(name, value, unit, "lower", note)


def rate(name: str, value: float, unit: str, note: str = "") -> Figure:
    return Figure(name, value, unit, "higher", note)


def number(value: float | None) -> str:
    """To three significant digits, or whole.

    >>> [number(value) for value in (0.012345, 7.0, 1234.5, None)]
    ['0.0123', '7', '1,234', '']
    """
    return "" if value is None else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


@dataclass
class Table:
    title: str
    figures: list[Figure]
    charted: str = ""
    """The unit of the figures that the chart shows."""

    def rows(self) -> list[list[str]]:
        """A line for each figure, or where names repeat, a line for each name and a column for each unit."""
        names = dict.fromkeys(figure.name for figure in self.figures)
        if len(names) < len(self.figures):
            cells = {(figure.name, figure.unit): figure.value for figure in self.figures}
            units = dict.fromkeys(unit for _, unit in cells)
            return [["", *units], *([name, *(number(cells.get((name, u))) for u in units)] for name in names)]
        heading = ["", "Value", "Unit", "Floor", "Target", "", ""]
        lines = [
            [f.name, number(f.value), f.unit, number(f.floor), number(f.target), f.verdict, f.note]
            for f in self.figures
        ]
        used = [i for i, column in enumerate(zip(*lines, strict=True)) if any(column)]
        return [[line[i] for i in used] for line in [heading, *lines]]


@dataclass
class Section:
    """Each has its own circumstances, since those in one file can come from different runs."""

    tables: list[Table]
    settings: dict[str, Any]
    machine: dict[str, Any]
    versions: dict[str, str]
    date: str
    seconds: int


Results = dict[str, Section]


def load(path: Path) -> Results:
    def table(stored: dict[str, Any]) -> Table:
        return Table(stored["title"], [Figure(**figure) for figure in stored["figures"]], stored["charted"])

    try:
        return {
            name: Section(**stored | {"tables": list(map(table, stored["tables"]))})
            for name, stored in json.loads(path.read_bytes())["sections"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise click.ClickException(f"{path} does not hold results of the speed suite: {error!r}") from error


def add(path: Path, fresh: Results) -> Results:
    """Put sections in a file, in place of any with their names. Returns all that it then holds."""
    everything = (load(path) if path.exists() else {}) | fresh
    stored = {"sections": {name: asdict(section) for name, section in everything.items()}}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(stored, indent=1, allow_nan=False) + "\n", "utf-8")
    return everything
