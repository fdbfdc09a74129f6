"""Training: each method, the paper's seven corpora, recognisers and the parser."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import fastem
from benchmarks.common import PAPER, events
from benchmarks.speed import inputs
from benchmarks.speed.commands import cost_figures
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Table, cost
from benchmarks.speed.timing import CPU, Clock, afresh, check, cost_of, seconds, timed
from fastem import Document, Model
from fastem.corpora import Corpus

METHODS = ("single", "merge", "stacking", "easyadapt", "multiple")
SMALL = ("DNAm", "mTOR", "EPTM")


def check_learned(model: Model, documents: list[Document]) -> None:
    """It must find some of the answers that it was shown."""
    sample, domains = inputs.spread(documents, 20), model.info().get("domains")
    found = model.pipe(sample, domain=domains[0] if domains else None)
    check(
        fastem.evaluate(sample, found, "full" if model.events else "entities").total.f1, "nothing was learned"
    )


def train(corpora: list[Corpus], clock: Clock = CPU, **options: Any) -> float:
    """The seconds in which events are learned, with no recogniser."""
    model, taken = timed(partial(fastem.train, corpora, ner=False, **options), clock)
    check_learned(model, corpora[0].documents)
    return taken


def train_ner(documents: list[Document], ensemble: bool = False) -> float:
    model, taken = timed(partial(fastem.train_ner, documents, ensemble=ensemble))
    check_learned(model, documents)
    return taken


def train_paper(names: tuple[str, ...]) -> None:
    model = fastem.train([events(name, "train") for name in names], config="paper", ner=False, tune=False)
    check(len(model.info()["corpora"]) == len(names), "a corpus was left out")


def measure(bench: Bench) -> Iterator[Table]:
    corpora = [Corpus(name, bench.sample(inputs.corpus(name, "train"), 200)) for name in SMALL]
    figures = [
        cost(f"{method}, untuned", afresh(train, corpora, method=method, tune=False), "CPU s")
        for method in METHODS
    ]
    figures.append(cost("the defaults", afresh(train, corpora), "CPU s"))
    yield Table(f"Training on {', '.join(SMALL)}", figures, "CPU s")

    taken = cost_of(train_paper, SMALL[:2] if bench.quick else PAPER)
    yield Table("Training on the paper's corpora, start to exit", cost_figures("multiple, untuned", taken))

    sentences, treebank = bench.sample(inputs.gene_sentences(), 1500), "treebanks/GENIA/ud1/dev.conllu.gz"
    syntax = seconds(lambda: fastem.train_syntax(inputs.data(treebank)).analyser.stored["labels"])
    figures = [
        cost("One CRF", afresh(train_ner, sentences), "CPU s", f"{len(sentences):,} sentences of BC2GM"),
        cost("The ensemble with its folds", afresh(train_ner, sentences, True), "CPU s", "the same"),
        cost("Tagger and parser", syntax, "CPU s", "GENIA dev"),
    ]
    yield Table("Training recognisers and syntax", figures, "CPU s")
