"""Two workers against one, in wall time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial

from benchmarks.speed import inputs
from benchmarks.speed.extraction import extract
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Table, cost, rate
from benchmarks.speed.timing import WALL, afresh, in_turns
from benchmarks.speed.training import train
from fastem.corpora import Corpus

RAW, GIVEN, TRAINING = "pipe, raw text", "pipe, given entities", "training"


@cache
def wall_times(bench: Bench) -> dict[str, list[float]]:
    """With one worker and with two."""

    def pair(rounds: int, work: Callable[..., float]) -> list[float]:
        return list(in_turns(rounds, {n: partial(afresh, work, workers=n) for n in (1, 2)}).values())

    corpus = Corpus("GE11", bench.sample(inputs.corpus("GE11", "train"), 400))
    return {
        RAW: pair(bench.rounds, partial(extract, bench.sample(inputs.abstracts(), 4000))),
        GIVEN: pair(bench.rounds, partial(extract, inputs.given(bench) * 6)),
        TRAINING: pair(1, partial(train, [corpus], WALL)),
    }


def measure(bench: Bench) -> Iterator[Table]:
    figures = []
    for name, (one, two) in wall_times(bench).items():
        figures += [cost(name, one, "one, s"), cost(name, two, "two, s"), rate(name, one / two, "speed-up")]
    yield Table("Two workers against one", figures, "speed-up")
