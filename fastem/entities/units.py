"""A batch of documents cut into units, the smallest parts of an entity."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fastem._kernels.units import bracket_steps, cut_units
from fastem.arrays import Ints, ints, offsets
from fastem.document import TOKEN_LINES, Document
from fastem.syntax.batch import Batch
from fastem.syntax.layout import laid_out

MAX_UNITS = 4096
"""In a sentence. A longer one is cut, so that a lattice stays small."""
NO_START, NO_END = 1, 2


class Units:
    """A batch's tokens, cut at every character that is not a letter or a digit."""

    def __init__(self, documents: Sequence[Document], batch: Batch) -> None:
        self.batch = batch
        self.starts, self.ends, self.tokens, self.firsts = cut_units(batch.folded, batch.starts, batch.ends)
        self.words = batch.look_up(self.starts, self.ends)
        self.brackets = bracket_steps(batch.folded, self.starts)
        token_documents = ints(
            np.repeat(np.arange(len(documents)), np.diff(batch.starts.searchsorted(batch.documents)))
        )
        self.documents: Ints = token_documents[self.tokens]
        self.sentences = self._sentences()
        joined = np.diff(self.tokens) == 0
        self.glue = np.zeros(len(self), np.uint8)
        """NO_START on a unit that is not its token's first, and NO_END on one that is not its last."""
        self.glue[1:] = NO_START * joined
        self.glue[:-1] += np.uint8(NO_END) * joined
        self.limits = self.glue * laid_out(documents, TOKEN_LINES)[self.documents]
        """The glue of the tokens that a document brought with it, which no entity may cut."""
        self.limits[self.sentences[:-1]] &= NO_END
        self.limits[self.sentences[1:] - 1] &= NO_START

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def every_sentence(self) -> Ints:
        return np.arange(len(self.sentences) - 1, dtype=np.int32)

    def of_sentences(self, sentences: Ints) -> Ints:
        """The units of some sentences."""
        return runs(self.sentences[sentences], self.sentences[sentences + 1])

    def _sentences(self) -> Ints:
        bounds: Ints = self.firsts[self.batch.sentences]
        for long in np.flatnonzero(np.diff(bounds) > MAX_UNITS)[::-1]:
            first, end = bounds[long : long + 2]
            bounds = np.insert(bounds, long + 1, np.arange(first + MAX_UNITS, end, MAX_UNITS))
            self.batch.warnings.append(
                (int(self.starts[first]), f"a sentence was cut every {MAX_UNITS} units")
            )
        return bounds


def runs(firsts: Ints, ends: Ints) -> Ints:
    """The numbers from each first up to its end.

    >>> runs(ints([1, 7]), ints([3, 10])).tolist()
    [1, 2, 7, 8, 9]
    """
    bounds = offsets(ends - firsts)
    return ints(np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], ends - firsts))
