"""How fast events are learned and extracted: ``python -m benchmarks.speed``."""

from __future__ import annotations

import gzip
import json
import math
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from pathlib import Path
from statistics import median
from typing import Any

import click

import fastem
from benchmarks.common import DATA, PAPER, events, show
from benchmarks.timing import afresh, command, drain, yardstick
from fastem.cli import Command

Row = list[object]
LONG_ENOUGH = 10
"""Seconds of work for one worker, against which two are timed."""
YARDSTICK_SAMPLE = 250
STAGE_SAMPLE = 2000


def devel() -> list[fastem.Document]:
    return list(fastem.read(events("GE11", "devel"), answers=False))


def extraction(path: Path | None, loop: bool = False) -> float:
    model, documents = fastem.load(path), devel()
    return drain(map(model, documents) if loop else model.pipe(documents))


def wall_time(path: Path, copies: int, workers: int) -> float:
    documents = chain.from_iterable(repeat(devel(), copies))
    return drain(fastem.load(path).pipe(documents, workers=workers), time.perf_counter)


def abstracts(size: int) -> list[str]:
    with gzip.open(DATA / "text" / "abstracts.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [f"{record['title']}\n{record['abstract']}" for record in map(json.loads, lines)]
    return texts[:: max(1, len(texts) // size)]


def from_raw_text(texts: list[str]) -> float:
    return drain(fastem.load().pipe(texts))


def raw_text(rounds: int) -> Iterator[Row]:
    """The yardstick is slow and has no cache to warm, so it reads a sample."""
    texts, sample = abstracts(sys.maxsize), abstracts(YARDSTICK_SAMPLE)
    runs = [(afresh(yardstick, sample), afresh(from_raw_text, texts)) for _ in range(min(rounds, 3))]
    rates = [
        1e9 * median(seconds) / sum(map(len, own))
        for seconds, own in zip(zip(*runs, strict=True), (sample, texts), strict=True)
    ]
    yield ["Yardstick", len(sample), rates[0], 1.0]
    yield ["Bundled model, pipe", len(texts), rates[1], rates[0] / rates[1]]


def stages(path: Path | None, raw: bool = False) -> dict[str, float]:
    """The CPU seconds of each stage. It leaves clocks in the stages' classes, so it needs its own process."""
    from fastem import pipeline
    from fastem.entities.recogniser import Recogniser
    from fastem.events import assembly, detectors, pieces
    from fastem.syntax.builtin import BuiltinAnalyser

    seconds: dict[str, float] = defaultdict(float)

    def clocked(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start = time.process_time() - sum(seconds.values())  # the stages within keep their own time
            result = method(*arguments)
            seconds[name] += time.process_time() - sum(seconds.values()) - start
            return result

        seconds[name] = 0
        return call

    for name, owner, methods in [
        ("Sentences and tokens", pipeline, ["segment"]),
        ("Entities", Recogniser, ["annotate"]),
        ("Abbreviations", pipeline, ["follow_definitions"]),
        ("Pieces", pieces.Pieces, ["__init__"]),
        ("Tags", BuiltinAnalyser, ["tag"]),
        ("Dependencies", BuiltinAnalyser, ["parse"]),
        ("Graph", pieces.Pieces, ["graph"]),
        ("Triggers", detectors.TriggerDetector, ["__init__", "describe"]),
        ("Arguments", detectors.ArgumentDetector, ["__init__", "describe"]),
        ("Structures", detectors.StructureDetector, ["__init__", "describe"]),
        ("Hedges", detectors.HedgeDetector, ["__init__", "describe"]),
        ("Building events", assembly.Assembler, ["__init__", "assemble"]),
    ]:
        for method in methods:
            setattr(owner, method, clocked(name, getattr(owner, method)))
    whole = from_raw_text(abstracts(STAGE_SAMPLE)) if raw else extraction(path)
    return {**seconds, "The rest": whole - sum(seconds.values()), "All": whole}


def against_yardstick(ge11: Path, rounds: int) -> Iterator[Row]:
    texts = [document.text for document in devel()]
    runs: dict[str, Callable[[], float]] = {
        "Yardstick": lambda: afresh(yardstick, texts),
        "GE11 model, pipe": lambda: afresh(extraction, ge11),
        "Bundled model, pipe": lambda: afresh(extraction, None),
        "Bundled model, one call a document": lambda: afresh(extraction, None, loop=True),
    }
    # The runs take turns, so that a drift in the machine's speed touches them alike.
    seconds = list(map(median, zip(*([run() for run in runs.values()] for _ in range(rounds)), strict=True)))
    for name, own in zip(runs, seconds, strict=True):
        yield [name, f"{own:.3f}", seconds[0] / own]


def by_stage(ge11: Path, rounds: int) -> Iterator[Row]:
    from fastem.syntax.batch import Batch

    given, raw = (
        len(Batch.from_texts(t).starts) for t in ([d.text for d in devel()], abstracts(STAGE_SAMPLE))
    )
    cases = [(ge11, False, given), (None, False, given), (None, True, raw)]
    runs = [([afresh(stages, path, bare) for _ in range(rounds)], tokens) for path, bare, tokens in cases]
    for name in runs[0][0][0]:
        yield [name, *(round(1e9 * median(run[name] for run in own) / tokens) for own, tokens in runs)]


def by_workers(ge11: Path) -> Iterator[Row]:
    copies = math.ceil(LONG_ENOUGH / afresh(wall_time, ge11, 10, 1) * 15)
    seconds = [afresh(wall_time, ge11, copies, workers) for workers in (1, 2)]
    for workers, own in enumerate(seconds, 1):
        yield [workers, own, seconds[0] / own]


def commands(ge11: Path, rounds: int) -> Iterator[Row]:
    """The first one trains the GE11 model. Neither training learns a recogniser."""
    seven = [events(name, "train") for name in PAPER]
    settings = ["--config=paper", "--ner=none", "-o", ge11.with_name("seven")]
    yield ["train, GE11", *command("train", seven[0], "--ner=none", "-o", ge11)]
    yield ["train, seven corpora", *command("train", *seven, *settings)]
    abstract = min(events("GE11", "devel").glob("PMID*.txt"))
    yield ["extract, one abstract", *sorted(command("extract", abstract) for _ in range(rounds))[rounds // 2]]
    yield ["extract, GE11 devel", *command("extract", abstract.parent)]


@click.command(cls=Command)
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True, help="The median is shown.")
def main(rounds: int) -> None:
    """Time training, and extraction from GE11 devel with its given entities and from raw abstracts."""
    with tempfile.TemporaryDirectory() as folder:
        ge11 = Path(folder, "ge11")
        show("Commands, start to exit", [["fastem", "Wall s", "CPU s", "Peak MB"], *commands(ge11, rounds)])
        show("One core", [["Run", "CPU s", "Times the yardstick"], *against_yardstick(ge11, rounds)])
        heading = ["Run", "Abstracts", "CPU ns a character", "Times the yardstick"]
        show("Raw text, one core", [heading, *raw_text(rounds)])
        heading = ["Stage", "GE11 model", "Bundled model", "Bundled, raw text"]
        show("Nanoseconds a token", [heading, *by_stage(ge11, rounds)])
        show("Workers", [["Workers", "Wall s", "Speed-up"], *by_workers(ge11)])


if __name__ == "__main__":
    main()
