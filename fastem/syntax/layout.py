"""Documents as a batch."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from fastem.arrays import Mask, ints, owners
from fastem.document import LAYOUT, SENTENCE_LINES, TOKEN_LINES, Document
from fastem.syntax.batch import Batch

_TOKEN = re.compile(rb"[^\x00- ]+")


def segment(documents: Sequence[Document]) -> Batch:
    """The documents as a batch, in which those that bring their own sentences or tokens keep them."""
    batch = Batch.from_texts([document.text for document in documents])
    if not any(document.metadata.get(LAYOUT) in (SENTENCE_LINES, TOKEN_LINES) for document in documents):
        return batch
    lined, spaced = laid_out(documents, SENTENCE_LINES, TOKEN_LINES), laid_out(documents, TOKEN_LINES)
    given = [
        match.span()
        for number in np.flatnonzero(spaced)
        for match in _TOKEN.finditer(batch.folded, *batch.documents[number : number + 2])
    ]
    spans = np.column_stack([batch.starts, batch.ends])[~spaced[owners(batch.documents, batch.starts)]]
    starts, ends = np.sort(np.concatenate([spans, ints(given).reshape(-1, 2)]), axis=0).T
    found, breaks = batch.starts[batch.sentences[:-1]], np.flatnonzero(batch.codes == ord("\n"))
    found, breaks = (
        found[~lined[owners(batch.documents, found)]],
        breaks[lined[owners(batch.documents, breaks)]],
    )
    sentences = np.unique(starts.searchsorted(np.concatenate([batch.documents, found, breaks])))
    own = Batch(batch.text, batch.folded, batch.documents, ints(starts), ints(ends), ints(sentences))
    own.warnings = [warning for warning in batch.warnings if not lined[owners(batch.documents, warning[0])]]
    own.cut_long_sentences()
    return own


def laid_out(documents: Sequence[Document], *layouts: str) -> Mask:
    return np.array([document.metadata.get(LAYOUT) in layouts for document in documents], bool)
