"""Decoding a CRF, with a lattice only where an entity can lie and only for the types that it can have."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, uint8_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

import numpy as np

from fastem._kernels.blocks cimport Scorer
from fastem._kernels.chain cimport (
    BEGIN, END, ENTER, INSIDE, LEAVE, PAIR, SINGLE, Chain, ends_entity, share, starts_entity,
)

cdef enum:
    NEVER = -(1 << 29)  # the score of a span that cannot exist


cdef inline int16_t higher(int16_t a, int16_t b) noexcept nogil:
    return a if a > b else b


cdef inline int32_t highest(const int16_t* sums, int lanes) noexcept nogil:
    """The best score of an entity tag, where the first block counts for every type."""
    cdef Py_ssize_t t
    cdef const int16_t* block
    # Four plain reductions, which the compiler turns into one of vectors.
    cdef int16_t begin = sums[4], inside = sums[5], end = sums[6], single = sums[7]
    for t in range(2, lanes >> 2):
        block = sums + 4 * t
        begin, inside = higher(begin, block[0]), higher(inside, block[1])
        end, single = higher(end, block[2]), higher(single, block[3])
    return max(max(begin + sums[0], inside + sums[1]), max(end + sums[2], single + sums[3]))


@cython.final
cdef class Decoder:
    """Tags sentences for one thread.

    A unit is outside entities if no tag reaches `window` by the templates that read one word. Such units part a
    sentence into runs that do not depend on each other. A run's lattice has the types that reach `span` on some
    span in it. The defaults lose nothing that a rounded probability shows.
    """

    cdef Scorer scorer
    cdef Chain chain
    cdef const float[:, ::1] transitions
    cdef float window, span  # in steps
    cdef float slack  # the most that transitions can add to an entity, in steps
    cdef vector[int16_t] sums  # by unit of the run, and lane
    cdef vector[int32_t] blocks  # the first lanes of the shared block and of the run's types
    cdef vector[float] narrowed  # their transitions

    def __init__(self, Scorer scorer, transitions, float window=-INFINITY, float span=-16):
        cdef float step = scorer.blocks.step
        self.scorer, self.chain, self.transitions = scorer, Chain(transitions), transitions
        if self.chain.lanes != scorer.blocks.lanes:
            raise ValueError("the weights and the transitions differ in their number of types")
        gains = np.max(transitions, axis=0, initial=0)
        self.slack = (gains[PAIR] + 2 * (gains[LEAVE] + gains[ENTER])) / step
        self.window, self.span = window / step, span / step - self.slack
        self.narrowed.resize(self.chain.lanes)

    def decode(
        self, const int32_t[::1] sentences, const uint8_t[::1] limits, int32_t[::1] tags,
        float[::1] probabilities=None,
    ):
        """Write the entity tags of some sentences over zeros, and at each entity's last unit its probability."""
        cdef Scorer scorer = self.scorer
        cdef float* out = &probabilities[0] if probabilities is not None and probabilities.shape[0] else NULL
        cdef int32_t lanes = scorer.blocks.lanes, i, first, end, unit
        cdef const int16_t* sums
        cdef bint hopeful
        with nogil:
            for i in range(sentences.shape[0]):
                first, end = scorer.sheet.sentences[sentences[i]], scorer.sheet.sentences[sentences[i] + 1]
                self.sums.resize(max(self.sums.size(), <size_t>(end - first) * lanes))
                hopeful = False
                for unit in range(first, end + 1):
                    if unit < end and highest(scorer.score_words(sentences[i], unit), lanes) >= self.window:
                        sums = scorer.score_rest()
                        hopeful = hopeful or highest(sums, lanes) + self.slack >= 0
                        memcpy(&self.sums[(unit - first) * lanes], sums, lanes * sizeof(int16_t))
                        continue
                    if hopeful and self.narrow(unit - first):
                        self.solve(unit - first, &limits[first], &tags[first], out + first if out else NULL)
                    first, hopeful = unit + 1, False

    cdef int narrow(self, int32_t size) except -1 nogil:
        """Choose the types of a run, and return their number."""
        cdef int32_t lanes = self.scorer.blocks.lanes, t, _, opened, best
        cdef const int16_t* sums
        self.blocks.assign(1, 0)
        for t in range(4, lanes, 4):
            sums, opened, best = self.sums.data(), NEVER, NEVER
            for _ in range(size):
                best = max(best, max(sums[SINGLE] + sums[t + SINGLE], opened + sums[END] + sums[t + END]))
                opened = max(sums[BEGIN] + sums[t + BEGIN], opened + sums[INSIDE] + sums[t + INSIDE])
                sums += lanes
            if best >= self.span:
                memcpy(&self.narrowed[4 * self.blocks.size()], &self.transitions[t >> 2, 0], 4 * sizeof(float))
                self.blocks.push_back(t)
        return <int>self.blocks.size() - 1

    cdef int solve(self, int32_t size, const uint8_t* limits, int32_t* tags, float* probabilities) except -1 nogil:
        cdef int32_t lanes = self.scorer.blocks.lanes, _, unit, t, lane, opened = 0
        cdef float step = self.scorer.blocks.step
        cdef const int16_t* sums = self.sums.data()
        cdef bint summed = False
        self.chain.lanes = 4 * <int>self.blocks.size()
        self.chain.set_transitions(self.narrowed.data())
        cdef float* scores = self.chain.start(size)
        for _ in range(size):
            for t in self.blocks:
                for lane in range(4):
                    scores[lane] = step * sums[t + lane]
                scores += 4
            share(scores - self.chain.lanes, self.chain.lanes)
            sums += lanes
        self.chain.limit(limits)
        self.chain.viterbi(tags)
        for unit in range(size if probabilities else 0):
            if starts_entity(tags[unit]):
                opened = unit
            if ends_entity(tags[unit]):
                if not summed:
                    self.chain.exponentiate()
                    self.chain.forward()
                    self.chain.backward()
                    summed = True
                probabilities[unit] = self.chain.probability(tags, opened, unit)
        for unit in range(size):
            tags[unit] = self.blocks[tags[unit] >> 2] + (tags[unit] & 3)
        return 0
