"""Which rows each class learns from. Steps 1 to 6 are those of Miwa, Pyysalo, Ohta and Ananiadou (2013).

Nothing here knows what a row is, so it serves spans, arguments and structures alike.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fastem.arrays import Hashes, Ints, Mask

STRAY_RATE = 0.05
"""A corpus that marks a type's words at under this share of the best corpus's rate does not annotate it."""


@dataclass
class Instances:
    """What the filter knows of each row."""

    labels: Mask
    """Step 1: for each row and type, whether the row is a positive instance of it."""
    corpora: Ints
    keys: Hashes
    """What the filter matches: a base form, or a combination of types."""

    @property
    def negative(self) -> Mask:
        """Step 4a: the rows that are no type's positives."""
        return np.asarray(~self.labels.any(axis=1))

    def annotated(self, corpora: int) -> Mask:
        """For each corpus and type, whether the corpus has a positive instance of it."""
        found = np.zeros((corpora, self.labels.shape[1]), bool)
        rows, types = np.nonzero(self.labels)
        found[self.corpora[rows], types] = True
        return found


def infer_scopes(instances: Instances, corpora: int) -> Mask:
    """For each corpus and type, whether the corpus annotates it, and not just by a stray mention."""
    scopes, marked = instances.annotated(corpora), ~instances.negative
    for label, positive in enumerate(instances.labels.T):
        matching = np.isin(instances.keys, instances.keys[positive]) & (positive | ~marked)
        hits = np.bincount(instances.corpora[positive], minlength=corpora)
        chances = np.bincount(instances.corpora[matching], minlength=corpora)
        # The ones added keep a corpus with few chances from being judged on them.
        best = (hits / (chances + 1)).max()
        scopes[:, label] &= (hits + 1) / (chances + 1) >= STRAY_RATE * best
    return scopes


def filter_by_dictionary(instances: Instances, scopes: Mask) -> Mask:
    """Steps 2 to 4 for spans: a negative counts if any corpus gives its key a type in this corpus's scope."""
    valid = np.zeros(len(instances.keys), bool)
    for corpus, scope in enumerate(scopes):
        own = instances.corpora == corpus
        valid[own] = np.isin(instances.keys[own], instances.keys[instances.labels[:, scope].any(axis=1)])
    return valid & instances.negative


def filter_by_combination(instances: Instances) -> Mask:
    """Steps 2 to 4 for relations: a negative counts if its own corpus has a positive with the same key."""
    valid, negative = np.zeros(len(instances.keys), bool), instances.negative
    for corpus in np.unique(instances.corpora):
        own = instances.corpora == corpus
        valid[own] = np.isin(instances.keys[own], instances.keys[own & ~negative])
    return valid & negative


def training_rows(instances: Instances, negatives: Mask, scopes: Mask, related: Mask | None = None) -> Mask:
    """For each row, whether NONE (step 6) and then each type (step 5) learns from it.

    ``negatives`` are the rows that passed the filter. ``related[a, b]`` says that an instance of a may
    also be one of b. It is then no negative for b, if b has its key and its corpus does not annotate b.
    """
    positive, annotates = ~instances.negative[:, None], scopes[instances.corpora]
    used = positive | (negatives[:, None] & annotates)
    if related is not None:
        for label in np.flatnonzero(related.any(axis=0)):
            own = instances.labels[:, label]
            doubtful = instances.labels[:, related[:, label]].any(axis=1) & ~annotates[:, label] & ~own
            used[doubtful & np.isin(instances.keys, instances.keys[own]), label] = False
    return np.column_stack([negatives | positive[:, 0], used])
