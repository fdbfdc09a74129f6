"""Training the four detectors, each on gold and on what the one before it lets through."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from fastem._kernels.features import Features
from fastem._kernels.hashing import hash_texts
from fastem._kernels.scoring import MAX_CLASSES, Rows
from fastem._kernels.templates import Templates
from fastem.arrays import Floats, Mask, ints
from fastem.corpora import Config, Corpus
from fastem.errors import FastemError
from fastem.events import screen
from fastem.events.detection import detect
from fastem.events.detectors import PLACES, Context, Detector, TriggerDetector
from fastem.events.dictionary import Candidates, Dictionary, TriggerDictionary, store_entries, word_entries
from fastem.events.extractor import Extractor, weigh
from fastem.events.gold import Gold
from fastem.events.lexicon import learn_triggers
from fastem.events.pieces import Pieces
from fastem.events.schema import Schema, learn_schema
from fastem.events.scopes import Scopes
from fastem.learning.classifier import Classifier, advice
from fastem.learning.one_vs_rest import fit
from fastem.storage import Tree
from fastem.syntax.layout import segment
from fastem.syntax.loading import load_analyser


@dataclass
class Setup:
    """All that training takes, apart from the corpora and the method."""

    syntax: Tree
    recipe: Tree
    config: Config
    workers: int = 1
    triggers: Mapping[str, str] = field(default_factory=dict)
    """Further trigger candidates, each with a class."""
    cues: Mapping[str, str] = field(default_factory=dict)
    """Further hedge cues, each with a class."""


class Trainer:
    """Learns one extractor from some corpora. Without options, that is the Merge method.

    ``filtered`` makes it Multiple, ``adapted`` EasyAdapt, and ``advisers`` Stacking.
    """

    def __init__(
        self,
        corpora: Sequence[Corpus],
        setup: Setup,
        *,
        filtered: bool = False,
        adapted: bool = False,
        advisers: Sequence[Extractor] = (),
    ) -> None:
        self._setup, self._advisers, recipe, config = setup, advisers, setup.recipe, setup.config
        documents = [document for corpus in corpora for document in corpus.documents]
        self._ancestry = [
            (ancestor, child) for child in config.parents for ancestor in _ancestors(child, config.parents)
        ]
        rivals = [*self._ancestry, *(pair[::-1] for pair in config.overlaps)]
        min_count = config.min_structure_count or recipe["min_structure_count"]
        stored_schema = learn_schema(documents, config.groups, rivals, min_count, recipe["rarest_structure"])
        if not stored_schema["events"]:
            raise FastemError(
                f"there are no events to learn from in {', '.join(corpus.name for corpus in corpora)}"
            )
        schema = Schema(stored_schema)
        if max(len(schema.predicted), len(schema.roles), len(schema.modifiers)) >= MAX_CLASSES:
            raise FastemError(f"a model can have at most {MAX_CLASSES - 1} event types, roles or modifiers")

        pieces = Pieces(documents, segment(documents), schema, {})
        graph = pieces.graph(load_analyser(setup.syntax), pieces.batch.every_sentence)
        self._gold = Gold(documents, pieces, graph, schema)
        self.scopes = Scopes(corpora, schema, self._gold) if filtered else None
        self._domains = hash_texts(name for corpus in corpora for name in corpus.domains) if adapted else None
        owners = np.repeat(np.arange(len(corpora)), [len(corpus.documents) for corpus in corpora])
        sources = ints(owners[pieces.documents_of(ints(np.arange(len(pieces.keys))))])
        triggers = learn_triggers(pieces, graph, schema, self._gold, sources, setup.triggers, recipe)
        own_cues = {word: name for name, words in recipe["cues"].items() for word in words.split()}
        cues = store_entries(word_entries({**setup.cues, **own_cues}))
        self.context = Context(
            pieces, graph, schema, TriggerDictionary(triggers), Dictionary(cues), recipe["settings"]
        )
        self._stored = {
            "schema": stored_schema,
            "settings": recipe["settings"],
            "triggers": triggers,
            "cues": cues,
            "detectors": {},
        }

    def train(self) -> Tree:
        """The stored form of the extractor."""
        detect(self.context, self.context.triggers.candidates(self.context.pieces), self._learn)
        return self._stored

    def _learn(self, detector: Detector) -> tuple[Floats, Mask]:
        recipe = self._setup.recipe["svm"] | self._setup.recipe[detector.name]
        documents = self.context.pieces.documents_of(detector.heads)
        labels, keys = self._gold.answers(detector)
        positive = np.column_stack([~labels.any(axis=1), labels])
        used = (
            np.ones_like(positive)
            if self.scopes is None
            else self.scopes.rows(detector, labels, keys, documents)
        )
        if detector.allowed is not None:
            used[:, 1:] &= detector.allowed
        if isinstance(detector, TriggerDetector):
            self._inherit(positive[:, 1:], used[:, 1:])
            self._learn_screen(detector.candidates, used[:, :1], ~positive[:, :1])

        rows = Rows()
        templates = Templates(recipe["templates"].values(), PLACES[detector.name])
        advisers = [adviser.classifiers[detector.name] for adviser in self._advisers]
        domains = None if self._domains is None else self._domains[documents]
        detector.describe(Features(templates, rows, domains, advice(advisers, detector.describe)))
        weights = fit(rows, used, positive, recipe, self._setup.workers)
        stored = {"labels": detector.labels, "templates": recipe["templates"], **weights}
        self._stored["detectors"][detector.name] = stored
        if "training_threshold" not in recipe:
            return labels.astype(np.float32), labels
        if "network" in stored:  # the next detector learns from hopeless candidates too
            stored = stored | {"network": stored["network"] | {"hopeless": np.inf}}
        scores = Classifier(stored, PLACES[detector.name], advisers).scores(detector.describe, domains)
        margins = weigh(detector, scores, self.context.settings)[0]
        passed = margins > recipe["training_threshold"]
        return margins, labels | detector.settle(margins, passed)

    def _learn_screen(self, candidates: Candidates, used: Mask, positive: Mask) -> None:
        recipe, rows = self._setup.recipe["svm"] | self._setup.recipe["screen"], Rows()
        screen.describe(screen.compiled(recipe["templates"]), self.context.pieces, candidates, rows)
        self._stored["screen"] = {"templates": recipe["templates"], **fit(rows, used, positive, recipe, 1)}

    def _inherit(self, positive: Mask, used: Mask) -> None:
        """Count each type's positives for its ancestors too."""
        schema = self.context.schema
        for ancestor, child in self._ancestry:
            if {ancestor, child} <= set(schema.event_types):
                rows = positive[:, schema.label(child)] & used[:, schema.label(child)]
                positive[rows, schema.label(ancestor)] = used[rows, schema.label(ancestor)] = True


def _ancestors(name: str, parents: Mapping[str, str]) -> list[str]:
    return [parents[name], *_ancestors(parents[name], parents)] if name in parents else []
