"""From classes' scores, NONE's first, to labels' margins."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t

import numpy as np


def margins(const float[:, ::1] scores, const uint8_t[:, ::1] allowed=None, const float[::1] priors=None):
    """By how much each label beats NONE, plus its row's prior, or -inf where it is not allowed.

    A candidate can have several labels, but one that another outscores must stand on its own score.
    """
    cdef Py_ssize_t row, label, labels = scores.shape[1] - 1
    cdef bint free = allowed is None
    cdef float best, own, prior
    found = np.empty((scores.shape[0], labels), np.float32)
    cdef float[:, ::1] out = found
    if not free and (allowed.shape[0] != scores.shape[0] or allowed.shape[1] != labels):
        raise ValueError("a classifier's labels are not the schema's")
    with nogil:
        for row in range(scores.shape[0]):
            best, prior = -INFINITY, 0 if priors is None else priors[row]
            for label in range(labels):
                out[row, label] = scores[row, 1 + label] if free or allowed[row, label] else -INFINITY
                best = max(best, out[row, label])
            for label in range(labels):
                own = out[row, label]
                out[row, label] = own - (max(scores[row, 0], min(-own, best)) if own < best else scores[row, 0]) + prior
    return found


def prefer_narrow(float[:, ::1] found, const float[:, ::1] scores, const int32_t[:, ::1] rivals, float threshold):
    """A wide type has more examples and so detects better, but its best narrow one gives the name.

    `rivals` has rows of a wide label and a narrow one, with each wide label's rows together.
    """
    cdef Py_ssize_t row, at, count = rivals.shape[0]
    cdef int32_t wide, best
    with nogil:
        for row in range(found.shape[0]):
            at = 0
            while at < count:
                wide, best = rivals[at, 0], rivals[at, 1]
                while at < count and rivals[at, 0] == wide:
                    if scores[row, 1 + rivals[at, 1]] > scores[row, 1 + best]:
                        best = rivals[at, 1]
                    at += 1
                if scores[row, 1 + best] > threshold or found[row, best] >= found[row, wide]:
                    found[row, best], found[row, wide] = max(found[row, wide], found[row, best]), -INFINITY
                else:
                    found[row, best] = -INFINITY


def standings(
    const float[:, ::1] scores, const float[:, ::1] found, const int32_t[::1] rows, const int32_t[::1] labels,
):
    """For some labels of some rows: the margin, the label's own score, and its lead over the best other label."""
    cdef Py_ssize_t i, label
    cdef float other
    facts = np.empty((rows.shape[0], 3), np.float32)
    cdef float[:, ::1] out = facts
    with nogil:
        for i in range(rows.shape[0]):
            other = -5
            for label in range(found.shape[1]):
                if label != labels[i]:
                    other = max(other, scores[rows[i], 1 + label])
            out[i, 0], out[i, 1] = found[rows[i], labels[i]], scores[rows[i], 1 + labels[i]]
            out[i, 2] = out[i, 1] - other
    return facts
