"""Dealing documents into folds, for the choices and estimates that need text a model has not seen."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from fastem.arrays import Mask, ints
from fastem.corpora import Corpus, text_key
from fastem.corpora.exclusion import article_of


def deal(corpora: Sequence[Corpus], count: int) -> list[list[Mask]]:
    """For each fold, the documents of each corpus that it holds. Empty folds are left out.

    The sections of an article share a fold, and so do the copies of a text in several corpora.
    """
    known: dict[Hashable, int] = {}
    dealt, numbers = 0, []
    for corpus in corpora:
        own = []
        for document in corpus.documents:
            keys = [key for key in (article_of(document.id), text_key(document.text)) if key]
            fold = next((known[key] for key in keys if key in known), None)
            if fold is None:
                fold, dealt = dealt % count, dealt + 1
            known.update(dict.fromkeys(keys, fold))
            own.append(fold)
        numbers.append(ints(own))
    return [[np.asarray(own == fold) for own in numbers] for fold in range(min(count, dealt))]


def select(corpus: Corpus, kept: Mask) -> Corpus:
    """The corpus with only some of its documents."""
    return replace(
        corpus, documents=list(compress(corpus.documents, kept)), domains=list(compress(corpus.domains, kept))
    )
