"""Training a CRF member."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import joblib
import numpy as np

from fastem._kernels.blocks import pack_blocks
from fastem._kernels.crf import Learner, count_types
from fastem._kernels.sheet import Reader
from fastem.arrays import Bytes, Ints, ints
from fastem.entities.examples import Examples
from fastem.entities.tags import UNLIKELY
from fastem.errors import FastemError
from fastem.storage import Tree


def train_crf(examples: Examples, recipe: Tree, folds: Sequence[int | None], workers: int) -> Iterator[Tree]:
    """The weights of a CRF for each fold, learned from the sentences outside it."""
    hashes, columns, starts = Reader(recipe["templates"]).matrix(examples.sheet)
    units, gold, scopes, width = examples.units, examples.partial, examples.scopes, len(hashes)
    if width * (len(scopes.disputed) + 1) >= 2**31:
        raise FastemError("there are too many sets of conventions; name shared ones in a configuration")
    # The blocks of a model with one type are all block 0.
    disputed, leads = scopes.disputed, scopes.leads
    if len(gold.types) > 1:
        disputed, leads = np.pad(disputed, ((0, 0), (1, 0))), np.pad(leads, (1, 0))

    def count(chosen: Ints, tags: Ints, types: int) -> Bytes:
        counts = np.zeros((width, types + 1), np.uint8)
        count_types(columns, starts, chosen, tags, counts)
        return counts

    def fit(fold: int | None) -> Tree:
        sentences = examples.outside(fold)
        chosen = units.of_sentences(sentences)
        counts = count(chosen, gold.tags, len(gold.types))
        # A rare feature has weights only for the types that it was seen with, which keeps many types cheap.
        exists = ((counts > 0) | (counts[:, :1] >= recipe["dense"])) & (counts[:, :1] >= recipe["min_count"])
        exists[:, 1:] &= len(gold.types) > 1
        features, numbers = (indices.astype(np.int32) for indices in np.nonzero(exists))
        copies, shifted = [np.arange(len(features))], [features]
        for domain, own in enumerate(disputed, 1):
            seen = count(chosen[scopes.domains[chosen] == domain], np.zeros_like(gold.tags), 0)[:, 0]
            copies.append(np.flatnonzero(own[numbers] & (seen[features] >= recipe["own_count"])))
            shifted.append(features[copies[-1]] + domain * width)
        originals, all_features = np.concatenate(copies), np.concatenate(shifted)
        settings = {name: recipe[name] for name in ("rate", "dropout", "margin", "miss", "tolerance")}
        learner = Learner(
            columns,
            starts,
            ints(scopes.domains * width),
            units.sentences,
            np.where(gold.sets == UNLIKELY, recipe["unlikely"], gold.sets).astype(np.float32),
            gold.allowed,
            all_features,
            numbers[originals],
            width * len(copies),
            **settings,
        )
        random = np.random.RandomState(0)  # the one generator whose stream NumPy has frozen
        weights = np.zeros_like(learner.weights())
        for remaining in reversed(range(recipe["epochs"])):
            learner.train(random.permutation(sentences))
            if remaining < recipe["averaged"]:
                weights += learner.weights()
        weights /= min(recipe["averaged"], recipe["epochs"])
        weights, specific, transitions = np.split(weights, [len(features), len(originals)])
        # The leading domain's own weights join the shared ones, so the result knows of no domains.
        originals, domains = originals[len(features) :], all_features[len(features) :] // width
        followed = domains == leads[numbers[originals]]
        weights[originals[followed]] += specific[followed]
        kept = np.abs(weights).max(axis=1, initial=0) >= recipe["min_weight"]
        return {
            "transitions": transitions,
            **pack_blocks(hashes[features[kept]], numbers[kept], weights[kept]),
        }

    fitted: Iterator[Tree] = joblib.Parallel(workers, "threading", return_as="generator")(
        map(joblib.delayed(fit), folds)
    )
    return fitted
