"""A linear-chain CRF: learning by AdaGrad with feature dropout.

A feature's weights come in blocks, one weight for each position in an entity. Block 0 counts for every type,
and block t for type t alone. The tag outside entities always scores 0.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

import numpy as np

from fastem._kernels.chain cimport Chain, share
from fastem._kernels.common cimport hash_t, prefetch
from fastem._kernels.hashing cimport mix

MAX_TYPES = 255


cdef struct Block:
    float[4] weights
    float squares  # the sum of its squared gradients
    int16_t lane  # its first
    int16_t last  # whether its feature has no more


def count_types(
    const int32_t[::1] columns, const int64_t[::1] starts, const int32_t[::1] units, const int32_t[::1] tags,
    uint8_t[:, ::1] counts,
):
    """Count up to 255, over some units, each feature's occurrences: all in column 0, and by type in the rest."""
    cdef Py_ssize_t i, at
    cdef int32_t kind
    cdef uint8_t* row
    with nogil:
        for i in range(units.shape[0]):
            kind = tags[units[i]] >> 2
            for at in range(starts[units[i]], starts[units[i] + 1]):
                row = &counts[columns[at], 0]
                row[0] += row[0] < 255
                row[kind] += kind > 0 and row[kind] < 255


@cython.final
cdef class Learner:
    """Maximises the probability of the paths that keep to each unit's allowed tags.

    `columns` and `starts` are the units' features. `features` and `numbers` list the blocks that exist, sorted
    by feature. A unit whose shift is not 0 has each feature again, with that much added to its number.
    A unit's tags have the weights in the row of `sets` that `allowed` names, and a wrong one has 0. In the
    normaliser, a wrong entity tag costs `margin` and a wrong tag outside entities `miss`.
    """

    cdef const int32_t[::1] columns, bounds, allowed, shifts
    cdef const int64_t[::1] starts
    cdef const float[:, ::1] sets
    cdef vector[int32_t] firsts  # each feature's first block, or -1
    cdef vector[Block] blocks  # the transitions' come last
    cdef Block* transitions
    cdef Chain chain
    cdef vector[int32_t] active  # the first blocks of the sentence's features that were not dropped
    cdef vector[int32_t] active_ends  # by unit
    cdef vector[float] gradient  # by unit and lane, then the transitions'
    cdef hash_t draws  # how many random numbers have been drawn
    cdef float rate, dropout, margin, miss, tolerance

    def __init__(
        self, columns, starts, shifts, bounds, sets, allowed, const int32_t[::1] features, const int32_t[::1] numbers,
        int32_t width, *, float rate, float dropout, float margin, float miss, float tolerance,
    ):
        cdef Py_ssize_t size = features.shape[0], i
        self.columns, self.starts, self.bounds, self.sets, self.allowed = columns, starts, bounds, sets, allowed
        self.rate, self.dropout, self.tolerance = rate, dropout, tolerance
        self.margin, self.miss, self.shifts = margin, miss, shifts
        self.chain = Chain(np.zeros((sets.shape[1] // 4, 4), np.float32))
        self.firsts.assign(width, -1)
        self.blocks.resize(size + sets.shape[1] // 4)
        self.transitions = &self.blocks[size]
        for i in range(size - 1, -1, -1):
            self.blocks[i].lane, self.blocks[i].last = 4 * numbers[i], self.firsts[features[i]] < 0
            self.firsts[features[i]] = i

    def weights(self):
        """A row for each block, and then for each type's transitions, after an unused one."""
        cdef float[:, ::1] out = np.empty((self.blocks.size(), 4), np.float32)
        cdef size_t i
        for i in range(self.blocks.size()):
            memcpy(&out[i, 0], self.blocks[i].weights, 4 * sizeof(float))
        return np.asarray(out)

    def train(self, const int32_t[::1] sentences):
        """Take one step for each of these sentences, in order."""
        cdef Py_ssize_t i
        cdef int32_t first
        with nogil:
            for i in range(sentences.shape[0]):
                first = self.bounds[sentences[i]]
                self.choose(first, self.bounds[sentences[i] + 1])
                self.score()
                self.differentiate(first)
                self.update()

    cdef int choose(self, int32_t first, int32_t end) except -1 nogil:
        cdef int32_t unit, block, copy, count = 0
        cdef int64_t at
        cdef const int32_t* firsts
        cdef hash_t random = 0, threshold = <hash_t>(256 * self.dropout)
        self.active.resize(max(self.active.size(), <size_t>(2 * (self.starts[end] - self.starts[first]) + 1)))
        self.active_ends.clear()
        for unit in range(first, end):
            for copy in range(2 if self.shifts[unit] else 1):
                firsts = self.firsts.data() + copy * self.shifts[unit]
                for at in range(self.starts[unit], self.starts[unit + 1]):
                    if random < 256:
                        self.draws += 1
                        random = mix(self.draws) >> 8 | <hash_t>1 << 56  # seven bytes, and a mark where they end
                    block = self.active[count] = firsts[self.columns[at]]
                    prefetch(self.blocks.data() + block)
                    count += (block >= 0) & (random & 255 >= threshold)
                    random >>= 8
            self.active_ends.push_back(count)
        return 0

    cdef int score(self) except -1 nogil:
        cdef float* scores = self.chain.start(<int32_t>self.active_ends.size())
        cdef const Block* block
        cdef float[4] sums
        cdef int32_t lanes = self.chain.lanes, at = 0, end, lane
        cdef float gain = 1 / (1 - self.dropout)
        for end in self.active_ends:
            memset(scores, 0, lanes * sizeof(float))
            while at < end:
                block = &self.blocks[self.active[at]]
                at += 1
                while True:
                    # Through a local array, which the compiler can treat as one vector.
                    for lane in range(4):
                        sums[lane] = scores[block.lane + lane] + block.weights[lane]
                    memcpy(scores + block.lane, sums, sizeof(sums))
                    if block.last:
                        break
                    block += 1
            for lane in range(lanes):
                scores[lane] *= gain
            share(scores, lanes)
            scores += lanes
        return 0

    cdef int differentiate(self, int32_t first) except -1 nogil:
        cdef size_t cells = <size_t>self.chain.size * self.chain.lanes
        cdef int32_t lanes = self.chain.lanes, unit, lane
        cdef const float* allowed
        cdef float* scores
        # Wrong tags get a head start, so that the right ones learn to win by a margin.
        for unit in range(self.chain.size):
            scores, allowed = &self.chain.scores[unit * lanes], &self.sets[self.allowed[first + unit], 0]
            scores[0] += self.miss * (allowed[0] == 0)
            for lane in range(4, lanes):
                scores[lane] += self.margin * (allowed[lane] == 0)
        self.gradient.assign(cells + self.chain.lanes, 0)
        self.chain.exponentiate()
        self.chain.forward()
        self.chain.backward()
        self.chain.expect(-1, self.gradient.data(), &self.gradient[cells])
        self.chain.restrict(&self.sets[0, 0], &self.allowed[first])
        self.chain.forward()
        if not self.chain.mass > 0:
            with gil:
                raise ValueError("a sentence's allowed tags form no path")
        self.chain.backward()
        self.chain.expect(1, self.gradient.data(), &self.gradient[cells])
        return 0

    cdef void update(self) noexcept nogil:
        cdef float* gradient = self.gradient.data()
        cdef float[256] squares  # by block
        cdef float largest, least = self.tolerance * self.tolerance
        cdef Block* block
        cdef int32_t lanes = self.chain.lanes, start = 0, end, at, t, lane
        for end in self.active_ends:
            memset(gradient, 0, 4 * sizeof(float))
            for t in range(4, lanes, 4):
                for lane in range(4):
                    gradient[lane] += gradient[t + lane]
            largest = 0
            for t in range(0, lanes, 4):
                squares[t >> 2] = square(gradient + t)
                largest = max(largest, squares[t >> 2])
            # Most units are soon tagged well enough to need no step.
            for at in range(start, end if largest > least else start):
                block = &self.blocks[self.active[at]]
                while True:
                    if squares[block.lane >> 2] > least:
                        self.step(block, gradient + block.lane, squares[block.lane >> 2])
                    if block.last:
                        break
                    block += 1
            start = end
            gradient += lanes
        for t in range(4, lanes, 4):
            self.step(self.transitions + (t >> 2), gradient + t, square(gradient + t))
            memcpy(gradient + t, self.transitions[t >> 2].weights, 4 * sizeof(float))
        self.chain.set_transitions(gradient)

    cdef inline void step(self, Block* block, const float* gradient, float squared) noexcept nogil:
        cdef float[4] moved
        cdef int lane
        block.squares += squared
        cdef float rate = self.rate / sqrtf(block.squares + <float>1)
        for lane in range(4):
            moved[lane] = block.weights[lane] + rate * gradient[lane]
        memcpy(block.weights, moved, sizeof(moved))


cdef inline float square(const float* block) noexcept nogil:
    return block[0] * block[0] + block[1] * block[1] + block[2] * block[2] + block[3] * block[3]
