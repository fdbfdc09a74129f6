from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t
from fastem._kernels.hashing cimport rotate

cdef enum:
    MAX_ARITY = 4
    MAX_ATOMS = 256
    MAX_TEMPLATES = 256


cdef struct Atom:
    int32_t place
    int32_t attribute


cdef struct Template:
    hash_t seed  # the hash of its text, so that its features do not depend on its position
    uint8_t[MAX_ARITY] atoms  # the first is repeated to fill the array
    int32_t arity


cdef class Templates:
    cdef vector[Atom] atoms
    cdef vector[Template] templates
    cdef vector[int32_t] group_ends  # one past each group's last template


cdef inline int apply_templates(Templates self, const hash_t** places, hash_t* features) noexcept nogil:
    """One feature a template, where each place is a row of well-mixed hashes. Returns their number."""
    cdef hash_t[MAX_ATOMS] values
    cdef const Template* template = self.templates.const_data()
    cdef const Atom* atom = self.atoms.const_data()
    cdef size_t i, count = self.templates.size()
    for i in range(self.atoms.size()):
        values[i] = places[atom[i].place][atom[i].attribute]
    for i in range(count):
        features[i] = (
            template[i].seed + values[template[i].atoms[0]] + rotate(values[template[i].atoms[1]], 13)
            + rotate(values[template[i].atoms[2]], 29) + rotate(values[template[i].atoms[3]], 47)
        ) * 0x9E3779B97F4A7C15ULL
    return <int>count
