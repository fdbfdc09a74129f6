"""The weighted vote of an ensemble's members."""

from libc.stdint cimport int32_t, uint8_t

import numpy as np

from fastem._kernels.chain cimport Chain, ends_entity, starts_entity


def vote(const int32_t[:, ::1] votes, const float[:, ::1] weights, const int32_t[::1] bounds):
    """The well-formed tags with the highest combined score, and the share of its unit's score that each has.

    `votes` has each unit's tag from each member, `weights` a row for each member and a column for each tag,
    and `bounds` each sentence's first unit. A tag that no member gave is never chosen.
    """
    cdef int32_t lanes = weights.shape[1], i, first, unit, member, tag
    cdef Chain chain = Chain(np.zeros((lanes // 4, 4), np.float32))
    cdef int32_t[::1] tags = np.empty(votes.shape[0], np.int32)
    cdef float[::1] shares = np.empty(votes.shape[0], np.float32)
    cdef float* scores
    cdef float total
    with nogil:
        for i in range(bounds.shape[0] - 1):
            first = bounds[i]
            scores = chain.start(bounds[i + 1] - first)
            for tag in range(chain.size * lanes):
                scores[tag] = -1e9
            for unit in range(chain.size):
                for member in range(votes.shape[1]):
                    scores[unit * lanes + votes[first + unit, member]] = 0
                total = 0
                for member in range(votes.shape[1]):
                    tag = votes[first + unit, member]
                    scores[unit * lanes + tag] += weights[member, tag]
                    total += weights[member, tag]
                shares[first + unit] = total
            chain.viterbi(&tags[first])
            for unit in range(chain.size):
                total = shares[first + unit]
                shares[first + unit] = scores[unit * lanes + tags[first + unit]] / total if total else 0
    return np.asarray(tags), np.asarray(shares)


def tally(
    const int32_t[::1] tags, const uint8_t[:, ::1] sets, const int32_t[::1] allowed, const int32_t[:, ::1] counts,
):
    """For each column of `counts`: the entities in `tags`, and those of them whose tags are all allowed.

    An entity counts as often as its last unit's row of `counts` says.
    """
    cdef int32_t[:, ::1] totals = np.zeros((2, counts.shape[1]), np.int32)
    cdef Py_ssize_t unit, column
    cdef bint right = False
    with nogil:
        for unit in range(tags.shape[0]):
            right = (right or starts_entity(tags[unit])) and sets[allowed[unit], tags[unit]]
            for column in range(counts.shape[1] if ends_entity(tags[unit]) else 0):
                totals[0, column] += counts[unit, column]
                totals[1, column] += counts[unit, column] * right
    return np.asarray(totals)
