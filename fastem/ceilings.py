"""Where a model loses its score: the same documents, with one more detector's answers supplied each time."""

from __future__ import annotations

from functools import partial

import numpy as np

from fastem.arrays import Floats, Mask
from fastem.corpora import Config, Corpus, CorpusSource, load_config, load_corpora
from fastem.document import Document
from fastem.errors import FastemError
from fastem.evaluation import Counts, full
from fastem.evaluation.report import Review
from fastem.evaluation.scope import Scope
from fastem.events.assembly import Assembler
from fastem.events.detection import Judge
from fastem.events.detectors import PLACES, Context, Detector
from fastem.events.gold import Gold
from fastem.events.trials import unanswered
from fastem.inputs import batches
from fastem.model import Model, Place, load
from fastem.syntax.layout import segment

STAGES = ("As predicted", "Gold triggers", "Gold arguments", "Gold structures", "Gold hedges")
"""Each includes those before it, so the last is all that the candidates allow."""


def measure_ceilings(
    corpus: CorpusSource,
    model: Place | Model | None = None,
    *,
    config: Place | Config | None = None,
    domain: str | None = None,
    encoding: str = "utf-8",
) -> dict[str, Counts]:
    """The FULL counts on an annotated corpus at each of ``STAGES``, within the corpus's own scope."""
    loaded, rules = model if isinstance(model, Model) else load(model), load_config(config)
    if loaded.events is None:
        raise FastemError("this model finds no events")
    detect = loaded.events.detector(loaded.analyser, domain)
    own: Corpus = load_corpora([corpus], rules, encoding=encoding)[0]
    scope = Scope.of(own.documents, own.scope, partial=own.partial_scope, groups=rules.groups)
    if not scope.event_types:
        raise FastemError(f"there are no events in {own.name or 'the documents'}")
    totals = dict.fromkeys(STAGES, Counts())
    for golds in batches(own.documents):
        for supplied, stage in enumerate(STAGES):
            found = [unanswered(gold) for gold in golds]
            oracle = partial(_oracle, golds, list(PLACES)[:supplied]) if supplied else None
            Assembler(detect(found, segment(found), oracle=oracle), found).assemble()
            for gold, document in zip(golds, found, strict=True):
                rows = full.score(Review(gold, scope.narrow(document)[0]), strict=False, core=False)
                totals[stage] = sum(rows.values(), totals[stage])
    return totals


def _oracle(documents: list[Document], supplied: list[str], context: Context, judge: Judge) -> Judge:
    gold = Gold(documents, context.pieces, context.graph, context.schema)
    if "structure" in supplied:
        context.settings = context.settings | {"ranker": None}

    def answer(detector: Detector) -> tuple[Floats, Mask]:
        if detector.name not in supplied:
            return judge(detector)
        labels = gold.answers(detector)[0]
        scores = np.where(np.column_stack([~labels.any(axis=1), labels]), 1, -1).astype(np.float32)
        return np.maximum(detector.margins(scores), 1), labels

    return answer
