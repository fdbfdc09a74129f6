"""The figures that fastem is held to, each beside its floor and its target."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from benchmarks.speed import commands, extraction, formats, scaling, workers
from benchmarks.speed.chart import AGAINST_FLOOR
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Figure, Table, cost, rate


def worst(name: str, values: Mapping[str, float], unit: str, prefix: str = "") -> Figure:
    which = max((key for key in values if key.startswith(prefix)), key=values.__getitem__)
    return cost(name, values[which], unit, which)


def measure(bench: Bench) -> Iterator[Table]:
    pubmed, given = extraction.from_pubmed(bench)[0], extraction.from_given(bench)[0]
    loops = extraction.loops(bench)
    pairs = {
        name: rate(f"Two workers, {name}", one / two, "times one")
        for name, (one, two) in workers.wall_times(bench).items()
    }
    shares = {name: timing.share for name, timing in formats.timings(bench).items()}
    held: list[tuple[Figure, float, float]] = [
        (pubmed, 8, 20),
        (given, 6, 12),
        (rate("A loop of calls, raw text", loops[extraction.RAW], "of pipe's speed"), 0.7, 0.9),
        (rate("A loop of calls, given entities", loops[extraction.GIVEN], "of pipe's speed"), 0.7, 0.9),
        (worst("The slowest reader", shares, formats.SHARE, "read"), 1, 1 / 3),
        (worst("The slowest writer", shares, formats.SHARE, "write"), 1, 1 / 3),
        (pairs[workers.RAW], 1.7, 1.9),
        (pairs[workers.GIVEN], 1.7, 1.9),
        (pairs[workers.TRAINING], 1.4, 1.8),
        (worst("Ten times the input, at worst", scaling.ratios(bench), scaling.UNIT), 12, 10.5),
        (cost("fastem extract, one abstract", commands.one_abstract(bench).wall, "wall s"), 0.5, 0.25),
    ]
    figures = [replace(figure, floor=floor, target=target) for figure, floor, target in held]
    yield Table("Floors and targets, with the bundled model", figures, AGAINST_FLOOR)
