"""Event extraction with one trained set of detectors."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from fastem._kernels.hashing import hash_text
from fastem._kernels.runs import long_runs
from fastem.arrays import Floats, Mask, ints
from fastem.document import Document
from fastem.events.detection import Detected, Judge, detect
from fastem.events.detectors import PLACES, Context, Detector
from fastem.events.dictionary import Candidates, Dictionary, TriggerDictionary
from fastem.events.pieces import Pieces
from fastem.events.schema import Schema
from fastem.events.screen import Screen
from fastem.learning.classifier import Classifier
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser
from fastem.syntax.batch import Batch

Oracle = Callable[[Context, Judge], Judge]


def weigh(detector: Detector, scores: Floats, settings: Tree) -> tuple[Floats, Mask]:
    """Each label's margin, and whether it passes the detector's threshold."""
    found = detector.margins(scores)
    return found, detector.settle(found, found > settings["thresholds"][detector.name])


class Extractor:
    """A schema, dictionaries and four classifiers. ``advisers`` are the extractors that it stacks on."""

    def __init__(self, stored: Tree, advisers: Sequence[Extractor] = ()) -> None:
        self.schema = Schema(stored["schema"])
        self.settings: Tree = stored["settings"]
        self.triggers, self._cues = TriggerDictionary(stored["triggers"]), Dictionary(stored["cues"])
        self.screen = Screen(stored["screen"]) if "screen" in stored else None
        self.classifiers: dict[str, Classifier] = {
            name: Classifier(
                stored["detectors"][name], places, [adviser.classifiers[name] for adviser in advisers]
            )
            for name, places in PLACES.items()
        }

    def detect(
        self,
        documents: Sequence[Document],
        batch: Batch,
        analyser: Analyser,
        names: Mapping[str, str],
        domain: str | None = None,
        oracle: Oracle | None = None,
    ) -> Detected:
        """The structures in some documents. An ``oracle`` replaces the screen and may overrule the rest."""
        pieces = Pieces(documents, batch, self.schema, names)
        words = self.triggers.candidates(pieces)
        if self.screen is not None and oracle is None:
            passed = self.screen.scores(pieces, words) > self.settings["thresholds"]["screen"]
            words = Candidates(words.words[passed], words.classes[passed])

        def judge(detector: Detector) -> tuple[Floats, Mask]:
            domains = None if domain is None else np.full(len(detector.heads), hash_text(domain), np.uint64)
            return weigh(
                detector, self.classifiers[detector.name].scores(detector.describe, domains), self.settings
            )

        sentences = ints(long_runs(ints(words.words.searchsorted(pieces.sentences)), 0))
        graph = pieces.graph(analyser, sentences, self.settings.get("beam", ()))
        context = Context(pieces, graph, self.schema, self.triggers, self._cues, self.settings)
        return detect(context, words, judge if oracle is None else oracle(context, judge))
