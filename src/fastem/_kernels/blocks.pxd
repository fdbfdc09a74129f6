from libc.stdint cimport int16_t, int32_t, uint32_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t
from fastem._kernels.sheet cimport Reader, Sheet, View


cdef class Blocks:
    cdef const uint32_t[::1] buckets  # where each starts in `records`, then where the last ends
    cdef const uint32_t[::1] records
    cdef int shift  # a feature's bucket is `feature >> shift`
    cdef int lanes
    cdef float step  # a weight's unit
    cdef Reader rest  # the templates that depend on more than one word
    cdef list owned  # keeps `readers` alive
    cdef vector[void*] readers  # for each of `places`, the templates that depend on its word alone
    cdef vector[int32_t] places

    cdef void add(self, Reader reader, View* view, int16_t* sums) noexcept nogil


cdef class Scorer:
    cdef Blocks blocks
    cdef Sheet sheet
    cdef int shift  # a word's slot is `key >> shift`
    cdef hash_t[::1] held  # by slot and place: the key of the word whose sums are in `cache`
    cdef int16_t[::1] cache
    cdef vector[int16_t] sums

    cdef const int16_t* score(self, int32_t sentence, int32_t unit) noexcept nogil
