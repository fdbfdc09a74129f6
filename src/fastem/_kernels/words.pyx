"""What depends on a word alone, worked out once and kept."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

import threading

import numpy as np

from fastem._kernels.characters cimport is_digit, to_lower
from fastem._kernels.common cimport hash_t, int_array
from fastem._kernels.hashing cimport Index, expect, find, hash_bytes, join, mix

ATTRIBUTES = (
    "form", "word", "stem", "key", "shape", "class", "tail", "family",
    "prefix1", "prefix2", "prefix3", "prefix4", "suffix1", "suffix2", "suffix3", "suffix4", "suffix5",
)


cdef hash_t family(const uint8_t* lower, Py_ssize_t size, bytes stem):
    cdef const uint8_t* base = stem
    cdef Py_ssize_t letters = 0, ending = min(len(stem), 6), i
    while letters < 3 and c'a' <= lower[letters] <= c'z':
        letters += 1
    for i in range(letters, size):
        if is_digit(lower[i]):
            return mix(join(hash_bytes(lower, letters), 1))
    return hash_bytes(base + len(stem) - ending, ending)


cdef void describe(bytes form, bytes stem, hash_t* row):
    cdef const uint8_t* text = form
    cdef Py_ssize_t size = len(form), tail = 0, i
    cdef vector[uint8_t] lower = vector[uint8_t](size + 1)
    cdef uint8_t c, kind, previous = 0
    cdef hash_t shape = 1, squeezed = 2, key = 3
    for i in range(size):
        c = text[i]
        lower[i] = to_lower(c)
        kind = c'0' if is_digit(c) else c'A' if lower[i] != c else c'a' if c'a' <= c <= c'z' or c > 127 else c
        if kind != previous:
            squeezed = join(squeezed, kind)
        if kind != previous or kind != c'0':
            shape = join(shape, kind)
        previous = kind
        if c == c'-' and i + 1 < size:
            tail = i + 1
    previous = 0
    for c in stem:
        c = c'0' if is_digit(c) else c
        if c != c'0' or previous != c'0':
            key = join(key, c)
        previous = c
    row[FORM], row[WORD] = hash_bytes(text, size), hash_bytes(lower.data(), size)
    row[STEM], row[KEY] = hash_bytes(stem, len(stem)), mix(key)
    row[SHAPE], row[CLASS] = mix(shape), mix(squeezed)
    row[TAIL] = hash_bytes(lower.data() + tail, size - tail)
    row[FAMILY] = family(lower.data(), size, stem)
    for i in range(4):
        row[PREFIX + i] = hash_bytes(lower.data(), min(i + 1, size))
    for i in range(5):
        row[SUFFIX + i] = hash_bytes(lower.data() + max(size - i - 1, 0), min(i + 1, size))
    memset(row + LETTERS, 0, 24)
    memcpy(row + LETTERS, lower.data(), min(size, 24))


@cython.final
cdef class Vocabulary:
    """Numbers words and keeps a row of attributes for each. Threads may share it.

    `analyse` takes a list of new words and returns their normalised forms and their stems.
    """

    cdef Index index
    cdef object analyse, lock
    cdef readonly object table

    def __init__(self, analyse):
        self.index, self.analyse, self.lock = Index(), analyse, threading.Lock()
        self.table = np.empty((1024, WORD_WIDTH), np.uint64)

    def __len__(self):
        return len(self.index)

    def lookup(self, str text, const uint32_t[::1] codes, const int32_t[::1] starts, const int32_t[::1] ends):
        """The row in `table` of each span of `text`, whose code points are `codes`."""
        cdef Py_ssize_t i, at, count = starts.shape[0]
        cdef hash_t key
        cdef vector[hash_t] keys = vector[hash_t](count)
        cdef vector[int32_t] numbers = vector[int32_t](count), unknown
        with nogil:
            for i in range(count):
                key = 1
                for at in range(starts[i], ends[i]):
                    key = join(key, codes[at])
                keys[i] = key
        with self.lock:
            for i in range(count):
                expect(self.index, keys[min(i + 16, count - 1)])
                numbers[i] = find(self.index, keys[i])
                if numbers[i] < 0:
                    unknown.push_back(i)
            if not unknown.empty():
                self.learn({keys[i]: text[starts[i]:ends[i]] for i in unknown})
                for i in unknown:
                    numbers[i] = find(self.index, keys[i])
        return int_array(numbers)

    cdef learn(self, dict words):
        cdef Py_ssize_t known = len(self.index), number
        if known + len(words) > len(self.table):
            # A new array, because other threads may be reading the old one.
            grown = np.empty((2 * (known + len(words)), WORD_WIDTH), np.uint64)
            grown[:known] = self.table[:known]
            self.table = grown
        cdef hash_t[:, ::1] table = self.table
        forms, stems = self.analyse(list(words.values()))
        for key, form, stem in zip(words, forms, stems):
            number = self.index.add(key)
            describe(form, stem, &table[number, 0])
