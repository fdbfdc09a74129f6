"""What the bundled model's scores mean: ``python -m benchmarks.calibration [--chart FILE]``."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import click
import numpy as np

import fastem
from benchmarks.common import BUNDLED, events, save_chart, show
from fastem.cli import Command
from fastem.corpora import load_config, load_corpora
from fastem.evaluation import Counts, Report

LEVELS = (0.0, 0.5, 0.7, 0.9)
"""Of ``min_score``."""
MODES = {"given": "Given entities", "predict": "Raw text"}


def draw(reports: Mapping[str, Report], path: Path) -> None:
    """Precision against recall as the lowest score rises, and the share that is right at each score."""
    from matplotlib.figure import Figure

    figure = Figure((10, 4), layout="constrained")
    trade, reliability = figure.subplots(1, 2)
    reliability.plot([0, 1], [0, 1], color="lightgrey")
    for name, report in reports.items():
        scores, right = np.array(sorted(report.scored, key=lambda pair: -pair[0])).T
        ends = np.flatnonzero(np.diff(scores, append=-1))  # equal scores pass together
        found = right.cumsum()[ends]
        trade.plot(100 * found / report.events.gold, 100 * found / (ends + 1), label=name)
        reliability.plot(*([part.mean() for part in np.array_split(v, 10)] for v in (scores, right)), "o-")
    trade.set(xlabel="Recall of events", ylabel="Precision")
    reliability.set(xlabel="Score", ylabel="Share that is right")
    trade.legend(frameon=False)
    save_chart(figure, path)


@click.command(cls=Command)
@click.option("--chart", type=click.Path(path_type=Path), default="calibration.svg", show_default=True)
def main(chart: Path) -> None:
    """Pool the devel splits of the bundled model's corpora, each within its scope."""
    model, config = fastem.load(), load_config("bundled")
    gold = load_corpora([events(name, "devel") for name in BUNDLED], config)
    scopes = load_corpora([events(name, split) for name in BUNDLED for split in ("train", "devel")], config)

    def score(mode: str, level: float) -> Report:
        found = [model.pipe(corpus.documents, entities=mode, min_score=level) for corpus in gold]
        return fastem.evaluate(gold, found, config=config, scope=scopes)

    def cell(counts: Counts) -> str:
        return f"{counts.recall:.1f} / {counts.precision:.1f}"

    reports = {name: [score(mode, level) for level in LEVELS] for mode, name in MODES.items()}
    rows = [
        [name, f"{own[0].calibration_error:.3f}", *(cell(report.events) for report in own)]
        for name, own in reports.items()
    ]
    show("Events: calibration, and recall / precision at each --min-score", [["", "Error", *LEVELS], *rows])
    draw({name: own[0] for name, own in reports.items()}, chart)


if __name__ == "__main__":
    main()
