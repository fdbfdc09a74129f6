"""Sentences from their ends. A parser that reads them so makes other mistakes."""

from __future__ import annotations

import numpy as np

from fastem._kernels.window import Window
from fastem.arrays import Hashes, Ints, ints
from fastem.syntax.batch import Batch


class Mirror:
    """A batch with each sentence's tokens in reverse order. Mirroring twice gives the original."""

    def __init__(self, batch: Batch, tag_hashes: Hashes) -> None:
        bounds = batch.sentences
        self._places = ints(np.repeat(bounds[:-1] + bounds[1:] - 1, np.diff(bounds)) - np.arange(bounds[-1]))
        self.window = Window(batch.vocabulary.table, self.tags(batch.words), bounds, tag_hashes)

    def tags(self, tags: Ints) -> Ints:
        return tags[self._places]

    def heads(self, heads: Ints) -> Ints:
        return ints(np.append(self._places, np.int32(-1))[heads[self._places]])
