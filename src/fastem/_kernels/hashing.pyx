"""64-bit hashes, and an index that numbers them densely."""

cimport cython

import numpy as np

from fastem._kernels.common cimport hash_array


def hash_text(str text):
    """The hash that the kernels give to this string."""
    cdef bytes data = text.encode("utf-8", "surrogatepass")
    return hash_bytes(data, len(data))


def hash_texts(texts):
    """The hashes of several strings, as an array."""
    return np.array([hash_text(text) for text in texts], np.uint64)


def join_hashes(const hash_t[::1] first, const hash_t[::1] second):
    """The hashes of ordered pairs."""
    cdef Py_ssize_t i
    if first.shape[0] != second.shape[0]:
        raise ValueError("the arrays differ in length")
    joined = np.empty(first.shape[0], np.uint64)
    cdef hash_t[::1] out = joined
    for i in range(first.shape[0]):
        out[i] = join(first[i], second[i])
    return joined


@cython.final
cdef class Index:
    """Numbers distinct hashes 0, 1, 2... in the order in which they are first added."""

    def __init__(self, const hash_t[::1] keys=None):
        cdef Py_ssize_t i
        self.shift = 61
        self.grow()
        if keys is not None:
            for i in range(keys.shape[0]):
                self.add(keys[i])

    def __len__(self):
        return self.order.size()

    def keys(self):
        """The hashes, by number."""
        return hash_array(self.order)

    def find_all(self, const hash_t[::1] keys):
        """The number of each key, or -1."""
        numbers = np.empty(keys.shape[0], np.int32)
        cdef int32_t[::1] out = numbers
        cdef Py_ssize_t i
        with nogil:
            for i in range(keys.shape[0]):
                expect(self, keys[min(i + 16, keys.shape[0] - 1)])
                out[i] = find(self, keys[i])
        return numbers

    cdef int grow(self) except -1 nogil:
        cdef Slot slot
        cdef size_t number
        slot.key, slot.number = 0, -1
        self.slots.assign(<size_t>1 << (65 - self.shift), slot)
        self.shift -= 1
        for number in range(self.order.size()):
            slot.key, slot.number = self.order[number], <int32_t>number
            self.slots[probe(self, slot.key)] = slot
        return 0

    cdef int32_t add(self, hash_t key) except -1 nogil:
        cdef size_t at = probe(self, key)
        cdef int32_t number = self.slots[at].number
        if number < 0:
            number = <int32_t>self.order.size()
            self.order.push_back(key)
            self.slots[at].key, self.slots[at].number = key, number
            if 2 * self.order.size() > self.slots.size():
                self.grow()
        return number
