"""The dependency graph over pieces: the parser's trees, with arcs copied to conjuncts and appositives."""

cimport cython
from libc.stdint cimport uint8_t

import numpy as np

from fastem._kernels.characters cimport is_alnum
from fastem._kernels.hashing cimport join, mix
from fastem._kernels.words cimport WORD

FUNCTIONS = ("other", "marker", "subject", "punctuation", "conjunct", "apposition", "part")

cdef enum:
    LONGEST_CHAIN = 16  # steps from a conjunct to the first of its list; it also ends any cycle


@cython.final
cdef class Graph:
    """The graphs of a batch's sentences. A vertex is a piece, and has its index.

    `pieces` and `parse` are the dataclasses of those names. `functions` holds an index into FUNCTIONS
    for each label. `entities` has the first piece and the last of each given entity, outer ones first.
    """

    def __init__(
        self, bytes folded, table, pieces, parse, const hash_t[::1] tag_hashes, const hash_t[::1] label_hashes,
        const int32_t[::1] functions, const int32_t[:, ::1] entities, const hash_t[::1] entity_types,
    ):
        cdef const uint8_t* text = folded
        cdef const hash_t[:, ::1] rows = table
        cdef const int32_t[::1] starts = pieces.starts, ends = pieces.ends, words = pieces.words
        cdef const int32_t[::1] firsts = pieces.tokens, tags = parse.tags, heads = parse.heads
        cdef const int32_t[::1] labels = parse.labels
        cdef vector[int32_t] main  # by token: the piece that takes its place in the tree
        cdef int32_t token, piece, tokens = <int32_t>tags.shape[0]
        cdef Py_ssize_t entity
        cdef Vertex* vertex
        self.table, self.sentences = table, pieces.sentences
        with nogil:
            self.vertices.resize(starts.shape[0])
            main.resize(tokens)
            for token in range(tokens):
                piece = firsts[token + 1] - 1
                while piece > firsts[token] and not (is_alnum(text[starts[piece]]) or is_alnum(text[ends[piece] - 1])):
                    piece -= 1
                main[token] = piece
            for token in range(tokens):
                for piece in range(firsts[token], firsts[token + 1]):
                    vertex = &self.vertices[piece]
                    vertex.word, vertex.tag, vertex.token = &rows[words[piece], 0], tag_hashes[tags[token]], token
                    if piece == main[token]:
                        vertex.head = main[heads[token]] if heads[token] >= 0 else -1
                        vertex.label, vertex.function = label_hashes[labels[token]], functions[labels[token]]
                    elif piece > main[token]:
                        vertex.head, vertex.label, vertex.function = main[token], mix(1), OTHER
                    elif text[ends[piece]] == c'/':
                        vertex.head, vertex.label, vertex.function = piece + 1, mix(2), CONJUNCT
                    else:
                        vertex.head, vertex.label, vertex.function = piece + 1, mix(3), OTHER
            for entity in range(entities.shape[0]):
                for piece in range(entities[entity, 0], entities[entity, 1] + 1):
                    self.vertices[piece].entity = entity_types[entity]
            self.connect()

    def span_heads(self, const int32_t[::1] firsts, const int32_t[::1] lasts):
        """For each span of pieces, the last one whose head lies outside it, avoiding function words."""
        heads = np.array(lasts)
        cdef int32_t[::1] out = heads
        cdef Py_ssize_t span
        cdef int32_t piece
        cdef const Vertex* vertex
        for span in range(firsts.shape[0]):
            for piece in range(firsts[span], lasts[span] + 1):
                vertex = &self.vertices[piece]
                if not firsts[span] <= vertex.head <= lasts[span] and vertex.function not in (MARKER, PUNCTUATION):
                    out[span] = piece
        return heads

    def arcs(self):
        """Every arc as (head, child)."""
        cdef size_t vertex
        cdef int32_t edge
        return [
            (vertex, self.edges[edge].target)
            for vertex in range(self.vertices.size())
            for edge in range(self.first_edge[vertex], self.first_edge[vertex + 1])
            if not self.edges[edge].up
        ]

    cdef int connect(self) except -1 nogil:
        cdef Vertex* vertices = self.vertices.data()
        cdef int32_t child, first, steps, size = <int32_t>self.vertices.size()
        cdef vector[int32_t] subjects
        cdef vector[Arc] arcs
        cdef hash_t marker
        subjects.assign(size, -1)
        for child in range(size):
            if vertices[child].head >= 0:
                if vertices[child].function == MARKER and not vertices[vertices[child].head].marker:
                    vertices[vertices[child].head].marker = vertices[child].word[WORD]
                elif vertices[child].function == SUBJECT:
                    subjects[vertices[child].head] = child
        for child in range(size):
            if vertices[child].head < 0:
                continue
            marker, first, steps = vertices[child].marker, child, 0
            arcs.push_back(Arc(vertices[child].head, child, child, marker * (vertices[child].function != CONJUNCT)))
            while vertices[first].function in (CONJUNCT, APPOSITION) and vertices[first].head >= 0:
                if steps == LONGEST_CHAIN:
                    break
                first, steps = vertices[first].head, steps + 1
                marker = marker if marker else vertices[first].marker
            if first == child:
                continue
            if vertices[first].head >= 0:
                arcs.push_back(Arc(vertices[first].head, child, first, marker))
            if vertices[child].function == CONJUNCT and subjects[child] < 0 <= subjects[first]:
                arcs.push_back(Arc(child, subjects[first], subjects[first], 0))
        return self.add_edges(arcs)

    cdef int add_edges(self, const vector[Arc]& arcs) except -1 nogil:
        cdef vector[int32_t] filled
        cdef size_t i
        cdef int up
        cdef int32_t source
        cdef Edge* edge
        cdef const Vertex* like
        self.first_edge.assign(self.vertices.size() + 1, 0)
        for i in range(arcs.size()):
            self.first_edge[arcs[i].head + 1] += 1
            self.first_edge[arcs[i].child + 1] += 1
        for i in range(self.vertices.size()):
            self.first_edge[i + 1] += self.first_edge[i]
        filled = self.first_edge
        self.edges.resize(2 * arcs.size())
        for i in range(arcs.size()):
            like = &self.vertices[arcs[i].like]
            for up in range(2):
                source = arcs[i].child if up else arcs[i].head
                edge = &self.edges[filled[source]]
                filled[source] += 1
                edge.target, edge.up, edge.function = arcs[i].head if up else arcs[i].child, up, like.function
                edge.bare = join(like.label, up)
                edge.label = join(edge.bare, arcs[i].marker) if arcs[i].marker else edge.bare
        return 0
