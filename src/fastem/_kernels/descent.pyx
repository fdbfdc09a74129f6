"""Trains a network with one hidden layer on sparse rows, by AdaGrad with dropout."""

cimport cython
from libc.math cimport exp, fabsf, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

import numpy as np

from fastem._kernels.common cimport hash_t, prefetch
from fastem._kernels.hashing cimport mix
from fastem._kernels.scoring cimport LANES


@cython.final
cdef class Descent:
    """Changes `inputs`, a row of lanes a column, and `outputs`, a row of lanes a class, in place.

    Lane 0 is always 1, so it holds each class's bias. Of each row, only the classes that are `used` compete,
    and the `positive` ones share the probability.
    """

    cdef float[:, ::1] inputs, outputs
    cdef float[::1] input_sums, output_sums  # of squared gradients
    cdef const int64_t[::1] starts
    cdef const int32_t[::1] columns
    cdef const float[::1] values
    cdef const uint8_t[:, ::1] used, positive
    cdef float input_rate, output_rate, input_dropout, hidden_dropout
    cdef hash_t draws
    cdef vector[int64_t] kept
    cdef vector[float] scores

    def __init__(self, inputs, outputs, matrix, used, positive, dict recipe):
        self.inputs, self.outputs = inputs, outputs
        self.input_sums, self.output_sums = np.full(len(inputs), 1e-3, "float32"), np.ones(len(outputs), "float32")
        self.starts, self.columns = matrix.indptr.astype("int64"), matrix.indices.astype("int32")
        self.values, self.used, self.positive = matrix.data, used.view("uint8"), positive.view("uint8")
        self.input_rate, self.output_rate = recipe["input_rate"], recipe["output_rate"]
        self.input_dropout, self.hidden_dropout = recipe["input_dropout"], recipe["hidden_dropout"]
        self.scores.resize(len(outputs))

    def learn(self, const int32_t[::1] rows):
        """Take one step for each of these rows."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(rows.shape[0]):
                self.step(rows[i])

    cdef inline bint survives(self, float dropout) noexcept nogil:
        self.draws += 1
        return mix(self.draws) >> 40 >= dropout * (1 << 24)

    cdef int step(self, int32_t row) except -1 nogil:
        cdef float[LANES] hidden, gates, gradient
        cdef float scale = 1 / (1 - self.input_dropout), value, energy = 0
        cdef float* weights
        cdef int64_t at
        cdef int lane
        self.kept.clear()
        for at in range(self.starts[row], self.starts[row + 1]):
            if self.survives(self.input_dropout):
                self.kept.push_back(at)
                prefetch(&self.inputs[self.columns[at], 0])
                prefetch(&self.inputs[self.columns[at], LANES - 1])
        for lane in range(LANES):
            hidden[lane] = gradient[lane] = 0
        for at in self.kept:
            weights, value = &self.inputs[self.columns[at], 0], self.values[at] * scale
            for lane in range(LANES):
                hidden[lane] += value * weights[lane]
        for lane in range(LANES):
            gates[lane] = (hidden[lane] > 0 and self.survives(self.hidden_dropout)) / (1 - self.hidden_dropout)
            hidden[lane] *= gates[lane]
        hidden[0], gates[0] = 1, 0
        self.correct_outputs(row, hidden, gradient)
        for lane in range(LANES):
            gradient[lane] *= gates[lane]
            energy += gradient[lane] * gradient[lane] / LANES
        if energy < 1e-7:
            return 0
        for at in self.kept:
            weights, value = &self.inputs[self.columns[at], 0], self.values[at] * scale
            self.input_sums[self.columns[at]] += value * value * energy
            value *= self.input_rate / sqrtf(self.input_sums[self.columns[at]])
            for lane in range(LANES):
                weights[lane] -= value * gradient[lane]
        return 0

    cdef void correct_outputs(self, int32_t row, const float* hidden, float* gradient) noexcept nogil:
        """Follow the gradient of the cross-entropy, and add up that of the hidden layer."""
        cdef float* scores = self.scores.data()
        cdef float* weights
        cdef float best = -1e30, total = 0, error, change
        cdef int label, lane, right = 0, classes = <int>self.scores.size()
        for label in range(classes):
            if self.used[row, label]:
                scores[label], weights = 0, &self.outputs[label, 0]
                for lane in range(LANES):
                    scores[label] += weights[lane] * hidden[lane]
                best = max(best, scores[label])
                right += self.positive[row, label]
        for label in range(classes):
            if self.used[row, label]:
                scores[label] = <float>exp(scores[label] - best)
                total += scores[label]
        for label in range(classes if right else 0):
            error = scores[label] / total - self.positive[row, label] / <float>right
            if self.used[row, label] and fabsf(error) >= 1e-3:
                self.output_sums[label] += error * error
                weights, change = &self.outputs[label, 0], self.output_rate * error / sqrtf(self.output_sums[label])
                for lane in range(LANES):
                    gradient[lane] += error * weights[lane]
                    weights[lane] -= change * hidden[lane]
