from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.atoms cimport Atoms
from fastem._kernels.common cimport hash_t
from fastem._kernels.graph cimport Graph, Vertex
from fastem._kernels.paths cimport Paths
from fastem._kernels.words cimport STEM

# The columns of a node. A node is a given entity, a trigger, or a span such as a site.
cdef enum:
    HEAD, FIRST, LAST, TYPE

# The columns of a link.
cdef enum:
    SOURCE, TARGET, ROLE

# The columns of a type.
cdef enum:
    NAME, GROUP, KIND

# The kinds.
cdef enum:
    GIVEN, SPAN, TRIGGER


cdef class Scene:
    cdef Graph graph
    cdef Paths paths
    cdef const int32_t[:, ::1] nodes  # sorted by head
    cdef const hash_t[:, ::1] types
    cdef const uint8_t[::1] likely  # by node; only these count as the context of other nodes
    cdef int32_t first, end  # the current sentence's vertices
    cdef int32_t first_node, end_node  # and its nodes
    cdef vector[hash_t] marks  # by vertex of the sentence: the group of the node that it heads, or 0
    cdef vector[int32_t] node_records  # by node of the sentence, or -1
    cdef Atoms atoms  # the records of the sentence
    cdef hash_t word_attributes, path_attributes  # those that templates use, a bit each

    cdef int visit(self, int32_t vertex) except -1 nogil


cdef inline hash_t masked(Scene scene, int32_t vertex) noexcept nogil:
    """A vertex's stem, or the type of its entity. Beyond the sentence, a constant."""
    if not scene.first <= vertex < scene.end:
        return 0x51ED270B9F3C5A17ULL
    cdef const Vertex* found = &scene.graph.vertices[vertex]
    return found.entity if found.entity else found.word[STEM]


cdef inline hash_t category(Scene scene, int32_t vertex) noexcept nogil:
    """The group of the node that a vertex heads, or the type of its entity, or else its tag."""
    if not scene.first <= vertex < scene.end:
        return 0x51ED270B9F3C5A17ULL
    cdef const Vertex* found = &scene.graph.vertices[vertex]
    cdef hash_t mark = scene.marks[vertex - scene.first]
    return mark if mark else found.entity if found.entity else found.tag


cdef inline hash_t kind_of(Scene scene, int32_t node) noexcept nogil:
    return scene.types[scene.nodes[node, TYPE], KIND]


cdef inline hash_t group_of(Scene scene, int32_t node) noexcept nogil:
    return scene.types[scene.nodes[node, TYPE], GROUP]
