"""The speed of entity recognition: ``python -m benchmarks.entity_speed``.

One CRF is trained and run against python-crfsuite on the same features, in CPU time. python-crfsuite is
handed the features that fastem's kernels extract, so it is spared building them in Python.
"""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, TypeVar

import click
import numpy as np
import pycrfsuite

import fastem
from benchmarks.entities import DATA, SPLITS, read
from fastem import Document, Model
from fastem._kernels.sheet import Reader, Sheet
from fastem.entities.atoms import Atoms, attributes
from fastem.entities.examples import Examples
from fastem.entities.lists import Lists
from fastem.entities.tags import BEGIN, END, SINGLE
from fastem.entities.training import member_recipe, train_recogniser
from fastem.entities.units import Units, segment
from fastem.formats.mentions import add_entity
from fastem.inputs import batches, prepare
from fastem.recipes import read_recipe

T = TypeVar("T")
PEERS: list[tuple[str, dict[str, float]]] = [
    *(("lbfgs", {"c2": 1.0, "max_iterations": count}) for count in (50, 100)),
    *(("ap", {"max_iterations": count}) for count in (5, 15)),
]
"""python-crfsuite's default trainer, and its averaged perceptron, which is its fastest but gives no CRF."""
EPOCHS = (1, 2, 3, 4, 6, 10)
SAME = 0.1
"""Points of F within which two scores count as the same."""
RECIPE = read_recipe("fastem.entities")
TEMPLATES = member_recipe(RECIPE, RECIPE["single"])["templates"]


def timed(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def sequences(sheet: Sheet, units: Units) -> Iterator[list[list[bytes]]]:
    """Each sentence's features, by name."""
    hashes, columns, starts = Reader(TEMPLATES).matrix(sheet)
    names, bounds = np.array([b"%x" % value for value in hashes.tolist()], object)[columns], starts.tolist()
    for first, end in pairwise(units.sentences.tolist()):
        yield [names[a:b].tolist() for a, b in pairwise(bounds[first : end + 1])]


class Peer:
    """A recogniser whose CRF is python-crfsuite's."""

    def __init__(self, train: list[Document], syntax: Model, algorithm: str, settings: dict[str, float]) -> None:
        examples = Examples(train, syntax.analyser, RECIPE, attributes(TEMPLATES))
        self._analyser, self._words = syntax.analyser, examples.words
        self._lists, self._types = Lists(examples.lists), examples.gold.types
        trainer = pycrfsuite.Trainer(algorithm, settings, verbose=False)
        tags = np.split(examples.gold.tags.astype(str), examples.units.sentences[1:-1])
        for items, labels in zip(sequences(examples.sheet, examples.units), tags, strict=True):
            trainer.append(items, labels.tolist())
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "model")))
            self._content = Path(folder, "model").read_bytes()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._content)

    def pipe(self, texts: Iterable[Document]) -> Iterator[Document]:
        for documents in batches(map(prepare, texts)):
            units = Units(documents, segment(documents))
            folds = np.zeros_like(units.every_sentence)
            sheet = Atoms(units, self._analyser, self._words).sheet(attributes(TEMPLATES), [self._lists], folds)
            for document in documents:
                document.entities = []
            tags = np.array([tag for items in sequences(sheet, units) for tag in self._tagger.tag(items)], int)
            first = 0
            for unit in np.flatnonzero(tags).tolist():
                number, position = divmod(tags[unit], 4)
                first = unit if position in (BEGIN, SINGLE) else first
                if position >= END and units.documents[first] == (own := units.documents[unit]):
                    start, end = np.array([units.starts[first], units.ends[unit]]) - units.batch.documents[own]
                    add_entity(documents[own], self._types[number - 1], int(start), int(end))
            yield from documents


def train_own(train: list[Document], syntax: Model, epochs: int) -> Model:
    recipe = RECIPE | {"crf": RECIPE["crf"] | {"epochs": epochs, "averaged": -(-epochs // 2)}}
    return Model(syntax.parts | {"entities": train_recogniser(train, syntax.analyser, recipe)})


@click.command()
@click.argument("corpus", default="BC2GM", type=click.Choice(list(SPLITS)))
@click.option("--abstracts", default=2000, show_default=True, help="How many to tag.")
def main(corpus: str, abstracts: int) -> None:
    """Train on four fifths of a training set, score on the rest, and tag PubMed abstracts."""
    documents, syntax = read(SPLITS[corpus][0]), Model({"syntax": fastem.load().parts["syntax"]})
    # python-crfsuite cannot learn from alternatives, so neither side does.
    train = [replace(d, metadata=d.metadata | {"alternatives": []}) for i, d in enumerate(documents) if i % 5]
    runs: list[tuple[str, float, float]] = []

    def note(name: str, system: Model | Peer, seconds: float) -> None:
        runs.append((name, fastem.evaluate(documents[::5], system.pipe(documents[::5]), "entities").total.f1, seconds))
        click.echo("| {} | {:.2f} | {:.1f} |".format(*runs[-1]))

    click.echo("| Training | F | CPU seconds |\n|---|---|---|")
    for epochs in EPOCHS:
        own, seconds = timed(train_own, train, syntax, epochs)
        note(f"fastem, {epochs} epochs", own, seconds)
    peers = {}
    for algorithm, settings in PEERS:
        peers[algorithm], seconds = timed(Peer, train, syntax, algorithm, settings)
        note(f"{algorithm}, {settings['max_iterations']} iterations", peers[algorithm], seconds)
    click.echo()
    for algorithm in peers:
        level = max(f for name, f, _ in runs if name.startswith(algorithm)) - SAME
        theirs, ours = (
            min((seconds for name, f, seconds in runs if name.startswith(side) and f >= level), default=np.inf)
            for side in (algorithm, "fastem")
        )
        click.echo(f"Training to F {level:.2f}: {theirs / ours:.1f} times as fast as {algorithm}")

    texts = list(islice(fastem.read(DATA / "text/abstracts.jsonl.gz"), abstracts))
    tokens = len(segment(texts).starts)
    ours, theirs = np.min(
        [[timed(list, system.pipe(texts))[1] for system in (own, peers["lbfgs"])] for _ in range(3)], axis=0
    )
    click.echo(f"Tagging {tokens:,} tokens: {1e6 * ours / tokens:.2f} and {1e6 * theirs / tokens:.2f} µs a token")
    click.echo(f"Tagging: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
