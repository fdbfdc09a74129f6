# Fixed-width types and small helpers that every kernel uses.

from cpython.bytearray cimport PyByteArray_FromStringAndSize
from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector

ctypedef uint64_t hash_t

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define FASTEM_PREFETCH(address) __builtin_prefetch(address)
    #else
    #define FASTEM_PREFETCH(address) ((void)0)
    #endif
    """
    void prefetch "FASTEM_PREFETCH"(const void* address) noexcept nogil


cdef inline object copy_out(const void* data, size_t size, str dtype):
    """A NumPy array that owns a copy of `size` bytes."""
    import numpy
    return numpy.frombuffer(PyByteArray_FromStringAndSize(<const char*>data, size), dtype)


cdef inline object int_array(const vector[int32_t]& values):
    return copy_out(values.const_data(), values.size() * sizeof(int32_t), "int32")


cdef inline object hash_array(const vector[hash_t]& values):
    return copy_out(values.const_data(), values.size() * sizeof(hash_t), "uint64")
