"""Scoring entities by exact span and type, with BioCreative's alternatives where the gold has them."""

from __future__ import annotations

from collections import defaultdict

from fastem.document import ALTERNATIVES
from fastem.evaluation.report import Counts, Review
from fastem.evaluation.spans import entity_span


def score(review: Review, strict: bool) -> dict[str, Counts]:
    """Counts by type. ``strict`` leaves the alternatives out.

    As in BioCreative's scorer, a prediction that equals an alternative is never wrong, but it is the gold
    entities found that count towards precision.
    """
    gold, predicted = review.gold, review.predicted
    wanted = {entity_span(entity): entity for entity in gold.entities if entity.given}
    found = {entity_span(entity): entity for entity in predicted.entities if entity.given}
    alternatives = set() if strict else {tuple(span) for span in gold.metadata.get(ALTERNATIVES, ())}
    labels = {span[0] for span in wanted}
    variants = {span for span in found if span[1:3] in alternatives and span[0] in labels}
    rows: dict[str, Counts] = defaultdict(Counts)
    for span, entity in wanted.items():
        label, start, end, _ = span
        hit = span in found or any(v[0] == label and v[1] < end and start < v[2] for v in variants)
        rows[label] += Counts(1, hit, hit, hit)
        if not hit:
            review.missed.append((label, entity))
    for span, entity in found.items():
        if span in wanted or span in variants:
            review.right.append((entity.type, entity))
        else:
            rows[entity.type].predicted += 1
            review.spurious.append((entity.type, entity))
    return dict(rows)
