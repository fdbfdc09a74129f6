from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from fastem._kernels.candidates import enumerate_pairs
from fastem._kernels.paths import Paths
from fastem._kernels.scene import Scene
from fastem.arrays import ints
from fastem.document import Document
from fastem.events.pieces import Pieces
from fastem.events.schema import GIVEN, TRIGGER, Schema, learn_schema
from fastem.syntax.analyser import Parse
from fastem.syntax.layout import segment

LABELS = ["nmod", "conj", "appos", "nsubj", "case", "compound"]


class Fixed:
    """An analyser that gives the tree that it was made with."""

    def __init__(self, heads, labels):
        self.heads, self.labels = heads, labels

    def parse(self, batch, sentences, beam):
        labels = ints([LABELS.index(label) for label in self.labels])
        return Parse(["NN"], LABELS, np.zeros_like(labels), ints(self.heads), labels)


def graph_of(words, heads, labels):
    documents = [Document("", " ".join(words))]
    pieces = Pieces(documents, segment(documents), Schema(learn_schema([], {}, [], 1, 0)), {})
    return pieces.graph(Fixed(heads, labels), ints([0])), len(pieces.starts)


@st.composite
def graphs(draw):
    """Any assignment of heads, so forests and cycles too."""
    size = draw(st.integers(1, 12))
    words = draw(st.lists(st.sampled_from(["aa", "aa-bb", "aa/bb/cc"]), min_size=size, max_size=size))
    heads = draw(st.lists(st.integers(-1, size - 1), min_size=size, max_size=size))
    return graph_of(words, heads, draw(st.lists(st.sampled_from(LABELS), min_size=size, max_size=size)))


def distances(graph, size):
    adjacent = np.zeros((size, size))
    for head, child in graph.arcs():
        adjacent[head, child] = adjacent[child, head] = 1
    return adjacent, shortest_path(adjacent, unweighted=True)


@given(graphs())
def test_paths_are_as_short_as_scipys(drawn):
    adjacent, expected = distances(*drawn)
    paths = Paths(drawn[0])
    for (source, target), distance in np.ndenumerate(expected):
        path = paths.path(0, source, target)
        assert (len(path) - 1 if path else np.inf) == distance
        assert not path or (path[0], path[-1]) == (source, target)
        assert all(adjacent[a, b] for a, b in pairwise(path))


@given(graphs(), st.data())
def test_pairs_are_those_of_brute_force(drawn, data):
    graph, size = drawn
    nodes = sorted(data.draw(st.lists(st.tuples(st.integers(0, size - 1), st.integers(0, 2)), max_size=8)))
    allowed = np.array(data.draw(st.lists(st.booleans(), min_size=9, max_size=9)), np.uint8).reshape(3, 3)
    types = np.array([[1, 1, GIVEN], [2, 2, TRIGGER], [3, 3, TRIGGER]], np.uint64)
    scene = Scene(
        graph,
        ints([[head] * 3 + [kind] for head, kind in nodes]).reshape(-1, 4),
        types,
        np.ones(len(nodes), np.uint8),
    )
    pairs, crowded = enumerate_pairs(scene, allowed, 3, 4)
    far = distances(graph, size)[1]
    assert pairs.tolist() == [
        [i, j]
        for i, (source, a) in enumerate(nodes)
        for j, (target, b) in enumerate(nodes)
        if a and 0 < abs(i - j) <= 4 and allowed[a, b] and far[source, target] <= 3
    ]
    assert crowded.tolist() == [i for i, (_, a) in enumerate(nodes) if a and max(i, len(nodes) - 1 - i) > 4]


def test_conjuncts_share_their_governor_and_their_subject():
    # "aa binds cc, dd, activates": dd is an object of binds, and aa the subject of activates.
    graph, _ = graph_of(
        ["aa", "binds", "cc", "dd", "activates"], [1, -1, 1, 2, 1], ["nsubj", "nmod", "nmod", "conj", "conj"]
    )
    assert set(graph.arcs()) == {(1, 0), (1, 2), (2, 3), (1, 3), (1, 4), (4, 0)}
