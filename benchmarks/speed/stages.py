"""Each stage's time for a token, beside the time that its weight look-ups alone would take."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.speed import inputs, internals
from benchmarks.speed.commands import ge11_model
from benchmarks.speed.extraction import extract
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Figure, Table, cost
from benchmarks.speed.timing import WALL, afresh, check
from fastem import Document

UNIT = "ns a token"
READS, BURSTS = 8192, 1000
"""A burst's addresses take little of the cache, and are enough to hide the cost of a call."""

LookUps = Counter[tuple[str, int]]


@cache
def look_up_cost(size: int) -> float:
    """Nanoseconds for one of many independent reads at random places in a table of so many bytes."""
    table, found = np.ones(max(1, size // 4), np.uint32), np.zeros(READS, np.uint32)
    random, times = np.random.default_rng(0), []
    for _ in range(BURSTS):
        places = random.integers(len(table), size=READS)
        start = WALL()
        table.take(places, out=found, mode="wrap")  # the default mode would copy the result
        times.append(WALL() - start)
    check(found.all(), "the table was not read")
    return 1e9 * median(times) / READS


def clocked(documents: list[Document], model: Path | None) -> dict[str, float]:
    seconds = internals.clock_stages()
    whole = extract(documents, model)
    return {**seconds, "The rest": whole - sum(seconds.values()), "All": whole}


def counted(documents: list[Document], model: Path | None) -> LookUps:
    counts = internals.count_look_ups()
    extract(documents, model)
    return counts


def limits(stage: str, counts: LookUps, tokens: int) -> Iterator[Figure]:
    """A stage with several tables pays each one's own cost."""
    if keys := [key for key in counts if stage in (key[0], "All")]:
        reads = sum(counts[key] for key in keys) / tokens
        limit = sum(counts[key] * look_up_cost(key[1]) for key in keys) / tokens
        yield Figure(stage, sum(size for _, size in keys) / 1e6, "table MB")
        yield cost(stage, reads, "look-ups")
        yield Figure(stage, limit / reads if reads else 0, "ns a look-up")
        yield Figure(stage, limit, "limit ns")


def by_stage(bench: Bench, title: str, documents: list[Document], model: Path | None = None) -> Table:
    tokens, counts = internals.count_tokens(documents), afresh(counted, documents, model)
    runs, figures = [afresh(clocked, documents, model) for _ in range(bench.rounds)], []
    for stage in runs[0]:
        if taken := median(run[stage] for run in runs):
            figures += [cost(stage, 1e9 * taken / tokens, UNIT), *limits(stage, counts, tokens)]
    return Table(f"A token's cost by stage: {title}", figures, UNIT)


def measure(bench: Bench) -> Iterator[Table]:
    yield by_stage(bench, "raw abstracts", bench.sample(inputs.abstracts(), 2000))
    yield by_stage(bench, "GE11 devel, given entities", inputs.given(bench))
    yield by_stage(bench, "GE11 devel, GE11 model", inputs.given(bench), ge11_model(bench)[0])
