"""What is done with results: scoring, comparing, counting and rendering."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import fastem
from benchmarks.speed import inputs
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Table, cost
from benchmarks.speed.timing import warm
from fastem import Document
from fastem.render.listing import listing
from fastem.render.page import fragment, page

DOCUMENTS = 50
LABEL = 'class="fe-label'
CRITERIA = ("full", "ge-task1", "entities")


def works(bench: Bench, gold: list[Document], found: list[Document]) -> dict[str, Callable[[], object]]:
    def scorer(criteria: str) -> Callable[[], object]:
        return lambda: fastem.evaluate(gold, found, criteria).total.f1

    return {
        **{f"evaluate, {criteria}": scorer(criteria) for criteria in CRITERIA},
        "evaluate, with a page of mistakes": lambda: (
            fastem.evaluate(gold, found, html=bench.place("a.html")).total.f1
        ),
        "compare": lambda: fastem.compare(gold, gold, found).difference,
        "stats": lambda: fastem.stats(gold).corpora,
        "render a page": lambda: sum(piece.count(LABEL) for piece in page(found)),
        "render for a notebook": lambda: sum(fragment(document).count(LABEL) for document in found),
        "render a listing": lambda: sum(len(line) for document in found for line in listing(document)),
        "rows for pandas": lambda: len(fastem.rows(found)),
    }


@cache
def timings(bench: Bench) -> dict[str, list[float]]:
    """The CPU seconds for a sample of GE11 devel, and for ten times that."""
    gold = bench.sample(inputs.corpus("GE11", "devel"), DOCUMENTS)
    found = list(fastem.load().pipe(gold))
    small, large = (works(bench, inputs.copies(gold, n), inputs.copies(found, n)) for n in (1, 10))
    return {name: warm(bench.rounds, small[name], large[name]) for name in small}


def measure(bench: Bench) -> Iterator[Table]:
    unit, count = "CPU µs a document", 10 * bench.size(DOCUMENTS)
    figures = [cost(name, 1e6 * many / count, unit) for name, (_, many) in timings(bench).items()]
    yield Table("Scoring and rendering", figures, unit)
