"""A batch of documents cut into units, the smallest parts of an entity."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fastem._kernels.hashing import hash_texts
from fastem._kernels.runs import long_runs
from fastem._kernels.sheet import WORD_ATTRIBUTES
from fastem._kernels.units import bracket_steps, cut_units, word_rows
from fastem.arrays import Hashes, Ints, ints, offsets
from fastem.document import LAYOUT, TOKEN_LINES, Document
from fastem.syntax.batch import Batch
from fastem.syntax.layout import laid_out

MAX_UNITS = 4096
"""In a sentence. A longer one is cut, so that a lattice stays small."""
NO_START, NO_END = 1, 2
"""A unit's glue has the first unless it starts its token, and the second unless it ends it."""
NUMBERS = hash_texts(map(str, range(1024)))
"""The atom of each small number, such as a tag or a class."""
EDGES = hash_texts(["<before>", "<after>"])
"""The atoms beyond a sentence."""


class Units:
    """A batch's tokens, cut at every character that is not a letter or a digit."""

    def __init__(self, documents: Sequence[Document], batch: Batch) -> None:
        self.batch = batch
        self.starts, self.ends, self.tokens, self.glue, self.firsts = cut_units(
            batch.folded, batch.starts, batch.ends
        )
        self.words: Ints = batch.words.take(self.tokens)
        parts = (self.ends - self.starts != (batch.ends - batch.starts).take(self.tokens)).nonzero()[0]
        self.words[parts] = batch.look_up(self.starts[parts], self.ends[parts])
        self.brackets = bracket_steps(batch.folded, self.starts)
        bounds = self.starts.searchsorted(batch.documents)
        self.documents: Ints = np.arange(len(documents), dtype=np.int32).repeat(bounds[1:] - bounds[:-1])
        self.sentences = self._sentences()
        self.every_sentence: Ints = np.arange(len(self.sentences) - 1, dtype=np.int32)
        self.limits = np.zeros(len(self), np.uint8)
        """The glue of the tokens that a document brought with it, which no entity may cut."""
        if any(document.metadata.get(LAYOUT) == TOKEN_LINES for document in documents):
            self.limits = self.glue * laid_out(documents, TOKEN_LINES)[self.documents]
            self.limits[self.sentences[:-1]] &= NO_END
            self.limits[self.sentences[1:] - 1] &= NO_START

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def rows(self) -> tuple[Hashes, Ints, Ints]:
        """The atoms of ``EDGES`` and of each distinct word, less the lists; each unit's row; each token's."""
        return word_rows(self, EDGES, NUMBERS, len(WORD_ATTRIBUTES))

    def of_sentences(self, sentences: Ints) -> Ints:
        """The units of some sentences."""
        return runs(self.sentences[sentences], self.sentences[sentences + 1])

    def _sentences(self) -> Ints:
        bounds: Ints = self.firsts[self.batch.sentences]
        for long in reversed(long_runs(bounds, MAX_UNITS)):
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
