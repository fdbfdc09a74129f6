"""Linear models with few classes: an averaged perceptron, and the byte table that it is packed into."""

cimport cython
from libc.stdint cimport int16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from fastem._kernels.common cimport copy_out, prefetch
from fastem._kernels.hashing cimport expect, find


cdef inline int8_t check_byte(hash_t feature) noexcept nogil:
    return <int8_t>(feature >> 32)


cdef class Linear:
    """Scores each class from hashed features."""

    cdef void preload(self, const hash_t* features, int count) noexcept nogil:
        """Start loading weights that will be read soon."""

    cdef void score(self, const hash_t* features, int count, int32_t* scores) noexcept nogil:
        pass

    cdef int best(self, const hash_t* features, int count) noexcept nogil:
        cdef int32_t[MAX_LANES] scores
        cdef int label, best = 0
        self.score(features, count, scores)
        for label in range(1, self.classes):
            if scores[label] > scores[best]:
                best = label
        return best


@cython.final
cdef class Table(Linear):
    """Weights for prediction. A row serves the feature whose check byte it holds, and no other."""

    def __init__(self, const int8_t[:, ::1] rows, int classes):
        cdef Py_ssize_t size = rows.shape[0]
        if size < 2 or size & (size - 1) or not 0 < classes < rows.shape[1] <= MAX_LANES:
            raise ValueError("a weight table has the wrong shape")
        self.rows, self.classes, self.shift = rows, classes, 65 - int(size).bit_length()

    cdef void preload(self, const hash_t* features, int count) noexcept nogil:
        cdef const int8_t* rows = &self.rows[0, 0]
        cdef Py_ssize_t i, lanes = self.rows.shape[1], shift = self.shift
        for i in range(count):
            prefetch(rows + lanes * (features[i] >> shift))

    cdef void score(self, const hash_t* features, int count, int32_t* scores) noexcept nogil:
        cdef const int8_t* rows = &self.rows[0, 0]
        cdef const int8_t* row
        cdef int lanes = self.rows.shape[1], shift = self.shift, i, lane
        cdef uint32_t packed
        cdef uint64_t outer = 0, middle = 0
        cdef int16_t[MAX_LANES] sums  # enough for MAX_TEMPLATES bytes
        if lanes == 4:  # the parser's three weights are added side by side, each raised by 128
            for i in range(count):
                memcpy(&packed, rows + 4 * (features[i] >> shift), 4)
                packed = (packed & -<uint32_t>(<int8_t>packed == check_byte(features[i]))) ^ 0x80808000U
                outer += packed & 0xFF00FF00U
                middle += packed & 0x00FF0000U
            scores[0] = <int32_t>(outer >> 8 & 0xFFFF) - 128 * count
            scores[1] = <int32_t>(middle >> 16) - 128 * count
            scores[2] = <int32_t>(outer >> 24) - 128 * count
            return
        for i in range(count):
            row = rows + lanes * (features[i] >> shift)
            prefetch(row)
            prefetch(row + lanes - 1)
        memset(sums, 0, lanes * sizeof(int16_t))
        for i in range(count):
            row = rows + lanes * (features[i] >> shift)
            if row[0] == check_byte(features[i]):
                for lane in range(lanes):
                    sums[lane] += row[lane]
        for lane in range(self.classes):
            scores[lane] = sums[lane + 1]


@cython.final
cdef class Perceptron(Linear):
    """Weights under training."""

    def __init__(self, int classes):
        if not 0 < classes < MAX_LANES:
            raise ValueError(f"there must be 1 to {MAX_LANES - 1} classes, not {classes}")
        self.classes, self.index = classes, Index()

    cdef void score(self, const hash_t* features, int count, int32_t* scores) noexcept nogil:
        cdef int i, label, classes = self.classes
        cdef int32_t number
        cdef const int32_t* row
        memset(scores, 0, classes * sizeof(int32_t))
        for i in range(count):
            expect(self.index, features[i])
        for i in range(count):
            number = find(self.index, features[i])
            if number >= 0:
                row = &self.weights[<size_t>number * classes]
                for label in range(classes):
                    scores[label] += row[label]

    cdef int update(self, const hash_t* features, int count, int label, int change) except -1 nogil:
        cdef int i
        cdef size_t row
        for i in range(count):
            row = <size_t>self.index.add(features[i]) * self.classes
            if row == self.weights.size():
                self.weights.resize(row + self.classes)
                self.totals.resize(row + self.classes)
            self.weights[row + label] += change
            self.totals[row + label] += change * self.time
        return 0

    cdef int teach(self, const hash_t* features, int count, int label) except -1 nogil:
        """Learn from one example, wanting its class to win by a margin. Returns the guess."""
        cdef int32_t[MAX_LANES] scores
        cdef int other, rival = -1
        self.score(features, count, scores)
        self.time += 1
        for other in range(self.classes):
            if other != label and (rival < 0 or scores[other] > scores[rival]):
                rival = other
        if rival < 0:
            return label
        if scores[label] < scores[rival] + count:
            self.update(features, count, label, 1)
            self.update(features, count, rival, -1)
        return label if scores[label] > scores[rival] else rival

    def averaged(self):
        """The features, and each one's weights averaged over time."""
        weights = copy_out(self.weights.data(), self.weights.size() * sizeof(int32_t), "int32")
        totals = copy_out(self.totals.data(), self.totals.size() * sizeof(int64_t), "int64")
        return self.index.keys(), (weights - totals / max(self.time, 1)).reshape(-1, self.classes)


def pack_table(features, weights, int bits, double step):
    """Rows for a `Table`, with weights in units of `step`. Of two features that collide, the stronger stays."""
    cdef int classes = weights.shape[1]
    weights = np.clip(np.rint(weights / step), -127, 127).astype(np.int8)
    strength = np.abs(weights.astype(np.int32)).sum(axis=1)
    order = np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)]
    slots, winners = np.unique(features[order] >> np.uint64(64 - bits), return_index=True)
    rows = np.zeros((1 << bits, 4 if classes < 4 else (classes + 16) // 16 * 16), np.int8)
    rows[slots, 0] = (features[order[winners]] >> np.uint64(32)).astype(np.int8)
    rows[slots, 1 : classes + 1] = weights[order[winners]]
    return rows
