"""The entity paper's Tables 1 to 3: ``python -m benchmarks.entities [CORPUS]...``."""

from __future__ import annotations

import time
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

import fastem
from benchmarks.common import DATA, TREEBANK, mentions, scores, show
from fastem import Document, Model
from fastem.cli import Command
from fastem.corpora import Exclusion
from fastem.document import ALTERNATIVES
from fastem.evaluation import Counts
from fastem.recipes import read_recipe
from fastem.storage import Tree
from fastem.syntax.builtin import BuiltinAnalyser
from fastem.syntax.phrase_trees import read_chunks
from fastem.syntax.training import Trainer, train_chunker
from fastem.syntax.treebank import read_treebank

SPLITS = {
    "JNLPBA": ("JNLPBA/train.iob2", "JNLPBA/test.iob2"),
    "GENETAG": ("GENETAG/train", "GENETAG/test"),
    "AIMed": ("AIMed",),
    "BC2GM": ("BC2GM/train", "BC2GM/test"),
}
"""A corpus with no test set is cross-validated by document."""
FOLDS = 3
PUBLISHED = tomllib.loads(Path(__file__).with_name("published_entities.toml").read_text("utf-8"))
GENETIC = "Genetic ensemble"


def read(name: str) -> list[Document]:
    return list(fastem.read(DATA / "ner" / name))


def splits(corpus: str) -> Iterator[tuple[list[Document], list[Document]]]:
    """Training and test documents."""
    parts = [read(name) for name in SPLITS[corpus]]
    if len(parts) > 1:
        yield parts[0], parts[1]
        return
    for fold in range(FOLDS):
        yield [d for i, d in enumerate(parts[0]) if i % FOLDS != fold], parts[0][fold::FOLDS]


def unseen_syntax() -> Model:
    """The bundled syntax model, with a tagger and a chunker that have seen no article of any test set."""
    tests = [read(names[-1]) for corpus, names in SPLITS.items() if corpus != "JNLPBA"]
    exclusion = Exclusion([*tests, mentions("JNLPBA", "test.iob2").documents])
    sentences = list(read_treebank(TREEBANK / "ud1/train.conllu.gz"))
    seen = {s.document for s in sentences if exclusion.covers(s.document, " ".join(s.words))}
    trainer = Trainer([sentence for sentence in sentences if sentence.document not in seen])
    weights = trainer.tagger(read_recipe("fastem.syntax")["tagger"], trainer.everything)
    stored = fastem.load().parts["syntax"] | {"tags": trainer.gold.tag_names, "tagger": weights}
    trees = [t for t in read_chunks(TREEBANK / "ptb/train.trees.gz") if t.document not in seen]
    click.echo(f"Treebank articles left out: {len(seen)}\n")
    return Model({"syntax": stored | {"chunker": train_chunker(trees, BuiltinAnalyser(stored))}})


def systems(ensemble: Tree) -> dict[str, Tree]:
    """Each member alone, and the three ways of voting."""
    alone = {key: value for key, value in ensemble.items() if key != "weights"}
    ones, own = np.ones_like(ensemble["weights"]), np.array(ensemble["member_scores"], np.float32)
    return {
        **{f"Member {member['name']}": alone | {"members": [member]} for member in ensemble["members"]},
        "Majority vote": ensemble | {"weights": ones},
        "F-weighted vote": ensemble | {"weights": ones * own[:, None]},
        GENETIC: ensemble,
    }


def tagger(syntax: Model, layer: Tree) -> Model:
    return Model(syntax.parts | {"entities": {"layers": [layer]}})


def measure(corpus: str, syntax: Model) -> tuple[float, float]:
    """Print a corpus's table. Returns the ensemble's gains over the best member in the folds, and on test."""
    rows: dict[str, Counts] = defaultdict(Counts)
    chosen, seconds = Counts(), np.zeros(2)
    for train, test in splits(corpus):
        times, parts = [time.process_time()], []
        for ensemble in (False, True):
            parts += fastem.train_ner(train, ensemble=ensemble, syntax=syntax).parts["entities"]["layers"]
            times.append(time.process_time())
        seconds += np.diff(times)
        totals = {
            name: fastem.evaluate(test, tagger(syntax, part).pipe(test), "entities").total
            for name, part in {"One fast CRF": parts[0], **systems(parts[1])}.items()
        }
        if any(ALTERNATIVES in document.metadata for document in test):
            found = tagger(syntax, parts[1]).pipe(test)
            totals[f"{GENETIC}, alternatives not accepted"] = fastem.evaluate(
                test, found, "entities", True
            ).total
        chosen += list(totals.values())[1 + np.argmax(parts[1]["member_scores"])]
        for name, counts in totals.items():
            rows[name] += counts
    best = max(counts.f1 for name, counts in rows.items() if name.startswith("Member"))
    show(
        corpus,
        [
            ["System", "Recall", "Precision", "F"],
            *([name, *scores(counts)] for name, counts in rows.items()),
            ["Best member in the training folds", *scores(chosen)],
            *([f"Published: {name}", "", "", f] for name, f in PUBLISHED[corpus].items()),
        ],
    )
    click.echo(
        f"CPU seconds to train: one CRF {seconds[0]:.1f}, the ensemble with its folds {seconds[1]:.0f}\n"
    )
    return rows[GENETIC].f1 - chosen.f1, rows[GENETIC].f1 - best


@click.command(cls=Command)
@click.argument("corpora", nargs=-1, type=click.Choice(list(SPLITS)))
def main(corpora: tuple[str, ...]) -> None:
    """Score one CRF, each member and each vote on the entity corpora, by default all four."""
    syntax = unseen_syntax()
    chosen, best = np.mean([measure(corpus, syntax) for corpus in corpora or SPLITS], axis=0)
    click.echo(f"Mean gain over the best member: {chosen:+.2f} (chosen in the folds), {best:+.2f} (on test)")


if __name__ == "__main__":
    main()
