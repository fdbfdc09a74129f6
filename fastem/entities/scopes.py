"""Learning entities from several corpora: where each is silent, and whose conventions each type follows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastem.arrays import Hashes, Ints, Mask, ints
from fastem.corpora import Corpus
from fastem.entities.nesting import Nesting
from fastem.entities.tags import Gold
from fastem.learning.filtering import Instances, infer_scopes, training_rows


class Method(NamedTuple):
    partial: bool
    """Whether a corpus's silence on a type that it does not annotate is left open."""
    specific: bool
    """Whether each set of conventions has features of its own."""


METHODS = {
    "multiple": Method(True, True),
    "partial": Method(True, False),
    "easyadapt": Method(False, True),
    "merge": Method(False, False),
}
VOUCHED = 10
"""A word that a type's own corpora have this often, and never in that type, is outside it in any corpus."""


class Setting(NamedTuple):
    """What holds for all the layers of a recogniser."""

    method: Method
    nesting: Nesting
    overlaps: Sequence[tuple[str, str]] = ()


class Scopes:
    """What the corpora can vouch for. A domain is the corpora that share conventions, numbered from 1."""

    def __init__(
        self, corpora: Sequence[Corpus], gold: Gold, owners: Ints, words: Hashes, setting: Setting | None
    ) -> None:
        """``owners`` and ``words`` are each unit's corpus and word."""
        self.doubtful: Mask = np.zeros((len(owners), len(gold.types)), bool)
        """For each unit and type, whether the unit may be part of a mention that was not marked."""
        self.unlikely = self.doubtful.copy()
        """Of those, where the unit is unmarked and its corpus does not annotate the type."""
        self.domains = np.zeros(len(owners), np.int32)
        """Of each unit, or 0 if it has no features of its own."""
        self.disputed: Mask = np.zeros((0, len(gold.types)), bool)
        """For each domain and type, whether it and another domain both annotate the type."""
        self.leads = np.zeros(len(gold.types), np.int32)
        """The domain that each type follows: that of the first corpus to annotate it."""
        self._judges, self._owners = np.ones((len(corpora), len(gold.types)), bool), owners
        if setting is None or len(corpora) < 2 or not any(setting.method):
            return
        labels = (gold.tags >> 2)[:, None] == np.arange(1, len(gold.types) + 1)
        instances = Instances(labels, owners, np.unique(words, return_inverse=True)[1].astype(np.uint64))
        scopes = infer_scopes(instances, len(corpora))
        for scope, corpus in zip(scopes, corpora, strict=True):
            if corpus.entity_scope is not None:
                scope[:] = np.isin(gold.types, list(corpus.entity_scope))
        scopes |= instances.annotated(len(corpora)) & ~scopes.any(axis=0)  # or nothing would count against it
        if setting.method.partial:
            self._judges = scopes.copy()
            self._doubt_words(instances, scopes, gold.types, setting.overlaps)
            self._doubt_spans(corpora, scopes, gold, setting.nesting)
        if setting.method.specific:
            self._divide(corpora, scopes)

    def judged(self, tags: Ints) -> Mask:
        """For each unit, whether its corpus is one by which to judge this tag."""
        return np.asarray((tags == 0) | self._judges[self._owners, (tags >> 2) - 1])

    def _doubt_words(
        self, instances: Instances, scopes: Mask, types: list[str], overlaps: Sequence[tuple[str, str]]
    ) -> None:
        related = np.zeros((len(types),) * 2, bool)
        for preferred, other in overlaps:
            if preferred in types and other in types:
                related[types.index(other), types.index(preferred)] = True
        self.doubtful = ~training_rows(instances, instances.negative, scopes, related)[:, 1:]
        words = instances.keys.astype(np.intp)
        for label, own in enumerate(instances.labels.T):
            plain = np.bincount(words, scopes[instances.corpora, label]) >= VOUCHED
            plain[words[own]] = False
            self.doubtful[:, label] &= ~plain[words]
        self.unlikely = self.doubtful & instances.negative[:, None]

    def _doubt_spans(self, corpora: Sequence[Corpus], scopes: Mask, gold: Gold, nesting: Nesting) -> None:
        """Under a span that this layer does not learn, only what can hold it or lie in it stays open."""
        for (name, given), units in gold.foreign().items():
            units = units[gold.tags[units] == 0]
            within = np.array([not given or (own, name) in nesting.pairs for own in gold.types])
            around = np.array([not given or (name, own) in nesting.pairs for own in gold.types])
            flat = np.array([corpus.name in nesting.flat for corpus in corpora])[:, None]
            self.doubtful[units] &= within | around
            self.doubtful[units] |= (flat & scopes & within)[self._owners[units]]

    def _divide(self, corpora: Sequence[Corpus], scopes: Mask) -> None:
        names = [corpus.conventions or corpus.name for corpus in corpora]
        members = np.array(list(dict.fromkeys(names)))[:, None] == np.array(names)
        annotates = members @ scopes
        disputed = annotates & (annotates.sum(axis=0) > 1)
        involved = disputed.any(axis=1)
        numbers = ints((np.cumsum(involved) * involved) @ members)
        self.domains, self.disputed = numbers[self._owners], disputed[involved]
        self.leads = ints(numbers[scopes.argmax(axis=0)] * disputed.any(axis=0))
        self._judges &= (self.leads == 0) | (numbers[:, None] == self.leads)
