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
from fastem._kernels.scoring import Rows
from fastem._kernels.sheet import WORD_ATTRIBUTES, Reader, Sheet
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


def count_look_ups() -> tuple[Counter[tuple[str, int]], Counter[tuple[str, int]]]:
    """The fewest and the most weight look-ups that each stage can have made, which grow from now on.

    A key is a stage and the bytes of one of its tables. The two counts differ where they hang on what only a
    kernel sees: how full the parser's beam is, and how often the recogniser's cache of word scores is hit.
    """
    fewest, most = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    stored: dict[object, Tree] = {}

    def note(stage: str, model: Tree, low: int, high: int | None = None) -> None:
        key = stage, sum(value.nbytes for value in model.values() if isinstance(value, np.ndarray))
        fewest[key] += int(low)
        most[key] += int(low if high is None else high)

    def keep(call: Callable[[], Any], owner: object, own: Tree, *_: object) -> Any:
        stored[owner] = own
        return call()

    def tag(call: Callable[[], Any], analyser: BuiltinAnalyser, batch: Batch, sentences: Ints) -> Any:
        tagger = analyser.stored["tagger"]
        forms = batch.vocabulary.table[batch.words, ATTRIBUTES.index("form")]
        scored = offsets(~np.isin(forms, tagger["forms"][tagger["lexicon"][:, 1] >= 0]))
        note("Tags", tagger, np.diff(scored[batch.sentences])[sentences].sum() * len(tagger["templates"]))
        return call()

    def parse(call: Callable[[], Any], analyser: BuiltinAnalyser, batch: Batch, sentences: Ints) -> Any:
        parser, labeller = analyser.stored["parser"], analyser.stored["labeller"]
        tokens = int(np.diff(batch.sentences)[sentences].sum())
        one_state = 2 * (tokens - len(sentences)) * len(parser["templates"])
        note("Dependencies", parser, one_state, one_state * parser["beam"])
        note("Dependencies", labeller, tokens * len(labeller["templates"]))
        return call()

    def recognise(call: Callable[[], Any], member: Member, sheet: Sheet, *_: object) -> Any:
        templates = stored[member]["templates"]
        uncached = [text for text in templates if not _of_one_word(text)]
        note(
            "Entities", stored[member], *(len(Reader(own).matrix(sheet)[1]) for own in (uncached, templates))
        )
        return call()

    def detect(call: Callable[[], Any], classifier: Classifier, describe: Any, *_: object) -> Any:
        describe(Features(classifier._templates, rows := Rows()))
        for table in filter(None, (stored[classifier], stored[classifier].get("network"))):
            note(DETECTORS[describe.__self__.name], table, len(rows.arrays()[1]))
        return call()

    _wrap(Member, "__init__", keep)
    _wrap(Classifier, "__init__", keep)
    _wrap(BuiltinAnalyser, "tag", tag)
    _wrap(BuiltinAnalyser, "parse", parse)
    _wrap(Member, "tag", recognise)
    _wrap(Classifier, "scores", detect)
    return fewest, most


def _of_one_word(template: str) -> bool:
    places, names = zip(*(atom.split(".") for atom in template.split("+")), strict=True)
    return len(set(places)) == 1 and set(names) <= set(WORD_ATTRIBUTES)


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
    recipe = RECIPE | {"crf": RECIPE["crf"] | {"epochs": epochs, "averaged": max(1, epochs - unaveraged)}}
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
