"""Raw text of each size through each interface, in wall time with the caches warm."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

import fastem
from benchmarks.speed import inputs
from benchmarks.speed.client import ask, encode, serving
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Table, cost
from benchmarks.speed.timing import LONG_ENOUGH, WALL, check, command_line, in_turns, run, timed
from fastem import Document

CORPUS, TENFOLD = "a corpus", "ten times that"


def sizes(bench: Bench) -> dict[str, list[str]]:
    corpus = [document.text for document in bench.sample(inputs.corpus("GE09", "devel"), 40)]
    articles = sorted((document.text for document in inputs.articles()), key=len)
    return {
        "a sentence": [inputs.SENTENCE],
        "an abstract": [inputs.abstract().read_text("utf-8")],
        "an article": [articles[len(articles) // 2]],
        CORPUS: corpus,
        TENFOLD: corpus * 10,
    }


def pipeline() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("fastem")
    return nlp


def events_in(records: Iterable[Any]) -> int:
    return sum(len(record["events"]) for record in records)


def works(bench: Bench, address: str, texts: list[str]) -> dict[str, Callable[[], Callable[[], int]]]:
    """Each interface's work. It returns a function that counts the events found, off the clock."""
    model, nlp, body, source = fastem.load(), pipeline(), encode(texts), bench.place("texts.jsonl")
    fastem.write((Document(str(i), text) for i, text in enumerate(texts)), source)

    def in_python(results: Callable[[], Iterable[Any]]) -> Callable[[], int]:
        return partial(sum, [len(result.events) for result in results()])

    def by_command(name: str, output: str) -> Callable[[], int]:
        path = bench.place(output)
        run(command_line(name, source, "--entities=predict", "-o", path))
        return partial(written, path.parent)

    def by_service() -> Callable[[], int]:
        with closing(HTTPConnection(address)) as connection:
            return partial(events_in, json.loads(ask(connection, body)))

    return {
        "call": partial(in_python, lambda: map(model, texts)),
        "pipe": partial(in_python, lambda: model.pipe(texts)),
        "spaCy component": partial(in_python, lambda: (doc._ for doc in nlp.pipe(texts))),
        "service": by_service,
        "fastem extract": partial(by_command, "extract", "events.jsonl"),
        "fastem bulk": partial(by_command, "bulk", "shards"),
    }


def written(folder: Path) -> int:
    return events_in(
        json.loads(line) for p in folder.rglob("[!_.]*.jsonl") for line in p.read_bytes().splitlines()
    )


@cache
def timings(bench: Bench, corpora: bool) -> dict[tuple[str, str], float]:
    """Wall seconds by interface and size: for the two corpora, or for the single texts."""

    def checked(name: str, work: Callable[[], Callable[[], int]], expected: int) -> float:
        count, taken = timed(work, WALL, LONG_ENOUGH)
        check(count() == expected > 0, f"{name} found {count()} events, and the library {expected}")
        return taken

    runs = {}
    with serving() as (address, _):
        for size, texts in sizes(bench).items():
            if (size in (CORPUS, TENFOLD)) != corpora:
                continue
            own = works(bench, address, texts)
            expected = own["pipe"]()()
            for name, work in own.items():
                if not name.startswith("fastem"):
                    work()
                runs[name, size] = partial(checked, name, work, expected)
        return in_turns(bench.rounds, runs)


def measure(bench: Bench) -> Iterator[Table]:
    taken = timings(bench, corpora=False) | timings(bench, corpora=True)
    figures = [cost(name, 1000 * own, f"{size}, ms") for (name, size), own in taken.items()]
    yield Table("Raw text through each interface; commands include their start", figures, f"{TENFOLD}, ms")
