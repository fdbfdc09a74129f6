from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from fastem._kernels.graph cimport Graph

cdef enum:
    UNREACHED = 1 << 20


cdef struct Step:
    int32_t distance  # from the source, or UNREACHED
    int32_t previous  # the vertex before this one on the path
    int32_t edge  # the edge that leads from there to here
    int32_t record  # where the path's atoms are kept, once it has any; else -1


cdef class Paths:
    cdef Graph graph
    cdef int32_t sentence, first, size  # the current sentence, and its vertices
    cdef vector[int32_t] searches  # by source: where its steps start, or -1
    cdef vector[Step] steps  # `size` of them for each source searched
    cdef int32_t used  # how many of them
    cdef vector[int32_t] queue

    cdef int enter(self, int32_t sentence) except -1 nogil
    cdef int search(self, int32_t source) except -1 nogil


cdef inline Step* last_step(Paths paths, int32_t source, int32_t target) except NULL nogil:
    """The end of the shortest path between two vertices. The pointer lasts until the next new source."""
    if paths.searches[source - paths.first] < 0:
        paths.search(source)
    return &paths.steps[paths.searches[source - paths.first] + target - paths.first]
