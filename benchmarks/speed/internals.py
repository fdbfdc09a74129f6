"""All that the suite knows of the insides of ``fastem.events`` and ``fastem.entities``.

What watches a stage leaves its wrappers in place, so it needs a process of its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchmarks.speed.timing import CPU
from fastem import Document, Model, pipeline
from fastem._kernels.features import Features
from fastem._kernels.scoring import Rows, Scores
from fastem._kernels.sheet import Reader, Sheet
from fastem._kernels.words import ATTRIBUTES
from fastem.arrays import Hashes, Ints, Mask, offsets
from fastem.corpora import Corpus
from fastem.entities.atoms import Atoms, attributes
from fastem.entities.examples import Examples
from fastem.entities.lists import Lists
from fastem.entities.members import Member
from fastem.entities.recogniser import Recogniser
from fastem.entities.tags import BEGIN, END, SINGLE
from fastem.entities.training import member_recipe, train_recogniser
from fastem.entities.units import Units
from fastem.events import assembly, detectors, pieces, training
from fastem.events.dictionary import Candidates
from fastem.events.screen import Screen
from fastem.formats.mentions import add_entity
from fastem.inputs import batches, prepare
from fastem.learning import one_vs_rest
from fastem.learning.classifier import Classifier
from fastem.learning.liblinear import solve
from fastem.recipes import read_recipe
from fastem.storage import Tree
from fastem.syntax.batch import Batch
from fastem.syntax.builtin import BuiltinAnalyser
from fastem.syntax.layout import segment

DETECTORS = {"trigger": "Triggers", "argument": "Arguments", "structure": "Structures", "hedge": "Hedges"}
STAGES: dict[str, tuple[object, list[str]]] = {
    "Sentences and tokens": (pipeline, ["segment"]),
    "Entities": (Recogniser, ["annotate"]),
    "Abbreviations": (pipeline, ["follow_definitions"]),
    "Pieces": (pieces.Pieces, ["__init__"]),
    "Screen": (Screen, ["scores"]),
    "Tags": (BuiltinAnalyser, ["tag"]),
    "Dependencies": (BuiltinAnalyser, ["parse"]),
    "Graph": (pieces.Pieces, ["graph"]),
    "Triggers": (detectors.TriggerDetector, ["__init__", "describe"]),
    "Arguments": (detectors.ArgumentDetector, ["__init__", "describe"]),
    "Structures": (detectors.StructureDetector, ["__init__", "describe"]),
    "Hedges": (detectors.HedgeDetector, ["__init__", "describe"]),
    "Building events": (assembly.Assembler, ["__init__", "assemble"]),
}
RECIPE = read_recipe("fastem.entities")
TEMPLATES = member_recipe(RECIPE, RECIPE["single"])["templates"]


def count_tokens(documents: list[Document]) -> int:
    return len(segment(documents).starts)


def _wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """Route a function's calls through ``wrapper``, which gets the call ready to make, then its arguments."""
    function = getattr(owner, name)
    setattr(owner, name, lambda *args, **kwargs: wrapper(partial(function, *args, **kwargs), *args))


def clock_stages() -> dict[str, float]:
    """The CPU seconds of each stage, which grow from now on."""
    seconds = dict.fromkeys(STAGES, 0.0)

    def clocked(name: str, call: Callable[[], Any], *_: object) -> Any:
        start = CPU() - sum(seconds.values())  # the stages within keep their own time
        result = call()
        seconds[name] += CPU() - sum(seconds.values()) - start
        return result

    for name, (owner, methods) in STAGES.items():
        for method in methods:
            _wrap(owner, method, partial(clocked, name))
    return seconds


def count_look_ups() -> Counter[tuple[str, int]]:
    """The weight look-ups made from now on. A key is a stage and the bytes of one of its tables."""
    counts = Counter[tuple[str, int]]()
    stored: dict[object, Tree] = {}

    def note(stage: str, model: Tree, count: int) -> None:
        counts[stage, sum(v.nbytes for v in model.values() if isinstance(v, np.ndarray))] += int(count)

    def keep(call: Callable[[], Any], owner: object, own: Tree, *_: object) -> Any:
        stored[owner] = own
        return call()

    def tag(call: Callable[[], Any], analyser: BuiltinAnalyser, batch: Batch, sentences: Ints) -> Any:
        tagger = analyser.stored["tagger"]
        forms = batch.vocabulary.table[batch.words, ATTRIBUTES.index("form")]
        scored = offsets(~np.isin(forms, tagger["forms"][tagger["lexicon"][:, 1] >= 0]))
        note("Tags", tagger, np.diff(scored[batch.sentences])[sentences].sum() * len(tagger["templates"]))
        return call()

    def attach(call: Callable[[], Any], analyser: BuiltinAnalyser, *_: object) -> None:
        note("Dependencies", analyser.stored["parser"], call())

    def label(call: Callable[[], Any], analyser: BuiltinAnalyser, batch: Batch, *rest: Any) -> Any:
        labeller, tokens = analyser.stored["labeller"], np.diff(batch.sentences)[rest[0]].sum()
        note("Dependencies", labeller, tokens * len(labeller["templates"]))
        return call()

    def recognise(call: Callable[[], Any], member: Member, *_: object) -> Any:
        before = member._thread.scorer.look_ups if hasattr(member._thread, "scorer") else 0
        tags = call()
        note("Entities", stored[member], member._thread.scorer.look_ups - before)
        return tags

    def screen(call: Callable[[], Any], own: Screen, _: object, candidates: Candidates) -> Any:
        note("Screen", stored[own], len(candidates.words) * len(stored[own]["templates"]))
        return call()

    def detect(call: Callable[[], Any], own: Classifier, describe: Any, *_: object) -> Any:
        describe(Features(own._templates, sink := Scores(own._weights, own._network)))
        for table, count in zip((stored[own].get("network"), stored[own]), sink.look_ups, strict=True):
            if table:
                note(DETECTORS[describe.__self__.name], table, count)
        return call()

    for owner in (Member, Screen, Classifier):
        _wrap(owner, "__init__", keep)
    _wrap(BuiltinAnalyser, "tag", tag)
    _wrap(BuiltinAnalyser, "_attach", attach)
    _wrap(BuiltinAnalyser, "parse", label)
    _wrap(Member, "tag", recognise)
    _wrap(Screen, "scores", screen)
    _wrap(Classifier, "scores", detect)
    return counts


class Lesson(NamedTuple):
    """What one detector learns from."""

    matrix: csr_array
    features: Hashes
    """The hash of each column."""
    problems: list[tuple[Ints, Mask]]
    """Each class's rows, and which of them are positive."""
    cost: float
    tolerance: float
    fit: Callable[[], object]
    """Learns its SVMs as fastem does, and returns the number of weights."""


def collect_lessons() -> dict[str, Lesson]:
    """The last lesson of each detector that this process trains from now on."""
    lessons, current = {}, dict[str, Any]()
    sparse_matrix = one_vs_rest.sparse_matrix

    def learn(call: Callable[[], Any], _: object, detector: detectors.Detector) -> Any:
        current["name"] = DETECTORS[detector.name]
        return call()

    def gather(call: Callable[[], Any], rows: Rows, min_count: int) -> Any:
        current.update(rows=rows, min_count=min_count)
        return call()

    def note(
        call: Callable[[], Any], _: object, problems: Any, cost: float, tolerance: float, *__: int
    ) -> Any:
        rows, min_count = current["rows"], current["min_count"]

        def fit() -> int:
            solutions = solve(sparse_matrix(rows, min_count)[0], problems, cost, tolerance, 1)
            return int(sum(map(np.count_nonzero, solutions)))

        (values, columns, starts), features = rows.arrays(), rows.features()
        matrix = csr_array((values, columns, starts), (len(starts) - 1, len(features)))
        pairs = [(problem.rows, problem.positive) for problem in problems]
        lessons[current["name"]] = Lesson(matrix, features, pairs, cost, tolerance, fit)
        return call()

    _wrap(training.Trainer, "_learn", learn)
    _wrap(one_vs_rest, "sparse_matrix", gather)
    _wrap(one_vs_rest, "solve", note)
    return lessons


def train_crf(train: list[Document], syntax: Model, epochs: int) -> Model:
    unaveraged = RECIPE["crf"]["epochs"] - RECIPE["crf"]["averaged"]
    recipe = RECIPE | {
        "tune": False,
        "crf": RECIPE["crf"] | {"epochs": epochs, "averaged": max(1, epochs - unaveraged)},
    }
    return Model(syntax.parts | {"entities": train_recogniser([Corpus("", train)], syntax.analyser, recipe)})


def sequences(sheet: Sheet, units: Units) -> Iterator[list[list[bytes]]]:
    """Each sentence's features, by name."""
    hashes, columns, starts = Reader(TEMPLATES).matrix(sheet)
    names, bounds = np.array([b"%x" % value for value in hashes.tolist()], object)[columns], starts.tolist()
    for first, end in pairwise(units.sentences.tolist()):
        yield [names[a:b].tolist() for a, b in pairwise(bounds[first : end + 1])]


class CrfFeatures:
    """The features and tags of fastem's CRF, for another to learn from and to tag with."""

    def __init__(self, train: list[Document], syntax: Model) -> None:
        self._examples = Examples([Corpus("", train)], syntax.analyser, RECIPE, attributes(TEMPLATES))
        self._analyser, self._lists = syntax.analyser, Lists(self._examples.lists)

    def examples(self) -> Iterator[tuple[list[list[bytes]], list[str]]]:
        """Each training sentence's features and tags."""
        own = self._examples
        tags = np.split(own.gold.tags.astype(str), own.units.sentences[1:-1])
        return zip(sequences(own.sheet, own.units), (labels.tolist() for labels in tags), strict=True)

    def pipe(self, tagger: Any, texts: Iterable[Document]) -> Iterator[Document]:
        """New documents, with the entities that a python-crfsuite tagger finds."""
        types = self._examples.gold.types
        for documents in batches(map(prepare, texts)):
            units = Units(documents, segment(documents))
            atoms = Atoms(units, self._analyser, self._examples.words)
            sheet = atoms.sheet(attributes(TEMPLATES), [self._lists], np.zeros_like(units.every_sentence))
            tags = [int(tag) for items in sequences(sheet, units) for tag in tagger.tag(items)]
            for document in documents:
                document.entities = []
            first, depths, origins = 0, offsets(units.brackets), units.batch.documents
            for unit in np.flatnonzero(tags).tolist():
                number, position = divmod(tags[unit], 4)
                first, own = unit if position in (BEGIN, SINGLE) else first, units.documents[unit]
                if position >= END and units.documents[first] == own and depths[first] == depths[unit + 1]:
                    start, end = units.starts[first] - origins[own], units.ends[unit] - origins[own]
                    add_entity(documents[own], types[number - 1], int(start), int(end))
            yield from documents
