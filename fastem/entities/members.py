"""The trained taggers of an ensemble."""

from __future__ import annotations

import threading
from collections.abc import Sequence

import numpy as np

from fastem._kernels import greedy
from fastem._kernels.blocks import Blocks, Scorer
from fastem._kernels.decoder import Decoder
from fastem._kernels.sheet import Sheet
from fastem.arrays import Floats, Ints
from fastem.entities.units import NUMBERS, Units
from fastem.storage import Tree


def reads_leftward(templates: Sequence[str]) -> bool:
    """Whether an SVM tagger's dynamic features lie to the right, so that it must start from the end."""
    return any(a.startswith("right") and a.endswith(".label") for text in templates for a in text.split("+"))


class Member:
    """A CRF or an SVM tagger. ``lanes`` is four more than four times the number of types."""

    def __init__(self, stored: Tree, lanes: int) -> None:
        self._stored, self._lanes, self._thread = stored, lanes, threading.local()
        if stored["kind"] == "svm":
            contests = stored["contests"]
            if contests[:, 0].min() < 0 or contests[:, 1].max() >= lanes or contests[:, 0].max() >= lanes:
                raise ValueError("an SVM tagger names an unknown tag")
            lanes = -(-len(contests) // 4) * 4
        elif stored["transitions"].shape != (lanes // 4, 4):
            raise ValueError("a CRF's transitions have the wrong shape")
        self._blocks = Blocks(
            stored["templates"], stored["buckets"], stored["records"], stored["step"], lanes
        )

    def tag(self, sheet: Sheet, units: Units, sentences: Ints, probabilities: Floats | None = None) -> Ints:
        """Each unit's tag, 0 outside these sentences. A CRF writes an entity's probability at its end."""
        stored, own, tags = self._stored, self._thread, np.zeros(len(units), np.int32)
        if not hasattr(own, "scorer"):
            scorer = Scorer(self._blocks)
            if stored["kind"] == "crf":
                own.decoder = Decoder(scorer, stored["transitions"], **stored.get("floors", {}))
            own.scorer = scorer
        own.scorer.turn_to(sheet)
        if stored["kind"] == "svm":
            leftward = reads_leftward(stored["templates"])
            labels = NUMBERS[: self._lanes]
            greedy.decode(own.scorer, stored["contests"], labels, leftward, sentences, units.limits, tags)
        else:
            own.decoder.decode(sentences, units.limits, tags, probabilities)
        return tags
