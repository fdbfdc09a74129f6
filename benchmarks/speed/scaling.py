"""How many times as long ten times the input takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial

import fastem
from benchmarks.speed import formats, inputs, interfaces, scoring
from benchmarks.speed.inputs import Bench, characters
from benchmarks.speed.results import Table, cost
from benchmarks.speed.timing import count_events, warm
from benchmarks.speed.training import train, train_ner
from fastem import Document
from fastem.corpora import Corpus

UNIT = "times as long"


def of_extraction(bench: Bench) -> Iterator[tuple[str, float]]:
    model, given = fastem.load(), bench.sample(inputs.corpus("GE11", "devel", answers=False), 40)
    text = "\n\n".join(document.text for document in given)

    def extract(documents: list[Document]) -> int:
        return count_events(model.pipe(documents), len(documents))

    for name, pair in {
        "pipe, given entities": [given, given * 10],
        "one long text": [[Document("", "\n\n".join([text] * times))] for times in (1, 10)],
    }.items():
        once, many = warm(bench.rounds, *(partial(extract, own) for own in pair))
        yield name, many / once


def of_training(learn: Callable[[list[Document]], float], documents: list[Document]) -> float:
    """Copies would teach nothing new, so the small input is a tenth of the large, scaled by characters."""
    tenth = inputs.spread(documents, max(10, len(documents) // 10))
    learn(tenth)  # imports and caches
    return learn(documents) / learn(tenth) * 10 * characters(tenth) / characters(documents)


@cache
def ratios(bench: Bench) -> dict[str, float]:
    taken = interfaces.timings(bench, corpora=True)
    return {
        **{name: taken[name, interfaces.TENFOLD] / taken[name, interfaces.CORPUS] for name, _ in taken},
        **dict(of_extraction(bench)),
        **{name: timing.tenfold for name, timing in formats.timings(bench).items()},
        **{name: many / once for name, (once, many) in scoring.timings(bench).items()},
        "train, untuned": of_training(
            lambda own: train([Corpus("GE11", own)], tune=False),
            bench.sample(inputs.corpus("GE11", "train"), 500),
        ),
        "train_ner": of_training(train_ner, bench.sample(inputs.gene_sentences(), 5000)),
    }


def measure(bench: Bench) -> Iterator[Table]:
    yield Table("Ten times the input", [cost(name, own, UNIT) for name, own in ratios(bench).items()], UNIT)
