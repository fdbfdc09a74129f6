from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.atoms cimport Atoms
from fastem._kernels.common cimport hash_t
from fastem._kernels.scoring cimport Run, Sink
from fastem._kernels.templates cimport MAX_ATOMS, Template, Templates

cdef enum:
    MAX_PLACES = 16


cdef class Features:
    cdef Templates templates
    cdef Sink sink
    cdef const hash_t[::1] domains
    cdef const hash_t[:, ::1] advice
    cdef Py_ssize_t candidate  # how many have been emitted
    cdef vector[int32_t] places[MAX_PLACES]  # the records that each place holds for this candidate
    cdef vector[hash_t] features  # only ever grows
    cdef int32_t count  # how many of them are this candidate's
    cdef vector[Run] runs
    cdef uint8_t[MAX_ATOMS] kinds
    cdef hash_t[MAX_ATOMS] values

    cdef hash_t wanted(self, int place) noexcept nogil
    cdef hash_t* room(self, size_t more) except NULL nogil
    cdef int expand(self, const Template* template, Atoms* atoms) except -1 nogil
    cdef void resolve(self, const Atoms* atoms) noexcept nogil
    cdef int close_run(self) except -1 nogil
    cdef int emit(self, Atoms* atoms) except -1 nogil
