"""How accurate the parser and the event models are: ``python -m benchmarks.accuracy``."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import click

import fastem
from benchmarks.common import BUNDLED, DATA, TREEBANK, events, held_out, mentions, scores, show
from fastem.cli import Command
from fastem.corpora import Corpus, load_config, load_corpora
from fastem.evaluation import Counts
from fastem.syntax.batch import Batch
from fastem.syntax.treebank import read_treebank, score

Row = list[object]
CRITERIA = ("ge-task1", "ge-task2", "ge-task3", "core", "full")


def boundaries(sentences: Iterable[str]) -> set[int]:
    """Where sentences end, not counting white space."""
    return set(accumulate(len("".join(sentence.split())) for sentence in sentences))


def sentence_boundaries() -> Iterator[Row]:
    """The end of a document is no boundary."""
    with gzip.open(DATA / "events" / "official-sentences-devel.jsonl.gz", "rt", encoding="utf-8") as lines:
        official = {(r["corpus"], r["id"]): r["sentences"] for r in map(json.loads, lines)}
    total = Counts()
    for name in sorted({corpus for corpus, _ in official}):
        counts = Counts()
        for document in fastem.read(events(name, "devel")):
            batch = Batch.from_texts([document.text])
            cuts = pairwise(batch.starts[batch.sentences[:-1]].tolist())
            found = boundaries(document.text[start:end] for start, end in cuts)
            gold = boundaries(official[name, document.id][:-1])
            counts += Counts(len(gold), len(gold & found), len(found), len(gold & found))
        total += counts
        yield [name, *scores(counts)]
    yield ["All", *scores(total)]


def ge11(syntax: str) -> Row:
    model = fastem.train(events("GE11", "train"), syntax=syntax, ner=False, exclude=held_out())
    gold = list(fastem.read(events("GE11", "devel")))
    predicted = list(model.pipe(gold))
    return [syntax, *(fastem.evaluate(gold, predicted, criteria).total.f1 for criteria in CRITERIA)]


def bundled(model: fastem.Model) -> Iterator[Row]:
    for name in BUNDLED:
        gold = load_corpora(events(name, "devel"), load_config("bundled"))[0].documents
        given, raw = (
            fastem.evaluate(
                events(name, "devel"), model.pipe(gold, entities=mode), config="bundled", scope=events(name)
            ).total
            for mode in ("given", "predict")
        )
        yield [name, *scores(given), raw.f1]


def end_to_end(model: fastem.Model) -> Iterator[Row]:
    gold = list(fastem.read(events("GE11", "devel")))
    for mode in ("given", "predict"):
        found = model.pipe(gold, entities=mode)
        yield [mode, *scores(fastem.evaluate(gold, found, "ge-task1", scope=events("GE11", "train")).total)]


def entity_types(model: fastem.Model) -> Iterator[Row]:
    """Each corpus is asked only of the types that it annotates. GE11 keeps its gold as released."""
    config = load_config("bundled")
    corpora = load_corpora([events(name, "devel") for name in ("ID11", "EPI11", "CG13", "PC13")], config)
    ge11 = Corpus("GE11", list(fastem.read(events("GE11", "devel"))), entity_scope=frozenset({"Protein"}))
    for corpus in [ge11, *corpora, *load_corpora(mentions("BC5CDR", "test.pubtator"), config)]:
        found = list(model.pipe(corpus.documents, entities="predict"))
        for entity in (e for document in found for e in document.entities if corpus.name == "BC5CDR"):
            entity.type = "Disease" if entity.type == "Cancer" else entity.type
        for name, counts in fastem.evaluate(corpus.documents, found, "entities").types.items():
            if counts.gold and name in (corpus.entity_scope or ()):
                yield [corpus.name, name, counts.gold, *scores(counts)]


@click.command(cls=Command)
@click.option("--spacy", default="en_core_web_sm", show_default=True, help="The pipeline to compare with.")
def main(spacy: str) -> None:
    """Score the parser, models trained on GE11, and the bundled model."""
    model, heading = fastem.load(), ["Corpus", "Recall", "Precision", "F"]
    parsing = score(model.analyser, list(read_treebank(TREEBANK / "ud1" / "test.conllu.gz")))
    show("GENIA test, gold tokens, punctuation included", parsing.items())
    show("Sentence boundaries against the official splits", [heading, *sentence_boundaries()])
    show(
        "The bundled model: devel, FULL, harmonised gold, in each corpus's scope",
        [[*heading, "F from raw text"], *bundled(model)],
    )
    show("The bundled model: GE11 devel, task 1", [["Entities", *heading[1:]], *end_to_end(model)])
    show("The bundled recogniser", [["Corpus", "Type", "Gold", *heading[1:]], *entity_types(model)])
    rows = [ge11("builtin"), ge11(f"spacy:{spacy}")]
    show("Trained on GE11 train: F on GE11 devel", [["Parser", *CRITERIA], *rows])


if __name__ == "__main__":
    main()
