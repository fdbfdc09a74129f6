"""A model's candidates in documents that it has not seen, judged by the FULL criteria."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fastem.arrays import Floats, Mask, ints
from fastem.corpora import Corpus
from fastem.document import Document
from fastem.evaluation import Counts, full
from fastem.evaluation.report import Review
from fastem.evaluation.scope import Scope
from fastem.events.assembly import Assembler
from fastem.events.model import EventModel
from fastem.inputs import batches
from fastem.syntax.analyser import Analyser
from fastem.syntax.layout import segment


@dataclass
class Verdict:
    """A predicted event, hedge or span, and whether it was right."""

    kind: str
    score: float
    """An event's or a span's uncalibrated score, or a hedge's margin."""
    right: bool
    row: int = -1
    """Of an event's structure."""


def unanswered(gold: Document) -> Document:
    """A new document with the text and the given entities alone."""
    return Document(gold.id, gold.text, [e for e in gold.entities if e.given], metadata=gold.metadata)


class Trial:
    """One batch of held-out documents, with every structure that passes the model's thresholds."""

    def __init__(
        self,
        model: EventModel,
        analyser: Analyser,
        gold: list[Document],
        domain: str | None,
        scope: Scope | None,
    ) -> None:
        self.gold, self._scope = gold, scope
        inputs = [unanswered(document) for document in gold]
        self.detected = model.detector(analyser, domain)(inputs, segment(inputs))
        self._extractor = model.extractor(domain)

    def judge(
        self, margins: Floats, threshold: float, hedge_threshold: float, exclusive: bool = True
    ) -> tuple[list[dict[str, Counts]], list[Verdict]]:
        """Score the events that these margins give. Without ``exclusive``, rival readings all stay."""
        rows = ints(np.flatnonzero(margins > threshold))
        found = replace(self.detected, margins=margins).select(rows)
        found.modifiers = found.hedge_margins > hedge_threshold
        documents = [unanswered(document) for document in self.gold]
        origins = {id(event): row for event, row in Assembler(found, documents).assemble(exclusive)}
        counts, verdicts, hedges = [], [], found.context.schema.modifiers
        for gold, document in zip(self.gold, documents, strict=True):
            review = Review(gold, document if self._scope is None else self._scope.narrow(document)[0])
            counts.append(full.score(review, strict=False, core=False))
            for right, predictions in ((True, review.right), (False, review.spurious)):
                for name, event in predictions:
                    row = origins[id(event)]
                    if name == event.type:
                        verdicts.append(Verdict("event", event.score or 0, right, rows[row]))
                    else:
                        verdicts.append(Verdict("hedge", found.hedge_margins[row, hedges.index(name)], right))
            verdicts += _spans(review)
        return counts, verdicts

    def screen_scores(self) -> Floats:
        """The screen's score of the trigger of each right event."""
        screen, pieces = self._extractor.screen, self.detected.context.pieces
        assert screen is not None
        verdicts = self.judge(self.detected.margins, 0, np.inf)[1]
        rows = self.detected.accepted[[v.row for v in verdicts if v.kind == "event" and v.right]]
        candidates = self._extractor.triggers.candidates(pieces)
        return screen.scores(pieces, candidates)[
            candidates.words.searchsorted(self.detected.structures.heads[rows])
        ]

    def examples(self) -> tuple[Floats, Mask]:
        """The evidence for each structure that can be judged, and whether it gives a right event."""
        margins = self.detected.margins
        judged, right = np.zeros((2, len(margins)), bool)
        for verdict in self.judge(margins, -np.inf, np.inf, exclusive=False)[1]:
            if verdict.kind == "event":
                judged[verdict.row] = True
                right[verdict.row] |= verdict.right
        return self.detected.evidence()[judged], right[judged]


def _spans(review: Review) -> Iterator[Verdict]:
    """A site is right if it overlaps a gold one of its type."""
    used = {id(argument.target) for event in review.predicted.events for argument in event.arguments}
    for span in review.predicted.entities:
        if not span.given and id(span) in used:
            near = (e for e in review.gold.entities if e.start < span.end and span.start < e.end)
            yield Verdict("span", span.score or 0, any(entity.type == span.type for entity in near))


def by_domain(model: EventModel, corpus: Corpus) -> dict[str | None, list[Document]]:
    """A corpus's documents under the domain that the model knows each by."""
    groups = defaultdict(list)
    for document, domain in zip(corpus.documents, corpus.domains, strict=True):
        known = [name for name in (domain, corpus.name) if name in model.domains]
        if known or not model.domains:
            groups[known[0] if known else None].append(document)
    return groups


def run_trials(
    model: EventModel, analyser: Analyser, corpora: Sequence[Corpus], scopes: Sequence[Scope | None]
) -> Iterator[Trial]:
    for corpus, scope in zip(corpora, scopes, strict=True):
        for domain, documents in by_domain(model, corpus).items():
            yield from (Trial(model, analyser, batch, domain, scope) for batch in batches(documents))
