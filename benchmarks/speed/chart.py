"""The results as bars, a panel for each table that asks for one."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from benchmarks.common import save_chart
from benchmarks.speed.comparison import by_key
from benchmarks.speed.results import Figure, Results, Table, number

AGAINST_FLOOR = "times better than the floor"
"""What to chart of a table whose figures have floors, and units that differ."""


def length(figure: Figure, value: float) -> float:
    """Where a value lies on a figure's axis."""
    return value if figure.floor is None else replace(figure, value=value).gain(figure.floor) or 0


def bars(table: Table) -> list[Figure]:
    return [f for f in table.figures if table.charted == (f.unit if f.floor is None else AGAINST_FLOOR)]


def draw(results: Results, earlier: Results, path: Path) -> None:
    import matplotlib.figure

    panels = [(name, table) for name, section in results.items() for table in section.tables if bars(table)]
    heights, before = [len(bars(table)) + 4 for _, table in panels], by_key(earlier)
    picture = matplotlib.figure.Figure((10, 0.5 + 0.22 * sum(heights)), layout="constrained")
    grid = picture.add_gridspec(len(panels) or 1, height_ratios=heights or None)
    for place, (name, table) in enumerate(panels):
        axes, figures = picture.add_subplot(grid[place]), bars(table)
        labels = [f"{f.name}: {number(f.value)}" for f in figures]
        axes.barh(labels, [length(f, f.value) for f in figures], color="#8db6dc")
        olds = [before.get((name, table.title, f.name, f.unit)) for f in figures]
        for label, colour, marker, values in (
            ("Floor", "firebrick", "|", [f.floor for f in figures]),
            ("Target", "green", "|", [f.target for f in figures]),
            ("Earlier", "black", ".", [old.value if old else None for old in olds]),
        ):
            if marks := {i: length(figures[i], v) for i, v in enumerate(values) if v is not None}:
                axes.scatter(list(marks.values()), list(marks), 90, colour, marker=marker, label=label)
                axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        axes.set_title(table.title + (" (smoke run)" if results[name].settings["quick"] else ""), loc="left")
        axes.set(xlabel=table.charted, ylim=(len(figures) - 0.4, -0.6))
    save_chart(picture, path)
