"""The event paper's tables, with its own figures in brackets, and a chart of them."""

from __future__ import annotations

import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchmarks.common import PAPER, save_chart, scores, show
from fastem.evaluation import Report, Statistics, randomisation_test

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))


def beside(name: str, ours: Iterable[float], published: Iterable[float], form: str = ".1f") -> list[str]:
    return [name, *(f"{a:{form}} ({b:{form}})" for a, b in zip(ours, published, strict=True))]


def show_corpora(statistics: Statistics) -> None:
    """Tables 1 to 3."""
    corpora, transfers = statistics.corpora, PUBLISHED["table3"]
    sizes = [
        beside(size, (corpora[name].sizes()[size] for name in PAPER), figures, "d")
        for size, figures in PUBLISHED["table1"].items()
    ]
    show("Table 1: the train and devel splits", [["", *PAPER], *sizes])
    show(
        "Table 2: given entity types",
        [[f"{n}: {', '.join(sorted(corpora[n].entities))} ({PUBLISHED['table2'][n]})"] for n in PAPER],
    )
    rows = [
        beside(
            one,
            (statistics.transferable(one, other) * (one != other) for other in PAPER),
            transfers[one],
            "d",
        )
        for one in PAPER
    ]
    rows.append(beside("SUM", map(statistics.received, PAPER), transfers["SUM"], "d"))
    rows.append(beside("RATIO", map(statistics.ratio, PAPER), transfers["RATIO"], ".3g"))
    show("Table 3: events that can be transferred", [["From, to", *PAPER], *rows])


def show_methods(reports: Mapping[str, Report]) -> None:
    """Tables 5, 6, 7 and 10, and how far Multiple is ahead."""

    def table(title: str, key: str, heading: Iterable[str], ours: Mapping[str, Iterable[float]]) -> None:
        show(
            title, [["", *heading], *(beside(name, row, PUBLISHED[key][name]) for name, row in ours.items())]
        )

    table(
        "Table 5: pooled devel scores, FULL",
        "table5",
        [f"{part} {measure}" for part in ("Events", "Hedges", "Total") for measure in "RPF"],
        {name: [*scores(r.events), *scores(r.hedges), *scores(r.total)] for name, r in reports.items()},
    )
    table("Table 6: devel F by corpus", "table6", PAPER, {name: by_corpus(r) for name, r in reports.items()})
    kinds = {"Isolated, less PTM": "isolated_ungrouped", "Isolated": "isolated", "Overlapping": "overlapping"}
    table(
        "Table 7: F on isolated and overlapping types",
        "table7",
        kinds,
        {name: [r.subtotals[kind].f1 for kind in kinds.values()] for name, r in reports.items()},
    )
    tests = {name: randomisation_test(reports["multiple"], report) for name, report in reports.items()}
    rows = [[name, t.second.f1, t.difference, f"{t.p_value:.4f}"] for name, t in tests.items()]
    show("Multiple against each method", [["", "F", "Multiple less this", "p"], *rows])
    outside = {name: Counter(reports["multiple"].corpora[name].out_of_scope) for name in PUBLISHED["table10"]}
    rows = [
        [name, f"{types.total()} ({PUBLISHED['table10'][name]})", ", ".join(dict(types.most_common(3)))]
        for name, types in outside.items()
    ]
    show("Table 10: Multiple's events outside the scope", [["", "Found (judged)", "Commonest types"], *rows])


def by_corpus(report: Report) -> list[float]:
    return [report.corpora[name].total.f1 for name in PAPER]


def draw(reports: Mapping[str, Report], path: Path) -> None:
    """A bar for each method and corpus, with a line at the paper's figure."""
    from matplotlib.figure import Figure

    figure = Figure((10, 4), layout="constrained")
    axes, width = figure.subplots(), 0.85 / len(reports)
    for number, (name, report) in enumerate(reports.items()):
        places = [corpus + (number - (len(reports) - 1) / 2) * width for corpus in range(len(PAPER) + 1)]
        axes.bar(places, [*by_corpus(report), report.total.f1], width, label=name.title())
        published = [*PUBLISHED["table6"][name], PUBLISHED["table5"][name][-1]]
        label = "Published" if number == len(reports) - 1 else None
        axes.scatter(places, published, 110, "black", marker="_", label=label, zorder=2)
    axes.set_xticks(range(len(PAPER) + 1), [*PAPER, "Pooled"])
    axes.set_ylabel("Devel F, FULL criteria")
    figure.legend(loc="outside upper center", ncols=len(reports) + 1, frameon=False)
    save_chart(figure, path)
