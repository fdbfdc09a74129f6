from libc.stdint cimport int8_t, int32_t, int64_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t
from fastem._kernels.hashing cimport Index

cdef enum:
    MAX_LANES = 256


cdef class Linear:
    cdef readonly int classes

    cdef void preload(self, const hash_t* features, int count) noexcept nogil
    cdef void score(self, const hash_t* features, int count, int32_t* scores) noexcept nogil
    cdef int best(self, const hash_t* features, int count) noexcept nogil


cdef class Table(Linear):
    cdef const int8_t[:, ::1] rows  # a check byte, then one weight a class, then padding
    cdef int shift  # a feature's row is `feature >> shift`


cdef class Perceptron(Linear):
    cdef Index index  # only features that were ever updated get a row
    cdef vector[int32_t] weights
    cdef vector[int64_t] totals  # each update times its time, from which the average follows
    cdef int64_t time

    cdef int update(self, const hash_t* features, int count, int label, int change) except -1 nogil
    cdef int teach(self, const hash_t* features, int count, int label) except -1 nogil
