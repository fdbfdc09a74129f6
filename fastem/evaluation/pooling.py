"""One report from several corpora's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from fastem.errors import FastemError
from fastem.evaluation.report import Report


def isolated_and_overlapping(scopes: Iterable[Collection[str]]) -> tuple[frozenset[str], frozenset[str]]:
    """The types in one scope alone, and those in several.

    >>> isolated_and_overlapping([{"Binding", "Process"}, {"Binding"}])
    (frozenset({'Process'}), frozenset({'Binding'}))
    """
    corpora = Counter(name for scope in scopes for name in set(scope))
    isolated = frozenset(name for name, number in corpora.items() if number == 1)
    return isolated, frozenset(corpora) - isolated


def pool(
    reports: Mapping[str, Report],
    scopes: Iterable[Collection[str]] | None = None,
    grouped: Collection[str] = (),
) -> Report:
    """The micro-average over corpora, whose documents become ``CORPUS/ID``.

    ``scopes`` are each corpus's event types, by default those of its gold. Isolated types get a second
    subtotal without the ``grouped`` ones, which share their structures with other types.
    """
    settings = {(report.criteria, report.strict) for report in reports.values()}
    if len(settings) != 1:
        raise FastemError("pooling needs one or more reports, all made by the same criteria")
    dropped = [Counter(r.out_of_scope) for r in reports.values() if r.out_of_scope is not None]
    pooled = Report(
        *settings.pop(),
        documents={f"{name}/{key}": rows for name, r in reports.items() for key, rows in r.documents.items()},
        notes=[f"{name}: {note}" for name, report in reports.items() for note in report.notes],
        modifiers=frozenset().union(*(report.modifiers for report in reports.values())),
        out_of_scope=dict(sum(dropped, Counter[str]()).most_common()) if dropped else None,
        corpora=dict(reports),
        reviews={f"{name}/{key}": item for name, r in reports.items() for key, item in r.reviews.items()},
        scored=[pair for report in reports.values() for pair in report.scored],
    )
    if scopes is None:
        scopes = [{name for name, row in r.types.items() if row.gold} - r.modifiers for r in reports.values()]
    isolated, overlapping = isolated_and_overlapping(scopes)
    pooled.subtotals = {
        "events": pooled.events,
        "hedges": pooled.hedges,
        "isolated": pooled.subtotal(isolated),
        "isolated_ungrouped": pooled.subtotal(isolated.difference(grouped)),
        "overlapping": pooled.subtotal(overlapping),
    }
    return pooled
