from libc.stdint cimport int32_t

from fastem._kernels.common cimport hash_t

cdef enum:
    LANES = 32  # of a network's hidden layer


cdef struct Run:
    int32_t end  # one past its last feature
    float value  # of each of its features


cdef class Sink:
    cdef int take(self, const hash_t* features, const Run* runs, int count) except -1 nogil
