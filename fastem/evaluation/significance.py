"""The approximate randomisation test of a difference in F."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any

from fastem.errors import FastemError
from fastem.evaluation.report import Counts, Report, counts_table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

TRIALS = 10_000
_SWAPS_AT_ONCE = 1 << 21
"""Bounds the memory, whatever the number of trials."""
_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two systems' scores on the same documents."""

    first: Counts
    second: Counts
    p_value: float
    """How often chance alone gives a difference this large, in either direction."""
    trials: int
    notes: list[str]

    @property
    def difference(self) -> float:
        """The first F less the second, in points."""
        return self.first.f1 - self.second.f1

    def to_json(self) -> dict[str, Any]:
        rows = {"first": self.first.to_json(), "second": self.second.to_json()}
        return {**rows, "difference": self.difference, "p_value": self.p_value, "trials": self.trials}

    def __str__(self) -> str:
        table = counts_table("System", [("first", self.first), ("second", self.second)])
        return (
            f"{table}\n\nF1 difference {self.difference:+.2f}, p = {self.p_value:.4g} ({self.trials} trials)"
        )


def randomisation_test(
    first: Report,
    second: Report,
    *,
    trials: int = TRIALS,
    seed: int = 0,
    types: Collection[str] | None = None,
) -> Comparison:
    """Each trial swaps the two systems' counts in a random half of the documents. ``types`` narrows the F."""
    import numpy as np

    if trials < 1 or seed < 0:
        raise FastemError("the test needs at least one trial, and a seed that is not negative")
    if (first.criteria, first.strict, first.documents.keys()) != (
        second.criteria,
        second.strict,
        second.documents.keys(),
    ):
        raise FastemError("the two reports must score the same documents by the same criteria")
    names = sorted(first.documents)
    rows = [[_document_counts(report, name, types) for name in names] for report in (first, second)]
    ours, theirs = (np.array(list(map(astuple, side)), float).reshape(-1, 4) for side in rows)
    changes = (theirs - ours)[(theirs != ours).any(axis=1)]
    ours, theirs = ours.sum(axis=0), theirs.sum(axis=0)
    observed = abs(_f1(ours) - _f1(theirs))
    generator, step, as_large = np.random.default_rng(seed), _SWAPS_AT_ONCE // (len(changes) + 1) + 1, 0
    for done in range(0, trials, step):
        moved = (generator.random((min(step, trials - done), len(changes))) < 0.5) @ changes
        as_large += int((abs(_f1(ours + moved) - _f1(theirs - moved)) >= observed - _ROUNDING).sum())
    notes = [f"{side}: {note}" for side, r in (("first", first), ("second", second)) for note in r.notes]
    # The observed assignment counts as a trial, so p is never 0.
    return Comparison(
        sum(rows[0], Counts()), sum(rows[1], Counts()), (as_large + 1) / (trials + 1), trials, notes
    )


def _document_counts(report: Report, name: str, types: Collection[str] | None) -> Counts:
    return sum(
        (row for label, row in report.documents[name].items() if types is None or label in types), Counts()
    )


def _f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """``Counts.f1`` along the last axis, as a fraction."""
    gold, gold_matched, predicted, predicted_matched = counts.T
    divisor = gold_matched * predicted + predicted_matched * gold
    result: NDArray[np.float64] = 2 * gold_matched * predicted_matched / divisor.clip(1)
    return result
