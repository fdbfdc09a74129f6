"""Triggers are found by their head word. These widen them to the phrases that the training data had."""

from libc.stdint cimport int32_t

import numpy as np

from fastem._kernels.common cimport hash_t
from fastem._kernels.graph cimport Graph
from fastem._kernels.hashing cimport Index, find, join, mix
from fastem._kernels.scene cimport FIRST, GIVEN, HEAD, KIND, LAST, NAME, TYPE
from fastem._kernels.words cimport KEY

cdef enum:
    LONGEST = 5  # pieces


cdef hash_t phrase_key(Graph graph, hash_t name, int32_t head, int32_t first, int32_t last) noexcept nogil:
    cdef hash_t key = join(name, head - first)
    cdef int32_t at
    for at in range(first, last + 1):
        key = join(key, graph.vertices[at].entity if graph.vertices[at].entity else graph.vertices[at].word[KEY])
    return mix(key)


def phrase_keys(Graph graph, const int32_t[:, ::1] nodes, const hash_t[:, ::1] types):
    """A hash of each node's type and words."""
    keys = np.empty(nodes.shape[0], np.uint64)
    cdef hash_t[::1] out = keys
    cdef Py_ssize_t i
    for i in range(nodes.shape[0]):
        out[i] = phrase_key(graph, types[nodes[i, TYPE], NAME], nodes[i, HEAD], nodes[i, FIRST], nodes[i, LAST])
    return keys


def widen(Graph graph, const int32_t[:, ::1] nodes, const hash_t[:, ::1] types, Index phrases):
    """The nodes, sorted by head, with each that is not given spanning the longest phrase around its head."""
    widened = np.array(nodes)
    cdef int32_t[:, ::1] out = widened
    cdef Py_ssize_t i, sentence = 0
    cdef int32_t head, first, last
    with nogil:
        for i in range(nodes.shape[0]):
            if types[nodes[i, TYPE], KIND] == GIVEN:
                continue
            head = out[i, FIRST] = out[i, LAST] = nodes[i, HEAD]
            while graph.sentences[sentence + 1] <= head:
                sentence += 1
            for first in range(max(graph.sentences[sentence], head - LONGEST + 1), head + 1):
                for last in range(head, min(graph.sentences[sentence + 1], first + LONGEST)):
                    if last - first > out[i, LAST] - out[i, FIRST]:
                        if find(phrases, phrase_key(graph, types[nodes[i, TYPE], NAME], head, first, last)) >= 0:
                            out[i, FIRST], out[i, LAST] = first, last
    return widened
