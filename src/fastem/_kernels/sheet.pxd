from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t
from fastem._kernels.templates cimport MAX_TEMPLATES, Templates

cdef enum:
    REACH = 3  # units on each side
    TOKEN = 2 * REACH + 1  # the place of the unit's own token; two before it and two after it follow
    PLACE_COUNT = TOKEN + 5
    MAX_BAGS = 32
    MAX_FEATURES = MAX_TEMPLATES + 32 * MAX_BAGS
    LABEL = 0  # the context column of the tags decided so far


cdef struct View:
    int32_t[PLACE_COUNT] units  # each place's row of context
    int32_t[PLACE_COUNT] rows  # each place's row of words
    const hash_t* places[2 * PLACE_COUNT]  # that row, and then each place's row of context


cdef struct BagTemplate:
    hash_t seed
    int32_t place, attribute
    int32_t gram  # the length of character n-grams, or 0 for a set of flags


cdef class Sheet:
    cdef const hash_t[:, ::1] words  # a row for each distinct word; the first two stand beyond a sentence
    cdef vector[hash_t] keys  # the hash of each of those rows
    cdef hash_t[:, ::1] context  # a row for each unit, and then one that stands beyond a sentence
    cdef const int32_t[::1] unit_rows, token_rows
    cdef const int32_t[::1] tokens  # of each unit
    cdef const int32_t[::1] firsts  # each token's first unit
    cdef const int32_t[::1] sentences  # each one's first unit

    cdef void locate(self, int32_t sentence, int32_t unit, View* view) noexcept nogil
    cdef void point(self, View* view) noexcept nogil


cdef class Reader:
    cdef Templates templates
    cdef vector[BagTemplate] bags

    cdef int read(self, View* view, hash_t* features) noexcept nogil
