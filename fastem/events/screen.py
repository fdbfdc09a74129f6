"""A cheap first look at trigger candidates. A sentence in which none passes is never parsed."""

from __future__ import annotations

from fastem._kernels.scoring import Scores, Sink, Weights
from fastem._kernels.screen import PLACES, describe_surface
from fastem._kernels.templates import Templates
from fastem.arrays import Floats, Ints
from fastem.events.dictionary import TriggerDictionary
from fastem.events.pieces import Pieces
from fastem.storage import Tree


class Screen:
    """Describes candidates by some templates."""

    def __init__(self, templates: list[str], triggers: TriggerDictionary) -> None:
        self._templates, self._triggers = Templates([templates], PLACES), triggers

    def describe(self, pieces: Pieces, words: Ints, sink: Sink) -> None:
        describe_surface(
            self._templates,
            sink,
            pieces.batch.vocabulary.table,
            pieces.words,
            pieces.sentences,
            pieces.entity_spans,
            pieces.entity_hashes,
            words,
            self._triggers.entries(pieces, words),
        )


class TrainedScreen(Screen):
    """One SVM, for whether a candidate has any label."""

    def __init__(self, stored: Tree, triggers: TriggerDictionary) -> None:
        super().__init__(stored["templates"], triggers)
        self._weights = Weights(stored["buckets"], stored["entries"], 1, stored["step"])

    def scores(self, pieces: Pieces, words: Ints) -> Floats:
        sink = Scores(self._weights)
        self.describe(pieces, words, sink)
        return sink.matrix()[:, 0]
