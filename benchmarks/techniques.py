"""What each technique is worth, on the paper's training sets: ``python -m benchmarks.techniques``."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from functools import partial
from math import inf

import click
import numpy as np

import fastem
from benchmarks.common import PAPER, events, held_out, scores, show
from benchmarks.multi_corpus import cues
from fastem.cli import Command, options
from fastem.corpora import Corpus, Exclusion, load_config, load_corpora
from fastem.evaluation import Report
from fastem.evaluation.significance import randomisation_test
from fastem.events.methods import train_events
from fastem.events.model import with_settings
from fastem.events.training import Setup
from fastem.events.tuning import Tuner, choose_folds
from fastem.recipes import read_recipe
from fastem.storage import Tree
from fastem.workers import in_processes


def without_equivalences(corpus: Corpus) -> Corpus:
    return replace(corpus, documents=[replace(document, equivalences=[]) for document in corpus.documents])


def recall_at(precision: float, report: Report) -> float:
    """The most events that a cut on the score can keep at this precision, in percent."""
    found = np.cumsum([right for _, right in sorted(report.scored, key=lambda pair: -pair[0])])
    return float(100 * found[found >= precision * np.arange(1, len(found) + 1)].max() / report.events.gold)


@click.command(cls=Command)
@options.workers
def main(workers: int) -> None:
    """Add one technique at a time. Every row has its thresholds tuned."""
    config, full = load_config("paper"), read_recipe("fastem.events")
    corpora = load_corpora([events(name, "train") for name in PAPER], config, Exclusion(held_out()))
    folds, recipe = choose_folds(corpora, full["tuning"] | {"enough_events": inf}), deepcopy(full)
    setup = Setup(fastem.load().analyser.stored, recipe, config, cues=cues())
    recipe["svm"] |= {"network": False, "weight": 1.0}
    recipe["settings"] |= {"merge_aliases": False, "beam": []}
    recipe["tuning"] |= {"ranker": {"fewest": inf}, "screened_out": 0}

    reports: dict[str, Report] = {}
    parts: list[Tree] = []

    def measure(name: str, rests: list[list[Corpus]] | None = None) -> None:
        click.echo(name, err=True)
        if rests:
            parts[:] = in_processes(
                (partial(train_events, rest, "multiple", setup) for rest in rests), workers
            )
        tried = [
            (with_settings(part, **recipe["settings"]), fold) for part, fold in zip(parts, folds, strict=True)
        ]
        reports[name] = Tuner(tried, corpora, setup).tune().report

    measure("SVMs alone", [list(map(without_equivalences, fold.rest)) for fold in folds])
    recipe["settings"]["merge_aliases"] = True
    measure("+ equivalent names", [fold.rest for fold in folds])
    recipe["svm"] = full["svm"]
    measure("+ networks", [fold.rest for fold in folds])
    recipe["tuning"]["ranker"] = full["tuning"]["ranker"]
    measure("+ ranker")
    recipe["tuning"] = full["tuning"]
    recipe["settings"] |= full["settings"]
    measure("+ screen and narrow beam: the default")

    rows: list[list[object]] = [
        ["", "Recall", "Precision", "F", "Recall at 80", "Gain", "p", "p against the first"]
    ]
    for (name, report), before in zip(reports.items(), [None, *reports.values()], strict=False):
        row: list[object] = [name, *scores(report.total), recall_at(0.8, report), "", "", ""]
        if before is not None:
            step, whole = (randomisation_test(report, other) for other in (before, reports["SVMs alone"]))
            row[-3:] = [step.difference, f"{step.p_value:.4f}", f"{whole.p_value:.4f}"]
        rows.append(row)
    show("Pooled FULL scores of the held-out folds", rows)


if __name__ == "__main__":
    main()
