"""The entity paper's Experiments I to IV: ``python -m benchmarks.cross_corpus [--ensemble]``."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import click
import joblib

import fastem
from benchmarks.common import mentions, show
from benchmarks.entities import PUBLISHED, splits, unseen_syntax
from fastem import Document, Model
from fastem.cli import Command, options
from fastem.corpora import Corpus, Exclusion, load_corpora
from fastem.evaluation import Counts

EXPERIMENTS = {
    "I": ("AIMed", {"protein"}),
    "II": ("AIMed", {"protein", "DNA"}),
    "III": ("GENETAG", {"protein"}),
    "IV": ("GENETAG", {"protein", "DNA", "RNA"}),
}
"""The target corpus, and the types of JNLPBA that count as its one type."""
ROWS = [
    ("alone", False),
    ("merge", False),
    ("merge", True),
    ("partial", False),
    ("multiple", False),
    ("multiple", True),
]
"""A method, and whether the training sentences that hold no entity are left out."""


def narrowed(documents: list[Document], kept: set[str], name: str) -> Iterator[Document]:
    """The other types are not learned. ``merge`` takes their spans for outside, as the paper does."""
    for document in documents:
        entities = [replace(entity, type=name, given=entity.type in kept) for entity in document.entities]
        yield replace(document, entities=entities)


def without_empty_sentences(document: Document) -> Document:
    """In these corpora a line is a sentence. Blanking it keeps the offsets."""

    def blank(line: re.Match[str]) -> str:
        held = any(e.given and line.start() <= e.start < line.end() for e in document.entities)
        return line[0] if held else " " * len(line[0])

    return replace(document, text=re.sub(".+", blank, document.text))


def measure(experiment: str, method: str, sparse: bool, ensemble: bool, syntax: Model) -> float:
    target, kept = EXPERIMENTS[experiment]
    total, genia = Counts(), mentions("JNLPBA", "train.iob2").documents
    for train, test in splits(target):
        name = next(entity.type for document in train for entity in document.entities)
        corpora = [Corpus(target, train), Corpus("JNLPBA", list(narrowed(genia, kept, name)))]
        if sparse:
            corpora = [Corpus(c.name, list(map(without_empty_sentences, c.documents))) for c in corpora]
        if method == "alone":
            model = fastem.train_ner(train, ensemble=ensemble, syntax=syntax)
        else:
            # Exclusion takes a test article out of JNLPBA. The target keeps its released split.
            corpora[1:] = load_corpora(corpora[1:], None, Exclusion([test]))
            model = fastem.train_ner(corpora, method, ensemble=ensemble, syntax=syntax)
        total += fastem.evaluate(test, model.pipe(test), "entities").total
    return total.f1


@click.command(cls=Command)
@click.option("--ensemble", is_flag=True, help="Train the ensemble in place of one CRF. It takes hours.")
@options.workers
def main(ensemble: bool, workers: int) -> None:
    """Train on a target corpus with JNLPBA beside it, by each method, and score the target's test set."""
    syntax = unseen_syntax() if ensemble else fastem.load()
    cells = [(experiment, *row) for row in ROWS for experiment in EXPERIMENTS]
    run = joblib.Parallel(workers, return_as="generator")
    found = run(joblib.delayed(measure)(*cell, ensemble, syntax) for cell in cells)
    rows: dict[str, list[float]] = {}
    for (experiment, method, sparse), f1 in zip(cells, found, strict=True):
        name = method + ", no empty sentences" * sparse
        rows.setdefault(name, []).append(f1)
        click.echo(f"{experiment}, {name}: {f1:.2f}", err=True)
    rows |= {f"Published: {name}": row for name, row in PUBLISHED["experiments"].items()}
    show("Tables 4 and 5: F on the target corpus", [["", *EXPERIMENTS], *([n, *r] for n, r in rows.items())])


if __name__ == "__main__":
    main()
