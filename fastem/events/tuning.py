"""What held-out folds teach a model: a ranker, thresholds, calibration, and an estimate of its score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fastem._kernels.evidence import rank
from fastem.arrays import Floats
from fastem.corpora import Corpus
from fastem.evaluation import Counts, Report
from fastem.evaluation.scope import Scope
from fastem.events.assembly import margin_of
from fastem.events.model import EventModel, with_settings
from fastem.events.ranker import fit_ranker
from fastem.events.training import Setup
from fastem.events.trials import Trial, Verdict, run_trials
from fastem.learning.calibration import fit_curve
from fastem.learning.folds import deal, select
from fastem.storage import Tree
from fastem.syntax.loading import load_analyser


@dataclass
class Fold:
    rest: list[Corpus]
    held: list[Corpus]


class Tuning(NamedTuple):
    """The settings that served best, and how they scored on the held-out documents."""

    settings: Tree
    report: Report

    def apply(self, part: Tree) -> Tree:
        """An ``events`` part with these settings, and the estimate of its score."""
        scores = {name: round(getattr(self.report.total, name), 1) for name in ("recall", "precision", "f1")}
        estimate = scores | {"documents": len(self.report.documents)}
        return with_settings(part, **self.settings) | {"estimate": estimate}


class Cut(NamedTuple):
    """The best F as a fraction, and the score that a prediction needs for it."""

    f1: float
    score: float


def choose_folds(corpora: Sequence[Corpus], recipe: Tree) -> list[Fold]:
    """As many folds as hold enough events, leaving out any that would take all of a corpus's."""
    folds: list[Fold] = []
    for masks in deal(corpora, recipe["folds"]):
        rest = [select(corpus, ~mask) for corpus, mask in zip(corpora, masks, strict=True)]
        held = [select(corpus, mask) for corpus, mask in zip(corpora, masks, strict=True)]
        whole = all(_events([part]) or not _events([c]) for part, c in zip(rest, corpora, strict=True))
        if whole and sum(_events(fold.held) for fold in folds) < recipe["enough_events"]:
            folds.append(Fold(rest, held))
    return folds if any(_events(fold.held) for fold in folds) else []


def _events(corpora: Sequence[Corpus]) -> int:
    return sum(len(document.events) for corpus in corpora for document in corpus.documents)


class Tuner:
    """Chooses settings on the folds, given each fold's own ``events`` part."""

    def __init__(self, tried: Sequence[tuple[Tree, Fold]], corpora: Sequence[Corpus], setup: Setup) -> None:
        self._tried, self._recipe, self._analyser = tried, setup.recipe["tuning"], load_analyser(setup.syntax)
        self._scopes = [
            Scope.of(c.documents, c.scope, partial=c.partial_scope, groups=setup.config.groups)
            if len(corpora) > 1
            else None
            for c in corpora
        ]
        self._usual = setup.recipe["settings"]["thresholds"]

    def tune(self) -> Tuning:
        thresholds = self._usual | {"screen": self._screen(), "structure": self._recipe["shortlist"]}
        trials = self._run(thresholds)
        gold = [event for trial in trials for document in trial.gold for event in document.events]

        def best(margins: list[Floats]) -> Cut:
            return _best_cut(_judge(trials, margins, -np.inf, np.inf)[1], "event", len(gold), 0.5)

        margins, ranker = [trial.detected.margins for trial in trials], None
        cut = best(margins)
        if (ranked := _rank(trials, self._recipe["ranker"])) and (other := best(ranked[0])).f1 > cut.f1:
            cut, (margins, ranker) = other, ranked
        threshold = margin_of(cut.score)
        verdicts = _judge(trials, margins, threshold, self._recipe["lowest_hedge"])[1]
        hedges = sum(len(event.modifiers) for event in gold)
        thresholds["hedge"] = _best_cut(verdicts, "hedge", hedges, self._usual["hedge"]).score
        settings = dict[str, Any](
            thresholds=thresholds if ranker else thresholds | {"structure": threshold},
            ranker=ranker and ranker | {"threshold": threshold},
            curves={kind: _anchored(_curve(verdicts, kind)) for kind in ("event", "span")},
            least_with_doubt=round(self._recipe["least_with_doubt"] * cut.f1, 4),
        )
        counts = _judge(trials, margins, threshold, thresholds["hedge"])[0]
        modifiers = frozenset(modifier for event in gold for modifier in event.modifiers)
        report = Report("full", False, {str(i): rows for i, rows in enumerate(counts)}, [], modifiers)
        report.scored = [(verdict.score, verdict.right) for verdict in verdicts if verdict.kind == "event"]
        return Tuning(settings, report)

    def _run(self, thresholds: Tree) -> list[Trial]:
        models = ((EventModel(with_settings(own, thresholds=thresholds)), fold) for own, fold in self._tried)
        return [
            t for model, fold in models for t in run_trials(model, self._analyser, fold.held, self._scopes)
        ]

    def _screen(self) -> float:
        """The highest threshold that costs few enough right events."""
        passing = np.sort(np.concatenate([trial.screen_scores() for trial in self._run(self._usual)]))
        lost = int(self._recipe["screened_out"] * len(passing))
        found = min(round(float(passing[lost - 1]), 3), self._recipe["highest_screen"]) if lost else None
        return float(self._usual["screen"] if found is None else found)


def _judge(
    trials: Sequence[Trial], margins: Sequence[Floats], threshold: float, hedge_threshold: float
) -> tuple[list[dict[str, Counts]], list[Verdict]]:
    results = [t.judge(own, threshold, hedge_threshold) for t, own in zip(trials, margins, strict=True)]
    return [rows for counts, _ in results for rows in counts], [v for _, own in results for v in own]


def _rank(trials: Sequence[Trial], recipe: Tree) -> tuple[list[Floats], Tree] | None:
    """Each trial's margins by a ranker that learned from the other half, and the ranker of them all."""
    examples = [trial.examples() for trial in trials]
    halves = [examples[1::2], examples[::2]]
    if min(sum(len(right) for _, right in half) for half in halves) < recipe["fewest"]:
        return None
    rankers = [
        fit_ranker(np.concatenate([e for e, _ in own]), np.concatenate([r for _, r in own]), recipe)
        for own in (*halves, examples)
    ]
    return [rank(trial.detected.evidence(), **rankers[i % 2]) for i, trial in enumerate(trials)], rankers[2]


def _curve(verdicts: Sequence[Verdict], kind: str) -> Tree | None:
    own = [verdict for verdict in verdicts if verdict.kind == kind]
    return fit_curve(np.array([v.score for v in own]), np.array([v.right for v in own], bool))


def _anchored(curve: Tree | None) -> Tree | None:
    """Beyond the scores that were seen, a curve runs on to 0 and to 1."""
    return curve and {name: [0.0, *values, 1.0] for name, values in curve.items()}


def _best_cut(verdicts: Sequence[Verdict], kind: str, gold: int, usual: float) -> Cut:
    """A prediction raises F just when its chance is above half of F. That point is steadier than F's peak."""
    curve = _curve(verdicts, kind)
    if curve is None:
        return Cut(0.0, usual)
    own = sorted((verdict for verdict in verdicts if verdict.kind == kind), key=lambda v: -v.score)
    best = float((2 * np.cumsum([v.right for v in own]) / (gold + np.arange(1, len(own) + 1))).max())
    if curve["probabilities"][0] >= best / 2:  # nothing was seen that is better left out
        return Cut(best, min(usual, round(float(own[-1].score) - 1e-3, 4)))
    return Cut(best, round(float(np.interp(best / 2, curve["probabilities"], curve["scores"])), 4))
