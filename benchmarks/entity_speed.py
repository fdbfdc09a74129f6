"""The speed of entity recognition: ``python -m benchmarks.entity_speed``.

One CRF is trained and run against python-crfsuite on the same features, in CPU time. python-crfsuite is
handed the features that fastem's kernels extract, so it is spared building them in Python.
"""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click
import numpy as np
import pycrfsuite

import fastem
from benchmarks.common import events, show
from benchmarks.entities import SPLITS, read
from benchmarks.timing import drain
from fastem import Document, Model
from fastem._kernels.sheet import Reader, Sheet
from fastem.arrays import offsets
from fastem.cli import Command
from fastem.corpora import Corpus
from fastem.document import ALTERNATIVES
from fastem.entities.atoms import Atoms, attributes
from fastem.entities.examples import Examples
from fastem.entities.lists import Lists
from fastem.entities.tags import BEGIN, END, SINGLE
from fastem.entities.training import member_recipe, train_recogniser
from fastem.entities.units import Units
from fastem.formats.mentions import add_entity
from fastem.inputs import batches, prepare
from fastem.recipes import read_recipe
from fastem.syntax.layout import segment

T = TypeVar("T")
PEERS: list[tuple[str, dict[str, float]]] = [
    ("lbfgs", {"c2": 1.0, "max_iterations": 50}),
    ("lbfgs", {"c2": 1.0, "max_iterations": 100}),
    ("ap", {"max_iterations": 5}),
    ("ap", {"max_iterations": 15}),
]
"""python-crfsuite's default trainer, and its averaged perceptron, which is its fastest but gives no CRF."""
EPOCHS = (1, 2, 3, 4, 6, 10)
SAME = 0.1
"""Points of F within which two scores count as the same."""
RECIPE = read_recipe("fastem.entities")
TEMPLATES = member_recipe(RECIPE, RECIPE["single"])["templates"]


class Run(NamedTuple):
    trainer: str
    passes: int
    f1: float
    seconds: float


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

    def __init__(
        self, train: list[Document], syntax: Model, algorithm: str, settings: dict[str, float]
    ) -> None:
        examples = Examples([Corpus("", train)], syntax.analyser, RECIPE, attributes(TEMPLATES))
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

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        for documents in batches(map(prepare, texts)):
            units = Units(documents, segment(documents))
            atoms = Atoms(units, self._analyser, self._words)
            sheet = atoms.sheet(attributes(TEMPLATES), [self._lists], np.zeros_like(units.every_sentence))
            tags = [int(tag) for items in sequences(sheet, units) for tag in self._tagger.tag(items)]
            for document in documents:
                document.entities = []
            first, depths, origins = 0, offsets(units.brackets), units.batch.documents
            for unit in np.flatnonzero(tags).tolist():
                number, position = divmod(tags[unit], 4)
                first, own = unit if position in (BEGIN, SINGLE) else first, units.documents[unit]
                if position >= END and units.documents[first] == own and depths[first] == depths[unit + 1]:
                    start, end = units.starts[first] - origins[own], units.ends[unit] - origins[own]
                    add_entity(documents[own], self._types[number - 1], int(start), int(end))
            yield from documents


def train_own(train: list[Document], syntax: Model, epochs: int) -> Model:
    unaveraged = RECIPE["crf"]["epochs"] - RECIPE["crf"]["averaged"]
    recipe = RECIPE | {"crf": RECIPE["crf"] | {"epochs": epochs, "averaged": max(1, epochs - unaveraged)}}
    return Model(syntax.parts | {"entities": train_recogniser([Corpus("", train)], syntax.analyser, recipe)})


def compare_training(documents: list[Document]) -> tuple[Model, Peer]:
    """Print how long each side takes to reach the same F. Returns the CRF that each trained longest."""
    syntax, held_out = Model({"syntax": fastem.load().parts["syntax"]}), documents[::5]
    # python-crfsuite cannot learn from alternatives, so neither side does.
    train = [replace(d, metadata=d.metadata | {ALTERNATIVES: []}) for d in documents[1::5] + documents[2::5]]
    runs: list[Run] = []

    def note(trainer: str, passes: float, system: Model | Peer, seconds: float) -> None:
        f1 = fastem.evaluate(held_out, system.pipe(held_out), "entities").total.f1
        runs.append(Run(trainer, int(passes), f1, seconds))

    def least(trainer: str, level: float) -> float:
        return min(
            (run.seconds for run in runs if run.trainer == trainer and run.f1 >= level), default=np.inf
        )

    for epochs in EPOCHS:
        own, seconds = timed(train_own, train, syntax, epochs)
        note("fastem", epochs, own, seconds)
    peers = {}
    for algorithm, settings in PEERS:
        peers[algorithm], seconds = timed(Peer, train, syntax, algorithm, settings)
        note(algorithm, settings["max_iterations"], peers[algorithm], seconds)
    show("Training", [["Trainer", "Passes", "F", "CPU seconds"], *runs])
    rows: list[list[object]] = [["Trainer", "F", "Its seconds", "fastem's", "Ratio"]]
    for algorithm in peers:
        level = max(run.f1 for run in runs if run.trainer == algorithm) - SAME
        theirs, ours = least(algorithm, level), least("fastem", level)
        rows.append([algorithm, level, theirs, ours, theirs / ours])
    show("Training to the same F", rows)
    return own, peers["lbfgs"]


@click.command(cls=Command)
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True, help="The median is shown.")
def main(rounds: int) -> None:
    """Train on two fifths of BC2GM train, score on another, and tag the text of GE11."""
    texts = [Document(document.id, document.text) for document in fastem.read(events("GE11"))]
    systems = compare_training(read(SPLITS["BC2GM"][0]))
    tokens = len(segment(texts).starts)
    seconds = [[drain(system.pipe(texts)) for system in systems] for _ in range(rounds)]
    ours, theirs = 1e6 * np.median(seconds, axis=0) / tokens
    show(
        f"Tagging {tokens:,} tokens, in microseconds a token",
        [["python-crfsuite", "fastem", "Ratio"], [theirs, ours, theirs / ours]],
    )


if __name__ == "__main__":
    main()
