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
    rarest: float,
) -> Tree:
    """The stored form of a trigger dictionary. ``corpora`` says which corpus each piece is from.

    A word enters if, in some corpus, at least the share ``rarest`` of its uses head a trigger or a span.
    Its class is its commonest group of types.
    """
    heads = gold.nodes[:, HEAD]
    keys = pieces.keys[heads]
    matching = np.isin(pieces.keys, keys)
    uses = Counter(zip(pieces.keys[matching].tolist(), corpora[matching].tolist(), strict=True))
    hits = Counter(zip(keys.tolist(), corpora[heads].tolist(), strict=True))
    useful = {key for (key, corpus), count in hits.items() if count >= rarest * uses[key, corpus]}
    typed = Counter(zip(keys.tolist(), schema.table[gold.nodes[:, TYPE], 1].tolist(), strict=True))
    entries = {key: group for (key, group), _ in reversed(typed.most_common()) if key in useful}
    return {
        **store_entries(word_entries(external) | entries),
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
