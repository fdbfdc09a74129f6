"""Drawing the trigger dictionary from the training data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

import numpy as np

from fastem._kernels.graph import Graph
from fastem._kernels.hashing import Index
from fastem._kernels.phrases import phrase_keys, widen
from fastem.arrays import Hashes, Ints, ints
from fastem.events.detectors import FIRST, HEAD, LAST, TYPE
from fastem.events.dictionary import store_entries, word_entries
from fastem.events.gold import Gold
from fastem.events.pieces import Pieces
from fastem.events.schema import Schema
from fastem.storage import Tree


def learn_triggers(
    pieces: Pieces,
    graph: Graph,
    schema: Schema,
    gold: Gold,
    corpora: Ints,
    external: Mapping[str, str],
    recipe: Tree,
) -> Tree:
    """The stored form of a trigger dictionary. ``corpora`` says which corpus each piece is from.

    A word enters if, in some corpus, enough of its uses head a trigger or a span. So does a family of words,
    which stands in for those never seen. An entry's class is its commonest group of types.
    """
    heads, groups = gold.nodes[:, HEAD], schema.table[gold.nodes[:, TYPE], 1]

    def entries(keys: Hashes, rarest: float) -> dict[int, int]:
        matching = np.isin(keys, keys[heads])
        uses = Counter(zip(keys[matching].tolist(), corpora[matching].tolist(), strict=True))
        hits = Counter(zip(keys[heads].tolist(), corpora[heads].tolist(), strict=True))
        useful = {key for (key, corpus), count in hits.items() if count >= rarest * uses[key, corpus]}
        typed = Counter(zip(keys[heads].tolist(), groups.tolist(), strict=True))
        return {key: group for (key, group), _ in reversed(typed.most_common()) if key in useful}

    return {
        **store_entries(word_entries(external) | entries(pieces.keys, recipe["rarest_trigger"])),
        "families": store_entries(entries(pieces.families, recipe["rarest_family"])),
        "alone": np.unique(pieces.keys[ints(list(gold.unaided))]),
        "phrases": _phrases(graph, gold.nodes, schema),
    }


def _phrases(graph: Graph, nodes: Ints, schema: Schema) -> Hashes:
    """The phrases that are annotated whole more often than not."""
    every = phrase_keys(graph, nodes[nodes[:, FIRST] < nodes[:, LAST]], schema.table)
    widened = widen(graph, nodes, schema.table, Index(every))
    matched = widened[:, FIRST] < widened[:, LAST]
    phrases, which = np.unique(phrase_keys(graph, widened[matched], schema.table), return_inverse=True)
    whole = np.bincount(which, (widened == nodes).all(axis=1)[matched])
    return phrases[2 * whole > np.bincount(which)]
