# A record describes one thing, such as a word or a path. It has a bag of hashes for each attribute.

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t


cdef struct Bag:
    int32_t start, count


cdef struct Atoms:
    vector[hash_t] values
    vector[Bag] bags  # a record is the index of its first bag
    int32_t filling  # the bag that `add` adds to


cdef inline int32_t new_record(Atoms* atoms, int attributes) except -1 nogil:
    cdef int32_t record = <int32_t>atoms.bags.size()
    atoms.bags.resize(record + attributes)
    return record


cdef inline void begin(Atoms* atoms, int32_t bag) noexcept nogil:
    """Start to fill a bag: a record plus an attribute."""
    atoms.filling = bag
    atoms.bags[bag].start = <int32_t>atoms.values.size()


cdef inline int add(Atoms* atoms, hash_t value) except -1 nogil:
    atoms.values.push_back(value)
    atoms.bags[atoms.filling].count += 1
    return 0


cdef inline int put(Atoms* atoms, int32_t bag, hash_t value) except -1 nogil:
    """Give a bag its one value."""
    begin(atoms, bag)
    return add(atoms, value)
