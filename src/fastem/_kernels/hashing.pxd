from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t, prefetch

# Stored models hold these hashes, so none of these functions may ever change.

cdef inline hash_t rotate(hash_t value, int bits) noexcept nogil:
    return (value << bits) | (value >> (64 - bits))


cdef inline hash_t join(hash_t first, hash_t second) noexcept nogil:
    """The hash of an ordered pair. Its high bits are the well-mixed ones."""
    return (rotate(first, 26) ^ second) * 0x9E3779B97F4A7C15ULL


cdef inline hash_t mix(hash_t value) noexcept nogil:
    """Spread a small number over all 64 bits."""
    value = (value + 0x632BE59BD9B4E019ULL) * 0xD6E8FEB86659FD93ULL
    return (value ^ (value >> 32)) * 0xD6E8FEB86659FD93ULL


cdef inline hash_t hash_bytes(const uint8_t* data, Py_ssize_t size) noexcept nogil:
    cdef hash_t value = 0x2545F4914F6CDD1DULL
    cdef Py_ssize_t i
    for i in range(size):
        value = join(value, data[i])
    return mix(value)


cdef inline hash_t bucket(int count) noexcept nogil:
    """A signed count, exact up to 5 and coarser beyond."""
    cdef int size = -count if count < 0 else count
    if size > 5:
        size = 6 if size < 8 else 7 if size < 12 else 8 if size < 20 else 9
    return mix(<hash_t>(16 - size if count < 0 else 16 + size))


cdef struct Slot:
    hash_t key
    int32_t number  # -1 in an empty slot


cdef class Index:
    cdef vector[Slot] slots  # open addressing, at most half full
    cdef vector[hash_t] order  # the keys by number
    cdef int shift  # a key's first slot is `key >> shift`

    cdef int grow(self) except -1 nogil
    cdef int32_t add(self, hash_t key) except -1 nogil


cdef inline void expect(Index index, hash_t key) noexcept nogil:
    """Start loading the slot of a key that will be looked up soon."""
    prefetch(&index.slots[key >> index.shift])


cdef inline size_t probe(Index index, hash_t key) noexcept nogil:
    """The slot that holds a key, or the empty one where it belongs."""
    cdef size_t at = key >> index.shift
    while index.slots[at].number >= 0 and index.slots[at].key != key:
        at = (at + 1) & (index.slots.size() - 1)
    return at


cdef inline int32_t find(Index index, hash_t key) noexcept nogil:
    """A key's number, or -1."""
    return index.slots[probe(index, key)].number
