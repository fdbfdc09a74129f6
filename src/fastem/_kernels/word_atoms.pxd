from libc.stdint cimport int32_t

from fastem._kernels.scene cimport Scene


cdef int32_t word_record(Scene scene, int32_t vertex) except -1 nogil
cdef int32_t node_record(Scene scene, int32_t node) except -1 nogil
cdef int32_t sentence_record(Scene scene) except -1 nogil
