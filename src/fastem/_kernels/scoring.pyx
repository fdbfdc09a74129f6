"""Where a candidate's features go: into a row of a sparse matrix, or into a sum of weights."""

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libcpp.vector cimport vector

import numpy as np

from fastem._kernels.common cimport copy_out, int_array, prefetch
from fastem._kernels.hashing cimport Index, expect

# An entry is one weight: 12 check bits of its feature, 10 bits of class, and a signed 10-bit value.
MAX_CLASSES = 1024


cdef class Sink:
    """Takes the features of one candidate after another."""

    cdef int take(self, const hash_t* features, const Run* runs, int count) except -1 nogil:
        return 0


@cython.final
cdef class Rows(Sink):
    """Collects rows for training. Each distinct feature gets the next free column."""

    cdef Index columns
    cdef vector[int64_t] ends
    cdef vector[int32_t] indices
    cdef vector[float] values

    def __init__(self):
        self.columns = Index()
        self.ends.push_back(0)

    cdef int take(self, const hash_t* features, const Run* runs, int count) except -1 nogil:
        cdef int run, i, start = 0
        for i in range(runs[count - 1].end):
            expect(self.columns, features[i])
        for run in range(count):
            for i in range(start, runs[run].end):
                self.indices.push_back(self.columns.add(features[i]))
                self.values.push_back(runs[run].value)
            start = runs[run].end
        self.ends.push_back(self.indices.size())
        return 0

    def features(self):
        """The hash of each column."""
        return self.columns.keys()

    def arrays(self):
        """The values, columns and row offsets. A feature that a row has twice is there twice."""
        return (
            copy_out(self.values.data(), self.values.size() * sizeof(float), "float32"),
            int_array(self.indices),
            copy_out(self.ends.data(), self.ends.size() * sizeof(int64_t), "int64"),
        )


@cython.final
cdef class Weights:
    """A sparse linear model: entries in buckets by their feature's top bits. `step` is a value's unit."""

    cdef const uint32_t[::1] buckets  # where each starts in `entries`, then where the last ends
    cdef const uint32_t[::1] entries
    cdef int shift
    cdef float step
    cdef readonly int classes

    def __init__(self, buckets, entries, int classes, float step):
        cdef Py_ssize_t size = len(buckets) - 1
        if (
            size < 2 or size & (size - 1) or buckets.max() > len(entries) or not 0 < classes <= MAX_CLASSES
            or (len(entries) and ((entries >> 10) & 1023).max() >= classes)
        ):
            raise ValueError("a table of weights is inconsistent")
        self.buckets, self.entries, self.classes, self.step = buckets, entries, classes, step
        self.shift = 65 - int(size).bit_length()


def pack_weights(features, classes, values):
    """The buckets, entries and step of `Weights`, from parallel arrays with one item a weight."""
    cdef int bits = max(1, (len(np.unique(features)) // 2).bit_length())
    step = float(np.float32(np.abs(values).max(initial=1e-6) / 511))
    order = np.lexsort((classes, features))
    features = features[order]
    entries = (
        ((features >> 24) & 4095).astype(np.uint32) << 20 | classes[order].astype(np.uint32) << 10
        | (np.rint(values[order] / step).astype(np.int32) & 1023).astype(np.uint32)
    )
    buckets = np.searchsorted(features >> (64 - bits), np.arange((1 << bits) + 1, dtype=np.uint64))
    return buckets.astype(np.uint32), entries, step


@cython.final
cdef class Scores(Sink):
    """Scores each candidate for each class."""

    cdef Weights weights
    cdef vector[float] scores
    cdef vector[int32_t] sums  # whole numbers, so that no order of adding matters
    cdef vector[uint32_t] ranges

    def __init__(self, Weights weights):
        self.weights = weights
        self.sums.resize(weights.classes)

    cdef int take(self, const hash_t* features, const Run* runs, int count) except -1 nogil:
        cdef const uint32_t* buckets = &self.weights.buckets[0]
        cdef const uint32_t* entries = &self.weights.entries[0] if self.weights.entries.shape[0] else buckets
        cdef int32_t* sums = self.sums.data()
        cdef int shift = self.weights.shift, classes = self.weights.classes, total = runs[count - 1].end
        cdef int run, i, start = 0
        cdef uint32_t at, check, entry
        cdef uint32_t* ranges
        cdef float* scores
        cdef float unit
        self.scores.resize(self.scores.size() + classes)
        scores = &self.scores[self.scores.size() - classes]
        if self.ranges.size() < 2 * <size_t>total:
            self.ranges.resize(2 * total)
        ranges = self.ranges.data()
        # A loop without branches, so that the cache misses overlap.
        for i in range(total):
            ranges[2 * i], ranges[2 * i + 1] = buckets[features[i] >> shift], buckets[(features[i] >> shift) + 1]
            prefetch(entries + ranges[2 * i])
        for run in range(count):
            for i in range(start, runs[run].end):
                check = (features[i] >> 24) & 4095
                for at in range(ranges[2 * i], ranges[2 * i + 1]):
                    entry = entries[at]
                    sums[(entry >> 10) & 1023] += (<int32_t>(entry << 22) >> 22) & -<int32_t>(entry >> 20 == check)
            start, unit = runs[run].end, runs[run].value * self.weights.step
            for i in range(classes):
                scores[i] += unit * sums[i]
                sums[i] = 0
        return 0

    def matrix(self):
        """One row a candidate, one column a class."""
        scores = copy_out(self.scores.data(), self.scores.size() * sizeof(float), "float32")
        return scores.reshape(-1, self.weights.classes)
