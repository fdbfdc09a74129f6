"""The result of an evaluation."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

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
class Report:
    """Counts by document and type, and their sums. ``str(report)`` is a table."""

    criteria: str
    strict: bool
    documents: dict[str, dict[str, Counts]] = field(repr=False)
    """The counts of each gold document, by its id and then by type."""
    notes: list[str] = field(default_factory=list)
    """What the figures leave out or assume, such as documents with no prediction."""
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

    def to_json(self) -> dict[str, Any]:
        return {"total": self.total.to_json(), "types": {n: row.to_json() for n, row in self.types.items()}}

    def __str__(self) -> str:
        table = [["Type", "Gold", "Matched", "Predicted", "Matched", "Recall", "Precision", "F1"]]
        for name, row in [*self.types.items(), ("TOTAL", self.total)]:
            counts = [str(getattr(row, column)) for column in _COUNTS]
            table.append([name, *counts, *(f"{getattr(row, column):.2f}" for column in _PERCENTAGES)])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return "\n".join(
            "  ".join([cells[0].ljust(widths[0]), *map(str.rjust, cells[1:], widths[1:])]) for cells in table
        )
