from libc.stdint cimport int32_t, uint8_t

from fastem._kernels.hashing cimport Index


cdef class WordLists:
    cdef Index abbreviations  # words that keep their full stop
    cdef Index numbered  # words that keep it before a number
    cdef Index openers  # words that start a sentence when capitalised
    cdef Index connectors  # words that no heading ends with


cdef bint listed(Index words, const uint8_t* text, int32_t start, int32_t end) noexcept nogil
