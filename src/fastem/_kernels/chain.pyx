"""Viterbi and forward-backward over IOBES tags, in time linear in the number of types.

Only well-formed paths exist. Within an entity the type cannot change, and between two adjacent entities the
weight is a sum of one term for each, so no step looks at a pair of types.
"""

cimport cython
from libc.math cimport INFINITY, log
from libc.string cimport memcpy, memset

import numpy as np


cdef inline float exponential(float x) noexcept nogil:
    """Good to six digits between -80 and 80. Unlike libm's, it vectorises and is the same everywhere."""
    cdef float shifted = x * <float>1.442695041 + <float>12582912.0  # rounds to a whole number in the low bits
    cdef float r = x - (shifted - <float>12582912.0) * <float>0.693147181, scale
    cdef unsigned int bits
    memcpy(&bits, &shifted, 4)
    bits = (bits + 127) << 23
    memcpy(&scale, &bits, 4)
    return scale * (<float>1 + r * (<float>1 + r * (
        <float>0.49999 + r * (<float>0.166666 + r * (<float>0.041917 + r * <float>0.008369))
    )))


cdef inline float higher(float a, float b) noexcept nogil:
    return a if a > b else b


@cython.final
cdef class Chain:
    """The lattice of one sentence at a time. `transitions` has a row for each type, after an unused one."""

    def __init__(self, const float[:, ::1] transitions):
        if transitions.shape[0] < 2 or transitions.shape[1] != 4:
            raise ValueError("the transition weights have the wrong shape")
        self.lanes = 4 * transitions.shape[0]
        self.transitions.resize(self.lanes)
        self.factors.resize(self.lanes)
        self.set_transitions(&transitions[0, 0])

    def solve(self, const float[:, ::1] scores, const uint8_t[:, ::1] allowed):
        """The best tags, and over the allowed paths: the log of their mass, and its two gradients.

        This is the whole kernel as one call, by which it can be checked.
        """
        cdef int32_t size = scores.shape[0], unit
        if not size or np.shape(scores) != (size, self.lanes) or np.shape(allowed) != (size, self.lanes):
            raise ValueError("the scores have the wrong shape")
        cdef int32_t[::1] tags = np.empty(size, np.int32), rows = np.arange(size, dtype=np.int32)
        cdef float[:, ::1] sets = np.asarray(allowed, np.float32)
        cdef float[:, ::1] marginals = np.zeros((size, self.lanes), np.float32)
        cdef float[:, ::1] transitions = np.zeros((self.lanes // 4, 4), np.float32)
        memcpy(self.start(size), &scores[0, 0], size * self.lanes * sizeof(float))
        self.viterbi(&tags[0])
        self.exponentiate()
        self.restrict(&sets[0, 0], &rows[0])
        self.forward()
        self.backward()
        self.expect(1, &marginals[0, 0], &transitions[0, 0])
        total = log(self.mass) + sum([np.max(scores[unit]) - log(self.scales[unit]) for unit in range(size)])
        return np.asarray(tags), total, np.asarray(marginals), np.asarray(transitions)

    cdef void set_transitions(self, const float* transitions) noexcept nogil:
        cdef int lane
        for lane in range(self.lanes):
            self.transitions[lane], self.factors[lane] = transitions[lane], exponential(transitions[lane])

    cdef float* start(self, int32_t size) except NULL nogil:
        """Begin a sentence of one unit or more. Returns where its scores go."""
        cdef size_t cells = <size_t>size * self.lanes
        self.size = size
        if self.scores.size() < cells:
            self.scores.resize(cells)
            self.best.resize(cells)
            self.potentials.resize(cells)
            self.alpha.resize(cells)
            self.beta.resize(cells)
        if self.scales.size() < <size_t>size:
            self.scales.resize(size)
        return self.scores.data()

    cdef void limit(self, const uint8_t* limits) noexcept nogil:
        """Rule out the tags that lie outside each unit's limits."""
        cdef int32_t unit, tag
        for unit in range(self.size):
            for tag in range(4, self.lanes if limits[unit] else 0):
                if not within(tag, limits[unit]):
                    self.scores[unit * self.lanes + tag] = -INFINITY

    cdef void viterbi(self, int32_t* tags) noexcept nogil:
        cdef const float* weights = self.transitions.data()
        cdef const float* score
        cdef const float* last
        cdef float* best = self.best.data()
        cdef float outside = 0, ended = -INFINITY, leaving = -INFINITY, next_leaving, entering, top, value
        cdef int32_t lanes = self.lanes, unit, t, tag, following = 0
        for unit in range(self.size):
            score, best = &self.scores[unit * lanes], &self.best[unit * lanes]
            last = best - lanes
            best[0] = score[0] + higher(outside, ended)
            ended = next_leaving = -INFINITY
            for t in range(4, lanes, 4):
                entering = higher(outside, leaving + weights[t + ENTER])
                best[t + BEGIN], best[t + SINGLE] = score[t + BEGIN] + entering, score[t + SINGLE] + entering
                if unit:
                    best[t + INSIDE] = score[t + INSIDE] + higher(last[t + BEGIN], last[t + INSIDE])
                    best[t + END] = score[t + END] + higher(last[t + BEGIN] + weights[t + PAIR], last[t + INSIDE])
                else:
                    best[t + INSIDE] = best[t + END] = -INFINITY
                value = higher(best[t + END], best[t + SINGLE])
                ended, next_leaving = higher(ended, value), higher(next_leaving, value + weights[t + LEAVE])
            outside, leaving = best[0], next_leaving
        # Finding each predecessor again costs less than storing one for every tag.
        for unit in range(self.size - 1, -1, -1):
            last, t = &self.best[unit * lanes], following & ~3
            if following and not starts_entity(following):
                value = last[t + BEGIN] + (weights[t + PAIR] if following & 3 == END else 0)
                tag = t + BEGIN if value >= last[t + INSIDE] else t + INSIDE
            else:
                tag, top, entering = 0, last[0], weights[t + ENTER]
                for t in range(4, lanes, 4):
                    value = higher(last[t + END], last[t + SINGLE])
                    if following:
                        value = value + weights[t + LEAVE] + entering
                    if value > top:
                        tag, top = t + END if last[t + END] > last[t + SINGLE] else t + SINGLE, value
            tags[unit] = following = tag

    cdef void exponentiate(self) noexcept nogil:
        """Make the potentials. None is 0, so that any allowed path keeps some mass."""
        cdef const float* score
        cdef float* out = self.potentials.data()
        cdef float[4] tops
        cdef float top
        cdef int32_t unit, t, lane
        for unit in range(self.size):
            score = &self.scores[unit * self.lanes]
            memcpy(tops, score, sizeof(tops))
            for t in range(4, self.lanes, 4):
                for lane in range(4):
                    tops[lane] = higher(tops[lane], score[t + lane])
            top = higher(higher(tops[0], tops[1]), higher(tops[2], tops[3]))
            for lane in range(self.lanes):
                out[unit * self.lanes + lane] = higher(score[lane] - top, -80)
        for lane in range(self.size * self.lanes):
            out[lane] = exponential(out[lane])

    cdef void restrict(self, const float* sets, const int32_t* allowed) noexcept nogil:
        """Weigh each unit's tags by a row of `sets`, so that a 0 rules out the paths through one."""
        cdef int32_t unit, lane
        for unit in range(self.size):
            for lane in range(self.lanes):
                self.potentials[unit * self.lanes + lane] *= sets[<size_t>allowed[unit] * self.lanes + lane]

    cdef void forward(self) noexcept nogil:
        cdef const double* factors = self.factors.data()
        cdef const double* last
        cdef const float* p
        cdef double* alpha
        cdef double outside = 1, ended = 0, leaving = 0, unfinished = 0, scale, entering, next_leaving, value
        cdef int32_t lanes = self.lanes, unit, t
        for unit in range(self.size):
            p, alpha = &self.potentials[unit * lanes], &self.alpha[unit * lanes]
            last = alpha - lanes
            scale = self.scales[unit] = 1 / (outside + ended + unfinished)
            alpha[0] = p[0] * scale * (outside + ended)
            ended = next_leaving = unfinished = 0
            for t in range(4, lanes, 4):
                entering = scale * (outside + leaving * factors[t + ENTER])
                alpha[t + BEGIN], alpha[t + SINGLE] = p[t + BEGIN] * entering, p[t + SINGLE] * entering
                if unit:
                    alpha[t + INSIDE] = p[t + INSIDE] * scale * (last[t + BEGIN] + last[t + INSIDE])
                    alpha[t + END] = p[t + END] * scale * (last[t + BEGIN] * factors[t + PAIR] + last[t + INSIDE])
                else:
                    alpha[t + INSIDE] = alpha[t + END] = 0
                value = alpha[t + END] + alpha[t + SINGLE]
                ended += value
                next_leaving += value * factors[t + LEAVE]
                unfinished += alpha[t + BEGIN] + alpha[t + INSIDE]
            outside, leaving = alpha[0], next_leaving
        self.mass = outside + ended

    cdef void backward(self) noexcept nogil:
        """Scaled so that alpha times beta is a tag's probability."""
        cdef const double* factors = self.factors.data()
        cdef const double* following
        cdef const float* p
        cdef double* beta = &self.beta[(self.size - 1) * self.lanes]
        cdef double scale, outside, started, entering, value, inside, end
        cdef int32_t lanes = self.lanes, unit, t
        memset(beta, 0, lanes * sizeof(double))
        beta[0] = 1 / self.mass
        for t in range(4, lanes, 4):
            beta[t + END] = beta[t + SINGLE] = beta[0]
        for unit in range(self.size - 1, 0, -1):
            p, following, scale = &self.potentials[unit * lanes], beta, self.scales[unit]
            beta -= lanes
            outside, started, entering = p[0] * following[0], 0, 0
            for t in range(4, lanes, 4):
                value = p[t + BEGIN] * following[t + BEGIN] + p[t + SINGLE] * following[t + SINGLE]
                started += value
                entering += value * factors[t + ENTER]
            beta[0] = scale * (outside + started)
            for t in range(4, lanes, 4):
                inside, end = p[t + INSIDE] * following[t + INSIDE], p[t + END] * following[t + END]
                beta[t + BEGIN], beta[t + INSIDE] = scale * (inside + end * factors[t + PAIR]), scale * (inside + end)
                beta[t + END] = beta[t + SINGLE] = scale * (outside + entering * factors[t + LEAVE])

    cdef void expect(self, float sign, float* tags, float* transitions) noexcept nogil:
        """Add, times `sign`, the probability of each unit's tags and the expected count of each transition."""
        cdef const double* factors = self.factors.data()
        cdef const double* last
        cdef const double* beta
        cdef const float* p
        cdef double leaving, entering, scale, value
        cdef int32_t lanes = self.lanes, unit, t
        for t in range(self.size * lanes):
            tags[t] += sign * <float>(self.alpha[t] * self.beta[t])
        for unit in range(1, self.size):
            last, beta = &self.alpha[(unit - 1) * lanes], &self.beta[unit * lanes]
            p, scale, leaving, entering = &self.potentials[unit * lanes], sign * self.scales[unit], 0, 0
            for t in range(4, lanes, 4):
                leaving += (last[t + END] + last[t + SINGLE]) * factors[t + LEAVE]
            for t in range(4, lanes, 4):
                value = scale * factors[t + ENTER] * (p[t + BEGIN] * beta[t + BEGIN] + p[t + SINGLE] * beta[t + SINGLE])
                entering += value
                transitions[t + ENTER] += leaving * value
                transitions[t + PAIR] += scale * last[t + BEGIN] * factors[t + PAIR] * p[t + END] * beta[t + END]
            for t in range(4, lanes, 4):
                transitions[t + LEAVE] += entering * (last[t + END] + last[t + SINGLE]) * factors[t + LEAVE]

    cdef double probability(self, const int32_t* tags, int32_t first, int32_t last) noexcept nogil:
        """Of the entity that `tags` has from one unit to another."""
        cdef double value = self.alpha[first * self.lanes + tags[first]]
        cdef int32_t unit
        for unit in range(first + 1, last + 1):
            value *= self.potentials[unit * self.lanes + tags[unit]] * self.scales[unit]
        if last == first + 1:
            value *= self.factors[tags[first] - BEGIN + PAIR]
        return min(1.0, value * self.beta[last * self.lanes + tags[last]])
