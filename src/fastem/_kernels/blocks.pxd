from libc.stdint cimport int16_t, int32_t, uint32_t
from libcpp.vector cimport vector

from fastem._kernels.hashing cimport Index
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

    cdef size_t add(self, Reader reader, View* view, int16_t* sums) noexcept nogil


cdef class Scorer:
    cdef Blocks blocks
    cdef Sheet sheet
    cdef Index known  # the keys of the words met so far
    cdef vector[int32_t] numbers  # of each of the sheet's words in `known`
    cdef vector[int32_t] entries  # by known word and place: where its sums are in `cache`, or 0
    cdef int16_t[::1] cache  # the first sums are all 0
    cdef int32_t used, width  # the lanes taken in `cache`, and those of one entry
    cdef vector[int16_t] sums
    cdef View view
    cdef readonly Py_ssize_t look_ups

    cdef int32_t sum_word(self, int32_t row, size_t i) noexcept nogil
    cdef const int16_t* score_words(self, int32_t sentence, int32_t unit) noexcept nogil
    cdef const int16_t* score_rest(self) noexcept nogil
