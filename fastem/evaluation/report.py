"""The result of an evaluation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from fastem.document import Document, Entity, Event
from fastem.evaluation.tables import format_table

_COUNTS = ("gold", "gold_matched", "predicted", "predicted_matched")
_PERCENTAGES = ("recall", "precision", "f1")


@dataclass(slots=True)
class Counts:
    """One row of a report. Matching is many-to-many, so each side has its own matched count.

    >>> (Counts(3, 2, 1, 1) + Counts(1, 0, 3, 1)).f1
    50.0
    """

    gold: int = 0
    gold_matched: int = 0
    predicted: int = 0
    predicted_matched: int = 0

    @property
    def recall(self) -> float:
        """In percent; 0 when there is no gold."""
        return 100 * self.gold_matched / self.gold if self.gold else 0.0

    @property
    def precision(self) -> float:
        """In percent; 0 when nothing is predicted."""
        return 100 * self.predicted_matched / self.predicted if self.predicted else 0.0

    @property
    def f1(self) -> float:
        """In percent."""
        recall, precision = self.recall, self.precision
        return 2 * recall * precision / (recall + precision) if recall + precision else 0.0

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.gold + other.gold,
            self.gold_matched + other.gold_matched,
            self.predicted + other.predicted,
            self.predicted_matched + other.predicted_matched,
        )

    def to_json(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in _COUNTS + _PERCENTAGES}


@dataclass(slots=True)
class Review:
    """Two documents as they were scored, their annotations that found no match, and the right predictions.

    Each comes with the type under which it was counted, which for a hedge is the modifier.
    """

    gold: Document
    predicted: Document
    missed: list[tuple[str, Entity | Event]] = field(default_factory=list)
    spurious: list[tuple[str, Entity | Event]] = field(default_factory=list)
    right: list[tuple[str, Entity | Event]] = field(default_factory=list)


@dataclass(slots=True)
class Report:
    """Counts by document and type, and their sums. ``str(report)`` is a table."""

    criteria: str
    strict: bool
    documents: dict[str, dict[str, Counts]] = field(repr=False)
    """The counts of each gold document, by its id and then by type."""
    notes: list[str] = field(default_factory=list)
    """What the figures leave out or assume, such as documents with no prediction."""
    modifiers: frozenset[str] = field(default=frozenset(), repr=False)
    """The types that are hedges."""
    out_of_scope: dict[str, int] | None = field(default=None, repr=False)
    """How many predicted events a scope dropped, by type; ``None`` if no scope was applied."""
    corpora: dict[str, Report] = field(default_factory=dict, repr=False)
    """The reports that were pooled into this one."""
    subtotals: dict[str, Counts] = field(default_factory=dict, repr=False)
    """Of a pooled report: events, hedges, and isolated and overlapping types."""
    reviews: dict[str, Review] = field(default_factory=dict, repr=False, compare=False)
    """The mistakes in each document that has any, by its id."""
    scored: list[tuple[float, bool]] = field(default_factory=list, repr=False, compare=False)
    """The score of each predicted event or entity that has one, and whether it is right."""
    types: dict[str, Counts] = field(init=False, repr=False)
    total: Counts = field(init=False)
    """The micro-average."""

    def __post_init__(self) -> None:
        sums: dict[str, Counts] = {}
        for rows in self.documents.values():
            for name, counts in rows.items():
                sums[name] = sums.get(name, Counts()) + counts
        self.types = dict(sorted(sums.items()))
        self.total = sum(sums.values(), Counts())

    def subtotal(self, types: Iterable[str]) -> Counts:
        """The micro-average over some types."""
        return sum((self.types[name] for name in self.types.keys() & set(types)), Counts())

    @property
    def events(self) -> Counts:
        """The total less the hedges."""
        return self.subtotal(self.types.keys() - self.modifiers)

    @property
    def hedges(self) -> Counts:
        return self.subtotal(self.modifiers)

    @property
    def calibration_error(self) -> float | None:
        """How far scores lie from the share of right predictions, on average over ten bins of equal width."""
        gaps = [0.0] * 10
        for score, right in self.scored:
            gaps[max(0, min(int(10 * score), 9))] += score - right
        return sum(map(abs, gaps)) / len(self.scored) if self.scored else None

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {"total": self.total.to_json(), "types": _rows_json(self.types)}
        if self.out_of_scope is not None:
            record["out_of_scope"] = self.out_of_scope
        if self.corpora:
            record["corpora"] = {name: report.to_json() for name, report in self.corpora.items()}
            record["subtotals"] = _rows_json(self.subtotals)
        return record

    def __str__(self) -> str:
        rows = [*self.types.items(), ("TOTAL", self.total)]
        corpora = [(name, report.total) for name, report in self.corpora.items()]
        blocks = {"Type": rows, "Corpus": corpora, "Subtotal": list(self.subtotals.items())}
        return "\n\n".join(counts_table(heading, block) for heading, block in blocks.items() if block)


def counts_table(heading: str, rows: Iterable[tuple[str, Counts]]) -> str:
    table: list[list[object]] = [
        [heading, "Gold", "Matched", "Predicted", "Matched", "Recall", "Precision", "F1"]
    ]
    for name, row in rows:
        counts = [getattr(row, column) for column in _COUNTS]
        table.append([name, *counts, *(f"{getattr(row, column):.2f}" for column in _PERCENTAGES)])
    return format_table(table)


def _rows_json(rows: dict[str, Counts]) -> dict[str, dict[str, float]]:
    return {name: row.to_json() for name, row in rows.items()}
