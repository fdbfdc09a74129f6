"""The clocks, the checks that timed work was done, and the yardstick."""

from __future__ import annotations

import gc
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median
from typing import Any, NamedTuple, ParamSpec, TypeVar

import click

P = ParamSpec("P")
T = TypeVar("T")
Clock = Callable[[], float]
CPU, WALL = time.process_time, time.perf_counter
YARDSTICK = "en_core_web_sm"
LONG_ENOUGH = 0.03
"""Seconds for which short work is repeated."""


class Cost(NamedTuple):
    """What a process took, from start to exit."""

    wall: float
    cpu: float
    megabytes: float


def check(done: object, failure: str) -> None:
    if not done:
        raise click.ClickException(f"the timed work was not done: {failure}")


def count_events(documents: Iterable[Any], expected: int) -> int:
    """Consume lazy results, which must be so many and not all empty."""
    counts = [len(document.events) for document in documents]
    check(len(counts) == expected, f"{len(counts)} documents came back, of {expected}")
    check(any(counts), "no event was found")
    return sum(counts)


def timed(work: Callable[[], T], clock: Clock = CPU, least: float = 0) -> tuple[T, float]:
    """Some work's result and mean seconds, when it is repeated for the ``least`` time."""
    gc.collect()
    gc.freeze()  # or the collector would charge the work for the suite's own objects
    calls, start = 0, clock()
    while True:
        result, calls = work(), calls + 1
        if (taken := clock() - start) >= least:
            return result, taken / calls


def seconds(work: Callable[[], object], clock: Clock = CPU, least: float = 0) -> float:
    """The time of some work, which must return something to show for it."""
    result, taken = timed(work, clock, least)
    check(result, "its result is empty")
    return taken


def in_turns(rounds: int, runs: Mapping[T, Callable[[], float]]) -> dict[T, float]:
    """Each run's median. They take turns, so that a drift in the machine's speed touches them alike."""
    taken = [[run() for run in runs.values()] for _ in range(rounds)]
    return dict(zip(runs, map(median, zip(*taken, strict=True)), strict=True))


def warm(rounds: int, *works: Callable[[], object], clock: Clock = CPU) -> list[float]:
    """Each work's median seconds in this process, after one round that fills the caches."""
    for work in works:
        work()
    return list(in_turns(rounds, {w: partial(seconds, w, clock, LONG_ENOUGH) for w in works}).values())


def afresh(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a function in a new process, so that no cache has seen its input."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args, **kwargs).result()


def yardstick(texts: Sequence[str]) -> float:
    """The CPU seconds in which spaCy tags and parses the texts, loading left out."""
    import spacy

    if not spacy.util.is_package(YARDSTICK):
        raise click.ClickException(f"the yardstick is missing; run: python -m spacy download {YARDSTICK}")
    nlp = spacy.load(YARDSTICK, enable=["tok2vec", "tagger", "parser"])
    return seconds(lambda: sum(doc.has_annotation("DEP") for doc in nlp.pipe(texts, batch_size=32)))


def command_line(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "fastem", *map(str, arguments)]


def run(line: list[str]) -> str:
    """A command's output."""
    result = subprocess.run(line, capture_output=True, encoding="utf-8", check=False)
    if result.returncode:
        raise click.ClickException(result.stderr)
    return result.stdout


def command(*arguments: object) -> Cost:
    """Run ``fastem``."""
    return afresh(_cost_of_child, partial(run, command_line(*arguments)))


def cost_of(function: Callable[..., object], *arguments: object) -> Cost:
    """Call a function in a new process."""
    return afresh(_cost_of_child, partial(afresh, function, *arguments))


def _cost_of_child(start: Callable[[], object]) -> Cost:
    """The system counts a parent's memory for its child, so this runs in a new, small parent."""
    import resource

    wall = timed(start, WALL)[1]
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)
