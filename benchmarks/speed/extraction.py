"""Extraction on one core against the yardstick, each run in a new process and less loading."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import fastem
from benchmarks.speed import inputs
from benchmarks.speed.commands import ge11_model
from benchmarks.speed.inputs import Bench, characters
from benchmarks.speed.results import Figure, Table, cost, rate
from benchmarks.speed.timing import CPU, WALL, afresh, count_events, in_turns, seconds, yardstick
from fastem import Document

YARDSTICK_SAMPLE = 250
"""Documents. The yardstick is slow, so it reads a sample, and its time is scaled by characters."""
RATIO = "times the yardstick"
GIVEN, RAW = "GE11 devel, given entities", "Raw abstracts"


def extract(
    documents: list[Document], path: Path | None = None, loop: bool = False, workers: int | None = None
) -> float:
    """CPU seconds, or with a number of workers, wall seconds."""
    model = fastem.load(path)
    results = map(model, documents) if loop else model.pipe(documents, workers=workers or 1)
    return seconds(partial(count_events, results, len(documents)), WALL if workers else CPU)


def convert(source: Path, target: Path, expected: int) -> float:
    model = fastem.load()
    taken = seconds(lambda: fastem.write(model.pipe(fastem.read(source)), target, overwrite=True))
    count_events(fastem.read(target), expected)
    return taken


def yardstick_for(bench: Bench, documents: list[Document]) -> float:
    sample = bench.sample(documents, YARDSTICK_SAMPLE)
    return afresh(yardstick, [d.text for d in sample]) * characters(documents) / characters(sample)


def race(bench: Bench, name: str, documents: list[Document], own: Callable[[], float]) -> list[Figure]:
    """The ratio to the yardstick comes first."""
    runs = {"yardstick": partial(yardstick_for, bench, documents), "own": partial(afresh, own)}
    theirs, ours = in_turns(bench.rounds, runs).values()
    return [
        rate(name, theirs / ours, RATIO),
        Figure(name, len(documents), "documents"),
        cost(name, ours, "CPU s"),
        cost(name, 1e9 * ours / characters(documents), "ns a character"),
        Figure(name, 1e9 * theirs / characters(documents), "the yardstick's"),
    ]


@cache
def from_pubmed(bench: Bench) -> list[Figure]:
    source = inputs.pubmed_sample(bench, 4000)
    documents = list(fastem.read(source))
    own = partial(convert, source, bench.place("events.jsonl"), len(documents))
    return race(bench, "PubMed XML to JSON Lines", documents, own)


@cache
def from_given(bench: Bench) -> list[Figure]:
    return race(bench, GIVEN, inputs.given(bench), partial(extract, inputs.given(bench)))


@cache
def loops(bench: Bench) -> dict[str, float]:
    """The speed of one call a document, as a share of that of ``pipe``."""
    shares = {}
    for name, documents in {GIVEN: inputs.given(bench), RAW: bench.sample(inputs.abstracts(), 400)}.items():
        runs = {loop: partial(afresh, extract, documents, None, loop) for loop in (False, True)}
        piped, looped = in_turns(bench.rounds, runs).values()
        shares[name] = piped / looped
    return shares


def measure(bench: Bench) -> Iterator[Table]:
    given, raw = inputs.given(bench), bench.sample(inputs.abstracts(), 2000)
    articles = bench.sample(inputs.articles(), 5)
    figures = [
        *from_given(bench),
        rate(f"{GIVEN}, one call each", from_given(bench)[0].value * loops(bench)[GIVEN], RATIO),
        *race(bench, f"{GIVEN}, GE11 model", given, partial(extract, given, ge11_model(bench)[0])),
        *race(bench, RAW, raw, partial(extract, raw)),
        *race(bench, "CRAFT articles", articles, partial(extract, articles)),
        *from_pubmed(bench),
    ]
    yield Table("Extraction on one core", figures, RATIO)
    yield Table("One call a document", [rate(n, v, "of pipe's speed") for n, v in loops(bench).items()])
