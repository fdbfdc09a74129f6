"""Weighs whole structures: first by their parts' margins, then against their rivals, parents and children."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

import numpy as np

from fastem._kernels.scene cimport TARGET
from fastem._kernels.scoring cimport LANES

# What is known of a structure. Stored rankers go by these places, so a new one comes last.
cdef enum:
    MARGIN, TRIGGER, TRIGGER_SCORE, TRIGGER_LEAD, WEAKEST, STRONGEST, ARGUMENTS, CHILDREN
    TARGET_MARGIN, CHILD, OMITTED, LARGER, SMALLER, PARENT, OWN
    WIDTH

cdef enum:
    MOST_RIVALS = 64  # on either side


cdef inline float bounded(float margin) noexcept nogil:
    return max(<float>-5, min(margin, <float>5))


def priors(
    const int32_t[:, ::1] structures, const int32_t[:, ::1] links, const float[::1] link_margins,
    const float[::1] node_margins, dict settings,
):
    """What each structure's trigger, weakest argument and weakest target add to its margin.

    One doubtful part sinks an event, however sure the rest are, so doubt weighs more than confidence.
    """
    cdef float trigger_weight = settings["trigger_weight"], argument_weight = settings["argument_weight"]
    cdef float trigger_doubt = settings["trigger_doubt"], argument_doubt = settings["argument_doubt"]
    cdef float target_doubt = settings["target_doubt"], own, weakest, target, one = 1, zero = 0
    cdef Py_ssize_t row, column
    cdef int32_t link
    found = np.empty(structures.shape[0], np.float32)
    cdef float[::1] out = found
    with nogil:
        for row in range(structures.shape[0]):
            own, weakest, target = node_margins[structures[row, 0]], INFINITY, 0
            for column in range(1, structures.shape[1]):
                link = structures[row, column]
                if link >= 0:
                    weakest, target = min(weakest, link_margins[link]), min(target, node_margins[links[link, TARGET]])
            if weakest == INFINITY:
                weakest = own
            out[row] = (
                trigger_weight * min(own, one) + argument_weight * min(weakest, one) + trigger_doubt * min(own, zero)
                + argument_doubt * min(weakest, zero) + target_doubt * target
            )
    return found


cdef bint within(const int32_t* inner, const int32_t* outer, Py_ssize_t width) noexcept nogil:
    """Whether a structure has all the links of another. Both are in rising order, padded with -1."""
    cdef Py_ssize_t i = 0, j
    for j in range(width):
        i += i < width and inner[i] == outer[j]
    return i == width or inner[i] < 0


def gather(
    const int32_t[:, ::1] structures, const float[::1] margins, const float[::1] own_margins,
    const int32_t[:, ::1] links, const float[::1] link_margins, const int32_t[::1] first_link,
    const float[:, ::1] nodes, const int32_t[::1] nested,
):
    """A row of evidence for each structure. They are sorted by trigger.

    `nodes` holds each node's margin, its type's own score, and that score's lead over the next type's.
    """
    cdef vector[float] best = vector[float](nodes.shape[0], -4), parents = vector[float](nodes.shape[0], -4)
    cdef Py_ssize_t count = structures.shape[0], width = structures.shape[1] - 1, row, other, taken
    cdef int32_t trigger, link, target
    cdef const int32_t* members
    cdef float* facts
    found = np.zeros((count, WIDTH), np.float32)
    cdef float[:, ::1] out = found
    with nogil:
        for row in range(count):
            best[structures[row, 0]] = max(best[structures[row, 0]], margins[row])
            for taken in range(width):
                if structures[row, 1 + taken] >= 0:
                    target = links[structures[row, 1 + taken], TARGET]
                    parents[target] = max(parents[target], margins[row])
        for row in range(count):
            trigger, members, facts, taken = structures[row, 0], &structures[row, 1], &out[row, 0], 0
            facts[MARGIN], facts[OWN], facts[PARENT] = margins[row], own_margins[row], parents[trigger]
            facts[TRIGGER], facts[TRIGGER_SCORE] = nodes[trigger, 0], nodes[trigger, 1]
            facts[TRIGGER_LEAD] = nodes[trigger, 2]
            facts[WEAKEST] = facts[TARGET_MARGIN] = facts[CHILD] = 4
            facts[OMITTED] = -2
            facts[LARGER] = facts[SMALLER] = -4
            for link in range(first_link[trigger], first_link[trigger + 1]):
                if taken == width or members[taken] != link:
                    facts[OMITTED] = max(facts[OMITTED], link_margins[link])
                    continue
                taken, target = taken + 1, links[link, TARGET]
                facts[WEAKEST] = min(facts[WEAKEST], link_margins[link])
                facts[STRONGEST] = max(facts[STRONGEST], link_margins[link])
                if nodes[target, 0] != 0:  # a given entity has no margin
                    facts[TARGET_MARGIN] = min(facts[TARGET_MARGIN], nodes[target, 0])
                if nested[target]:
                    facts[CHILDREN], facts[CHILD] = facts[CHILDREN] + 1, min(facts[CHILD], best[target])
            facts[ARGUMENTS] = taken
            for other in range(max(0, row - MOST_RIVALS), min(count, row + MOST_RIVALS + 1)):
                if other != row and structures[other, 0] == trigger:
                    if within(members, &structures[other, 1], width):
                        facts[LARGER] = max(facts[LARGER], margins[other] - margins[row])
                    elif within(&structures[other, 1], members, width):
                        facts[SMALLER] = max(facts[SMALLER], margins[other] - margins[row])
            for taken in range(WIDTH):
                facts[taken] = bounded(facts[taken])
    return found


def rank(const float[:, ::1] evidence, const float[:, ::1] inputs, const float[::1] outputs):
    """Each structure's log-odds of being right. The last row of `inputs` holds the biases."""
    cdef float[LANES] hidden
    cdef Py_ssize_t row, column, columns = inputs.shape[0] - 1
    cdef int lane
    if not 0 < columns <= evidence.shape[1] or inputs.shape[1] != LANES or outputs.shape[0] != LANES:
        raise ValueError("a ranker has the wrong shape")
    found = np.empty(evidence.shape[0], np.float32)
    cdef float[::1] out = found
    with nogil:
        for row in range(evidence.shape[0]):
            for lane in range(LANES):
                hidden[lane] = inputs[columns, lane]
            for column in range(columns):
                for lane in range(LANES):
                    hidden[lane] += evidence[row, column] * inputs[column, lane]
            out[row] = outputs[0]
            for lane in range(1, LANES):
                out[row] += max(hidden[lane], <float>0) * outputs[lane]
    return found
