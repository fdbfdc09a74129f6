from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t


cdef struct Vertex:
    const hash_t* word  # its row in the vocabulary
    hash_t tag
    hash_t entity  # the type of the innermost given entity around it, or 0
    hash_t label  # of the arc from its head
    hash_t marker  # its preposition or subordinator, or 0
    int32_t head  # -1 for a root
    int32_t function  # what its label means to the graph
    int32_t token


cdef struct Edge:
    hash_t label  # with the direction, and the preposition if there is one
    hash_t bare  # with the direction alone
    int32_t target
    bint up  # whether the target governs
    int32_t function


cdef struct Arc:
    int32_t head, child
    int32_t like  # the vertex whose label the arc has
    hash_t marker


# What a dependency label means. CONJUNCT, APPOSITION and PART join words that stand for one thing.
cdef enum:
    OTHER, MARKER, SUBJECT, PUNCTUATION, CONJUNCT, APPOSITION, PART


cdef class Graph:
    cdef object table  # keeps the vertices' words alive
    cdef const int32_t[::1] sentences  # each sentence's first vertex, then the number of vertices
    cdef vector[Vertex] vertices  # one a piece
    cdef vector[int32_t] first_edge  # by vertex, with one more at the end
    cdef vector[Edge] edges  # each arc twice, once from either end

    cdef int connect(self) except -1 nogil
    cdef int add_edges(self, const vector[Arc]& arcs) except -1 nogil
