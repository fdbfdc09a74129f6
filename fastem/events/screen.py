"""A cheap first look at trigger candidates. A sentence in which none passes is never parsed."""

from __future__ import annotations

from fastem._kernels.scoring import Scores, Sink, Weights
from fastem._kernels.screen import PLACES, describe_surface
from fastem._kernels.templates import Templates
from fastem.arrays import Floats
from fastem.events.dictionary import Candidates
from fastem.events.pieces import Pieces
from fastem.storage import Tree


def describe(templates: Templates, pieces: Pieces, candidates: Candidates, sink: Sink) -> None:
    """Send each candidate's features."""
    words, entities = (
        (pieces.batch.vocabulary.table, pieces.words),
        (pieces.entity_spans, pieces.entity_hashes),
    )
    describe_surface(templates, sink, *words, pieces.sentences, *entities, *candidates)


def compiled(templates: list[str]) -> Templates:
    return Templates([templates], PLACES)


class Screen:
    """One SVM, for whether a candidate has any label."""

    def __init__(self, stored: Tree) -> None:
        self._templates = compiled(stored["templates"])
        self._weights = Weights(stored["buckets"], stored["entries"], 1, stored["step"])

    def scores(self, pieces: Pieces, candidates: Candidates) -> Floats:
        sink = Scores(self._weights)
        describe(self._templates, pieces, candidates, sink)
        return sink.matrix()[:, 0]
