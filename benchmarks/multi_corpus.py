"""The event paper's experiment: ``python -m benchmarks.multi_corpus [--chart FILE]``."""

from __future__ import annotations

import csv
import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import click

import fastem
from benchmarks import paper_tables
from benchmarks.common import DATA, PAPER, events, held_out
from fastem.cli import Command, options
from fastem.corpora import Corpus, Exclusion, load_config, load_corpora
from fastem.evaluation import Report

METHODS = ("single", "merge", "stacking", "easyadapt", "multiple")
THRESHOLDS = [step / 10 for step in range(-10, 5)]
"""The margins tried as the one that an event must exceed."""
CUE_DIMENSIONS = ("Polarity", "CL", "KT")


def cues() -> dict[str, str]:
    """The single words among the meta-knowledge cues, each with its commonest dimension."""
    with (DATA / "events" / "meta-knowledge" / "cues.tsv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file, delimiter="\t"), key=lambda row: int(row["count"]))
    return {r["cue"]: r["dimension"] for r in rows if r["dimension"] in CUE_DIMENSIONS and r["cue"].isalpha()}


def fold(corpus: Corpus, held: bool) -> Corpus:
    """The quarter of the articles that is held out for tuning, or the rest."""
    articles = (re.findall(r"\d+", document.id)[0] for document in corpus.documents)
    kept = [(zlib.crc32(article.encode()) % 4 == 0) == held for article in articles]
    return replace(
        corpus, documents=list(compress(corpus.documents, kept)), domains=list(compress(corpus.domains, kept))
    )


def with_threshold(model: fastem.Model, threshold: float) -> fastem.Model:
    part = model.parts["events"]
    extractors = [
        own
        | {
            "settings": own["settings"]
            | {"thresholds": own["settings"]["thresholds"] | {"structure": threshold}}
        }
        for own in part["extractors"]
    ]
    return fastem.Model(model.parts | {"events": part | {"extractors": extractors}})


def predict(model: fastem.Model, corpus: Corpus) -> list[fastem.Document]:
    """A model that depends on the domain is told each document's."""
    known, groups = model.info()["domains"], defaultdict(list)
    for document, domain in zip(corpus.documents, corpus.domains, strict=True):
        groups[None if not known else domain if domain in known else corpus.name].append(document)
    return [found for domain, documents in groups.items() for found in model.pipe(documents, domain=domain)]


def score(model: fastem.Model, gold: Sequence[Corpus], scopes: Sequence[Corpus]) -> Report:
    return fastem.evaluate(gold, [predict(model, corpus) for corpus in gold], config="paper", scope=scopes)


@click.command(cls=Command)
@click.option("--chart", type=click.Path(path_type=Path), default="multi-corpus.svg", show_default=True)
@options.workers
def main(chart: Path, workers: int) -> None:
    """Rebuild Tables 1, 2, 3, 5, 6, 7 and 10 of Miwa, Pyysalo, Ohta and Ananiadou (2013)."""
    config, words = load_config("paper"), cues()
    train = load_corpora([events(name, "train") for name in PAPER], config, Exclusion(held_out()))
    devel = load_corpora([events(name, "devel") for name in PAPER], config)
    whole = load_corpora([events(name, split) for name in PAPER for split in ("train", "devel")], config)
    paper_tables.show_corpora(fastem.stats(whole))

    reports, thresholds = {}, {}
    rest, held = ([fold(corpus, side) for corpus in train] for side in (False, True))
    for method in METHODS:
        click.echo(f"Tuning and training {method}", err=True)
        trial, model = (
            fastem.train(corpora, method, config=config, cues=words, ner=False, workers=workers)
            for corpora in (rest, train)
        )
        tuning = {value: score(with_threshold(trial, value), held, train).total.f1 for value in THRESHOLDS}
        thresholds[method] = max(tuning, key=tuning.__getitem__)
        reports[method] = score(with_threshold(model, thresholds[method]), devel, whole)
    paper_tables.show_methods(reports, thresholds)
    paper_tables.draw(reports, chart)


if __name__ == "__main__":
    main()
