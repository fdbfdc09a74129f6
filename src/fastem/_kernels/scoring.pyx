"""Where a candidate's features go: into a row of a sparse matrix, or into a sum of weights."""

cimport cython
from libc.stdint cimport int8_t, int16_t, int64_t, uint32_t
from libcpp.vector cimport vector

import numpy as np

from fastem._kernels.common cimport copy_out, int_array, prefetch
from fastem._kernels.hashing cimport Index, expect

# An entry is one weight: 12 check bits of its feature, 10 bits of class, and a signed 10-bit value.
MAX_CLASSES = 1024
NETWORK_LANES = LANES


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
cdef class Network:
    """One hidden layer. A feature's row is a check byte, then its weight for each other lane in units of `step`.

    `outputs` has a row a lane, and the first holds the biases. A candidate whose best label trails NONE by
    more than `hopeless` is turned away.
    """

    cdef const int8_t[:, ::1] rows
    cdef const float[:, ::1] outputs
    cdef int shift
    cdef float step, hopeless

    def __init__(self, const int8_t[:, ::1] rows, const float[:, ::1] outputs, float step, float hopeless):
        cdef Py_ssize_t size = rows.shape[0]
        if size < 2 or size & (size - 1) or rows.shape[1] != LANES or outputs.shape[0] != LANES:
            raise ValueError("a network has the wrong shape")
        self.rows, self.outputs, self.step, self.shift = rows, outputs, step, 65 - int(size).bit_length()
        self.hopeless = hopeless

    cdef bint score(self, const hash_t* features, const Run* runs, int count, float* scores) noexcept nogil:
        """Add each class's score, such that NONE's and the best other's lie equally far from 0.

        Returns whether there is any hope. If not, the scores are tripled, to stand for the SVMs' too.
        """
        cdef const int8_t* rows = &self.rows[0, 0]
        cdef const int8_t* row
        cdef int classes = <int>self.outputs.shape[1], run, i, lane, start = 0
        cdef int16_t[LANES] sums
        cdef float[LANES] hidden
        cdef float best = -1e30, middle
        cdef int16_t mask
        cdef bint hope
        for i in range(runs[count - 1].end):
            prefetch(rows + LANES * (features[i] >> self.shift))
        for lane in range(LANES):
            hidden[lane] = 0
        for run in range(count):
            while start < runs[run].end:
                for lane in range(LANES):
                    sums[lane] = 0
                for i in range(start, min(runs[run].end, start + 256)):  # more could overflow
                    row = rows + LANES * (features[i] >> self.shift)
                    mask = -<int16_t>(row[0] == <int8_t>(features[i] >> 32))
                    for lane in range(LANES):
                        sums[lane] += row[lane] & mask
                for lane in range(LANES):
                    hidden[lane] += runs[run].value * self.step * sums[lane]
                start = min(runs[run].end, start + 256)
        hidden[0] = 1
        for lane in range(LANES):
            if hidden[lane] > 0:
                for i in range(classes):
                    scores[i] += hidden[lane] * self.outputs[lane, i]
        for i in range(1, classes):
            best = max(best, scores[i])
        middle, hope = (best + scores[0]) / 2, scores[0] - best <= self.hopeless
        for i in range(classes):
            scores[i] = (scores[i] - middle) * (1 if hope else 3)
        return hope


def network_slots(features, int bits):
    """The row of each feature in a network's table."""
    return features >> np.uint64(64 - bits)


def pack_network(features, weights, int bits):
    """The rows and step of a `Network`, for features that have a slot each."""
    step = float(np.float32(np.abs(weights[:, 1:]).max(initial=1e-6) / 127))
    rows, slots = np.zeros((1 << bits, LANES), np.int8), network_slots(features, bits)
    rows[slots, 0] = (features >> np.uint64(32)).astype(np.int8)
    rows[slots, 1:] = np.rint(weights[:, 1:] / step)
    return rows, step


@cython.final
cdef class Scores(Sink):
    """Scores each candidate for each class."""

    cdef Weights weights
    cdef Network network
    cdef readonly int64_t[2] look_ups  # in the network's table, and in the SVMs'
    cdef vector[float] scores
    cdef vector[int32_t] sums  # whole numbers, so that no order of adding matters
    cdef vector[uint32_t] ranges

    def __init__(self, Weights weights, Network network=None):
        if network is not None and network.outputs.shape[1] != weights.classes:
            raise ValueError("a network has the wrong number of classes")
        self.weights, self.network = weights, network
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
        self.look_ups[0] += total * (self.network is not None)
        if self.network is not None and not self.network.score(features, runs, count, scores):
            return 0
        self.look_ups[1] += total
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
