"""What held-out folds teach a model: a ranker, thresholds, calibration, and an estimate of its score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fastem._kernels.evidence import rank
from fastem.arrays import Floats
from fastem.corpora import Corpus
from fastem.evaluation import Counts
from fastem.evaluation.scope import Scope
from fastem.events.assembly import margin_of
from fastem.events.model import EventModel, with_settings
from fastem.events.ranker import fit_ranker
from fastem.events.training import Setup
from fastem.events.trials import Trial, Verdict, run_trials
from fastem.learning.calibration import fit_curve
from fastem.learning.folds import deal, select
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser


@dataclass
class Fold:
    rest: list[Corpus]
    held: list[Corpus]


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


def tuned(
    part: Tree,
    tried: Sequence[tuple[Tree, Fold]],
    corpora: Sequence[Corpus],
    setup: Setup,
    analyser: Analyser,
) -> Tree:
    """The ``events`` part with the settings that served best on the folds, given each fold's own part."""
    recipe, thresholds = setup.recipe["tuning"], setup.recipe["settings"]["thresholds"]
    lenient = thresholds | {"structure": recipe["shortlist"]}
    scopes = [
        Scope.of(c.documents, c.scope, partial=c.partial_scope, groups=setup.config.groups)
        if len(corpora) > 1
        else None
        for c in corpora
    ]
    trials = [
        trial
        for own, fold in tried
        for trial in run_trials(
            EventModel(with_settings(own, thresholds=lenient)), analyser, fold.held, scopes
        )
    ]
    gold = [event for trial in trials for document in trial.gold for event in document.events]
    margins, ranker = [trial.detected.margins for trial in trials], None
    outcome = _best_threshold(_judge(trials, margins, -np.inf, np.inf)[1], "event", len(gold))
    if outcome is not None and (ranked := _rank(trials, recipe["ranker"])):
        other = _best_threshold(_judge(trials, ranked[0], -np.inf, np.inf)[1], "event", len(gold))
        if other is not None and other[0] > outcome[0]:
            outcome, (margins, ranker) = other, ranked
    threshold = thresholds["structure"] if outcome is None else margin_of(outcome[1])

    verdicts = _judge(trials, margins, threshold, recipe["lowest_hedge"])[1]
    hedges = _best_threshold(verdicts, "hedge", sum(len(event.modifiers) for event in gold))
    hedge = thresholds["hedge"] if hedges is None else hedges[1]
    total = _judge(trials, margins, threshold, hedge)[0]
    settings: Tree = {
        "thresholds": (lenient if ranker else thresholds | {"structure": threshold}) | {"hedge": hedge},
        "ranker": ranker and ranker | {"threshold": threshold},
        "curves": {kind: _curve(verdicts, kind) for kind in ("event", "span")},
    }
    estimate = {name: round(getattr(total, name), 1) for name in ("recall", "precision", "f1")}
    estimate["documents"] = sum(len(trial.gold) for trial in trials)
    return with_settings(part, **settings) | {"estimate": estimate}


def _judge(
    trials: Sequence[Trial], margins: Sequence[Floats], threshold: float, hedge_threshold: float
) -> tuple[Counts, list[Verdict]]:
    results = [t.judge(own, threshold, hedge_threshold) for t, own in zip(trials, margins, strict=True)]
    return sum((counts for counts, _ in results), Counts()), [v for _, verdicts in results for v in verdicts]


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


def _best_threshold(verdicts: Sequence[Verdict], kind: str, gold: int) -> tuple[float, float] | None:
    """The best F, and the score at which the chance of being right is half of it.

    A prediction raises F just when its chance is above that, and the curve is steadier than the peak of F.
    """
    curve = _curve(verdicts, kind)
    if curve is None:
        return None
    own = sorted((verdict for verdict in verdicts if verdict.kind == kind), key=lambda v: -v.score)
    best = float((2 * np.cumsum([v.right for v in own]) / (gold + np.arange(1, len(own) + 1))).max())
    lowest = curve["probabilities"][0] >= best / 2
    cut = own[-1].score - 1e-3 if lowest else np.interp(best / 2, curve["probabilities"], curve["scores"])
    return best, round(float(cut), 4)
