from libc.stdint cimport int32_t

from fastem._kernels.scene cimport Scene


cdef int32_t path_record(Scene scene, int32_t source, int32_t target) except -1 nogil
