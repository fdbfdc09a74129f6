"""The event paper's experiment: ``python -m benchmarks.multi_corpus [--chart FILE]``."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path

import click

import fastem
from benchmarks import paper_tables
from benchmarks.common import DATA, PAPER, events, held_out
from fastem.cli import Command, options
from fastem.corpora import Corpus, Exclusion, load_config, load_corpora
from fastem.evaluation import Report
from fastem.events.trials import by_domain

METHODS = ("single", "merge", "stacking", "easyadapt", "multiple")
CUE_DIMENSIONS = ("Polarity", "CL", "KT")


def cues() -> dict[str, str]:
    """The single words among the meta-knowledge cues, each with its commonest dimension."""
    with (DATA / "events" / "meta-knowledge" / "cues.tsv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file, delimiter="\t"), key=lambda row: int(row["count"]))
    return {r["cue"]: r["dimension"] for r in rows if r["dimension"] in CUE_DIMENSIONS and r["cue"].isalpha()}


def predict(model: fastem.Model, corpus: Corpus) -> list[fastem.Document]:
    """A model that depends on the domain is told each document's."""
    assert model.events is not None
    groups = by_domain(model.events, corpus)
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

    reports = {}
    for method in METHODS:
        click.echo(f"Training {method}", err=True)
        model = fastem.train(train, method, config=config, cues=words, ner=False, workers=workers)
        reports[method] = score(model, devel, whole)
    paper_tables.show_methods(reports)
    paper_tables.draw(reports, chart)


if __name__ == "__main__":
    main()
