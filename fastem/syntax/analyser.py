"""What every tagger and parser offers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from fastem.arrays import Ints
from fastem.storage import Tree
from fastem.syntax.batch import Batch


@dataclass
class Parse:
    """A tag, a head and a label for each token of a batch. A head is a token's index, or -1 for none."""

    tag_names: Sequence[str]
    label_names: Sequence[str]
    tags: Ints
    heads: Ints
    labels: Ints

    @classmethod
    def blank(cls, batch: Batch, tag_names: Sequence[str], label_names: Sequence[str]) -> Parse:
        """A parse in which no token has a head yet."""
        size = len(batch.starts)
        return cls(
            tag_names,
            label_names,
            np.zeros(size, np.int32),
            np.full(size, -1, np.int32),
            np.zeros(size, np.int32),
        )


class Analyser(Protocol):
    """Gives trees in which content words are heads, as in Universal Dependencies."""

    stored: Tree
    """The ``syntax`` part of a model that uses this analyser."""

    def parse(self, batch: Batch, sentences: Ints, beam: Sequence[int] = ()) -> Parse:
        """Tag and parse these sentences alone. ``beam`` narrows the width and margin of any search."""
        ...
