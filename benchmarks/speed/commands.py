"""Commands from start to exit, and what a new process pays before its first result."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median

import fastem
from benchmarks.common import events
from benchmarks.speed import inputs
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Figure, Table, cost
from benchmarks.speed.timing import Cost, check, command, count_events, run

START = """
import sys, time
marks = [time.perf_counter()]
from fastem import load
marks.append(time.perf_counter())
model = load()
for _ in range(2):
    marks.append(time.perf_counter())
    assert model(sys.argv[1]).events
print(*(later - mark for mark, later in zip(marks, [*marks[1:], time.perf_counter()])))
"""
STEPS = ("Importing", "Loading the bundled model", "The first sentence", "The same again")


def cost_figures(name: str, taken: Cost) -> list[Figure]:
    return [cost(name, *pair) for pair in zip(taken, ("wall s", "CPU s", "peak MB"), strict=True)]


@cache
def ge11_model(bench: Bench) -> tuple[Path, Cost]:
    """A model with no recogniser, and what training it took."""
    corpus, model = events("GE11", "train"), bench.place()
    if bench.quick:
        fastem.write(bench.sample(inputs.corpus("GE11", "train")), corpus := bench.place("GE11"))
    taken = command("train", corpus, "--ner=none", "-o", model)
    check(fastem.load(model).info()["event_types"], "the model has no event type")
    return model, taken


def extract(bench: Bench, source: Path, documents: int) -> Cost:
    """The median run."""
    output = bench.place("events.jsonl")
    runs = sorted(command("extract", source, "-o", output, "--overwrite") for _ in range(bench.rounds))
    count_events(fastem.read(output), documents)
    return runs[len(runs) // 2]


@cache
def one_abstract(bench: Bench) -> Cost:
    """As raw text: the copy has no annotations beside it."""
    return extract(bench, shutil.copyfile(inputs.abstract(), bench.place("abstract.txt")), 1)


def measure(bench: Bench) -> Iterator[Table]:
    devel = extract(bench, events("GE11", "devel"), len(inputs.corpus("GE11", "devel")))
    figures = [
        *cost_figures("extract, one abstract", one_abstract(bench)),
        *cost_figures("extract, GE11 devel", devel),
        *cost_figures("train --ner none, GE11", ge11_model(bench)[1]),
    ]
    yield Table("Commands, start to exit", figures)
    runs = [run([sys.executable, "-c", START, inputs.SENTENCE]).split() for _ in range(bench.rounds)]
    steps = [cost(n, 1000 * median(map(float, own)), "wall ms") for n, *own in zip(STEPS, *runs, strict=True)]
    yield Table("A new process", steps, "wall ms")
