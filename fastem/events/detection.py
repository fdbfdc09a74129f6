"""The four detectors in turn, with any ranker before the last."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from fastem._kernels.evidence import rank
from fastem.arrays import Floats, Ints, Mask, ints
from fastem.events.detectors import (
    ArgumentDetector,
    Context,
    Detector,
    HedgeDetector,
    StructureDetector,
    TriggerDetector,
)
from fastem.events.dictionary import Candidates

Judge = Callable[[Detector], tuple[Floats, Mask]]
"""Gives each candidate's margin for each label, and says which labels go on to the next detector."""


@dataclass
class Detected:
    """The structures accepted in a batch."""

    context: Context
    structures: StructureDetector
    accepted: Ints
    """Their rows among the detector's candidates."""
    margins: Floats
    hedge_margins: Floats
    modifiers: Mask

    def select(self, rows: Ints) -> Detected:
        """Only some of the structures."""
        parts = self.accepted[rows], self.margins[rows], self.hedge_margins[rows], self.modifiers[rows]
        return Detected(self.context, self.structures, *parts)

    def evidence(self) -> Floats:
        return self.structures.evidence(self.accepted, self.margins)


def detect(context: Context, words: Candidates, judge: Judge) -> Detected:
    """Start from the candidate words."""
    triggers = TriggerDetector(context, words)
    nodes = triggers.nodes(*judge(triggers))
    arguments = ArgumentDetector(context, nodes)
    structures = StructureDetector(context, nodes, *arguments.links(*judge(arguments)))
    margins, kept = judge(structures)
    accepted, margins = ints(kept.nonzero()[0]), margins[kept]
    if ranker := context.settings.get("ranker"):
        margins = rank(structures.evidence(accepted, margins), ranker["inputs"], ranker["outputs"])
        passed = margins > ranker["threshold"]
        accepted, margins = accepted[passed], margins[passed]
    return Detected(
        context, structures, accepted, margins, *judge(HedgeDetector(context, structures, accepted))
    )
