"""The Multiple method for events: what each corpus annotates, and so which rows each class learns from."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from fastem.arrays import Hashes, Ints, Mask, ints
from fastem.corpora import Corpus, text_key
from fastem.events.detectors import Detector, HedgeDetector, NodeDetector
from fastem.events.gold import Gold
from fastem.events.schema import TRIGGER, Schema
from fastem.learning.filtering import (
    Instances,
    filter_by_combination,
    filter_by_dictionary,
    infer_scopes,
    training_rows,
)


class Scopes:
    """The scopes of several corpora, whose documents are numbered in one series."""

    def __init__(self, corpora: Sequence[Corpus], schema: Schema, gold: Gold) -> None:
        self._corpora, self._schema, self._gold = corpora, schema, gold
        self._owners = ints(np.repeat(np.arange(len(corpora)), [len(corpus.documents) for corpus in corpora]))
        self._is_event = schema.kinds[len(schema.given) :] == TRIGGER
        self._related = np.zeros((len(schema.predicted),) * 2, bool)
        wide, narrow = schema.rivals.T
        self._related[wide, narrow] = self._related[narrow, wide] = True
        self.types: Mask = np.zeros((len(corpora), len(schema.predicted)), bool)
        """For each corpus, the trigger detector's labels that it annotates. Known once that is trained."""

    def rows(self, detector: Detector, labels: Mask, keys: Hashes, documents: Ints) -> Mask:
        """For each candidate, whether NONE and then each label learns from it."""
        instances = Instances(labels, self._owners[documents], keys)
        if not isinstance(detector, NodeDetector):
            return self._trigger_rows(instances, documents)
        scopes, nodes = instances.annotated(len(self._corpora)), detector.participants()
        types = np.maximum(detector.nodes.types[nodes] - len(self._schema.given), 0)
        if isinstance(detector, HedgeDetector):
            rows = np.column_stack([scopes.any(axis=1), scopes])[instances.corpora]
        else:
            # A group of types can be in a corpus's scope while one of its members is not.
            judged = self._gold.has(detector.nodes)[nodes] | self.types[instances.corpora[:, None], types]
            rows = training_rows(instances, filter_by_combination(instances) & judged.all(axis=1), scopes)
        rows[self._ceded[documents, types[:, 0]]] = False
        return rows

    def _trigger_rows(self, instances: Instances, documents: Ints) -> Mask:
        self.types = infer_scopes(instances, len(self._corpora))
        for scope, corpus in zip(self.types, self._corpora, strict=True):
            if corpus.scope is not None:
                scope[self._is_event] = np.isin(self._schema.predicted, list(corpus.scope))[self._is_event]
        self._ceded = self._shared_types()
        # Documents that cede some types count as a corpus of their own, with a narrower scope.
        scopes, parts = np.unique(self.types[self._owners] & ~self._ceded, axis=0, return_inverse=True)
        by_part = Instances(instances.labels, ints(parts.ravel()[documents]), instances.keys)
        rows = training_rows(by_part, filter_by_dictionary(by_part, scopes), scopes, self._related)
        rows[~instances.negative & ~(instances.labels & ~self._ceded[documents]).any(axis=1)] = False
        return rows

    def _shared_types(self) -> Mask:
        """For each document and type, whether an earlier corpus annotates that type in the same text."""
        ceded = np.zeros((len(self._owners), self.types.shape[1]), bool)
        holders: dict[Hashable, set[int]] = {}
        for number, document in enumerate(d for corpus in self._corpora for d in corpus.documents):
            earlier = holders.setdefault(text_key(document.text), set())
            ceded[number] = self.types[list(earlier - {self._owners[number]})].any(axis=0) & self._is_event
            earlier.add(self._owners[number])
        return ceded
