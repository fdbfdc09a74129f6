"""Chooses among structures, best first: none may repeat a better one in part, or lie within itself."""

cimport cython
from libc.math cimport rint
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.characters cimport is_space
from fastem._kernels.common cimport int_array
from fastem._kernels.scene cimport FIRST, LAST, ROLE, TARGET, TYPE


@cython.final
cdef class Readings:
    """`structures` are rows of a trigger and its links, padded with -1. `nested` says which nodes are triggers."""

    cdef const int32_t[:, ::1] structures, links
    cdef const int32_t[::1] nested
    cdef vector[int32_t] names  # by node: the node that it stands for
    cdef vector[vector[int32_t]] kept  # by trigger
    cdef vector[int32_t] seen, pending

    def __init__(self, structures, links, nested):
        cdef int32_t node
        self.structures, self.links, self.nested = structures, links, nested
        for node in range(self.nested.shape[0]):
            self.names.push_back(node)
        self.kept.resize(self.nested.shape[0])
        self.seen.assign(self.nested.shape[0], -1)

    def merge_aliases(
        self, bytes folded, const int32_t[:, ::1] nodes, const int32_t[::1] given, const int32_t[::1] starts,
        const int32_t[::1] ends, const int32_t[::1] documents,
    ):
        """Let an entity that fills the brackets after another of its type stand for that other."""
        cdef const uint8_t* text = folded
        cdef int32_t node, low, high
        for node in range(1, nodes.shape[0]):
            if given[node] < 0 or text[ends[nodes[node, LAST]]] != c')' or documents[node] != documents[node - 1]:
                continue
            low, high = ends[nodes[node - 1, LAST]], starts[nodes[node, FIRST]] - 1
            while low < high and is_space(text[low]):
                low += 1
            while low < high and is_space(text[high]):
                high -= 1
            if low == high and text[low] == c'(' and nodes[node, TYPE] == nodes[node - 1, TYPE]:
                self.names[node] = node - 1

    def weigh(self, double[::1] scores, const double[::1] beliefs, double least):
        """Multiply each score by the beliefs in its arguments. One that falls below `least` becomes -1."""
        cdef Py_ssize_t row, column
        cdef double belief
        for row in range(scores.shape[0]):
            belief = 1
            for column in range(1, self.structures.shape[1]):
                if self.structures[row, column] >= 0:
                    belief *= beliefs[self.links[self.structures[row, column], TARGET]]
            if belief < 1:
                scores[row] = rint(1e4 * scores[row] * belief) / 1e4
                scores[row] = scores[row] if scores[row] >= least else -1

    def choose(self, const int32_t[::1] order, const double[::1] scores, bint exclusive):
        """The rows that stay, by trigger and then in the given order. Unless `exclusive`, rivals all do."""
        cdef vector[int32_t] chosen
        cdef int32_t row, other
        cdef Py_ssize_t i
        with nogil:
            for i in range(order.shape[0]):
                row = order[i]
                if scores[row] >= 0 and not (exclusive and self.has_rival(row)) and not self.loops(row):
                    self.kept[self.structures[row, 0]].push_back(row)
            for i in range(<Py_ssize_t>self.kept.size()):
                for other in self.kept[i]:
                    chosen.push_back(other)
        return int_array(chosen)

    cdef bint has_rival(self, int32_t row) noexcept nogil:
        """Such as "A binds" beside "A binds B"."""
        cdef int32_t other
        for other in self.kept[self.structures[row, 0]]:
            if self.within(row, other) or self.within(other, row):
                return True
        return False

    cdef bint within(self, int32_t inner, int32_t outer) noexcept nogil:
        cdef Py_ssize_t i, j
        cdef int32_t link, other
        for i in range(1, self.structures.shape[1]):
            link = self.structures[inner, i]
            if link < 0:
                break
            for j in range(1, self.structures.shape[1]):
                other = self.structures[outer, j]
                if (
                    other >= 0 and self.links[link, ROLE] == self.links[other, ROLE]
                    and self.names[self.links[link, TARGET]] == self.names[self.links[other, TARGET]]
                ):
                    break
            else:
                return False
        return True

    cdef int loops(self, int32_t row) except -1 nogil:
        """Whether a structure's trigger lies below it."""
        cdef int32_t node, below, other
        cdef Py_ssize_t column
        self.pending.assign(1, row)
        while not self.pending.empty():
            below = self.pending.back()
            self.pending.pop_back()
            for column in range(1, self.structures.shape[1]):
                if self.structures[below, column] < 0:
                    break
                node = self.links[self.structures[below, column], TARGET]
                if node == self.structures[row, 0]:
                    return True
                if self.nested[node] and self.seen[node] != row:
                    self.seen[node] = row
                    for other in self.kept[node]:
                        self.pending.push_back(other)
        return False
