"""Training a CRF member."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import joblib
import numpy as np

from fastem._kernels.blocks import pack_blocks
from fastem._kernels.crf import Learner, count_types
from fastem._kernels.sheet import Reader
from fastem.entities.examples import Examples
from fastem.storage import Tree


def train_crf(examples: Examples, recipe: Tree, folds: Sequence[int | None], workers: int) -> Iterator[Tree]:
    """The weights of a CRF for each fold, learned from the sentences outside it."""
    hashes, columns, starts = Reader(recipe["templates"]).matrix(examples.sheet)
    units, gold = examples.units, examples.gold

    def fit(fold: int | None) -> Tree:
        sentences = examples.outside(fold)
        counts = np.zeros((len(hashes), gold.lanes // 4), np.uint8)
        count_types(columns, starts, units.of_sentences(sentences), gold.tags, counts)
        # A rare feature has weights only for the types that it was seen with, which keeps many types cheap.
        exists = ((counts > 0) | (counts[:, :1] >= recipe["dense"])) & (counts[:, :1] >= recipe["min_count"])
        exists[:, 1:] &= len(gold.types) > 1
        features, numbers = (indices.astype(np.int32) for indices in np.nonzero(exists))
        settings = {name: recipe[name] for name in ("rate", "dropout", "margin", "miss", "tolerance")}
        learner = Learner(
            columns,
            starts,
            units.sentences,
            gold.sets,
            gold.allowed,
            features,
            numbers,
            len(hashes),
            **settings,
        )
        random = np.random.RandomState(0)  # the one generator whose stream NumPy has frozen
        weights = np.zeros_like(learner.weights())
        for remaining in reversed(range(recipe["epochs"])):
            learner.train(random.permutation(sentences))
            if remaining < recipe["averaged"]:
                weights += learner.weights()
        weights, transitions = np.split(weights / min(recipe["averaged"], recipe["epochs"]), [len(features)])
        kept = np.abs(weights).max(axis=1, initial=0) >= recipe["min_weight"]
        return {
            "transitions": transitions,
            **pack_blocks(hashes[features[kept]], numbers[kept], weights[kept]),
        }

    fitted: Iterator[Tree] = joblib.Parallel(workers, "threading", return_as="generator")(
        map(joblib.delayed(fit), folds)
    )
    return fitted
