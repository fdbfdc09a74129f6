"""Decoding for the SVM tagger: one unit after another, each seeing the tags already decided."""

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.blocks cimport Scorer
from fastem._kernels.chain cimport BEGIN, END, INSIDE, within
from fastem._kernels.common cimport hash_t
from fastem._kernels.sheet cimport LABEL

cdef enum:
    WIN = 1 << 24  # more than any sum of margins, which therefore only break ties


cdef inline bint follows(int32_t previous, int32_t tag, bint leftward) noexcept nogil:
    cdef int opener = END if leftward else BEGIN, closer = BEGIN if leftward else END
    cdef bint continues = tag != 0 and (tag & 3 == INSIDE or tag & 3 == closer)
    if previous != 0 and (previous & 3 == INSIDE or previous & 3 == opener):
        return continues and tag >> 2 == previous >> 2
    return not continues


def decode(
    Scorer scorer, const int32_t[:, ::1] contests, const hash_t[::1] labels, bint leftward,
    const int32_t[::1] sentences, const uint8_t[::1] limits, int32_t[::1] tags,
):
    """Write well-formed tags for some sentences. `labels` holds the atom of each tag.

    Each class of the scorer is a contest between two tags, or between one and the rest, written -1.
    The limits must let an entity start at a sentence's first unit and end at its last.
    """
    cdef vector[int64_t] totals = vector[int64_t](labels.shape[0])
    cdef vector[uint8_t] legal = vector[uint8_t](labels.shape[0])
    cdef const int16_t* margins
    cdef int32_t i, j, first, size, done, unit, tag, best, one, other
    with nogil:
        for i in range(sentences.shape[0]):
            first, best = scorer.sheet.sentences[sentences[i]], 0
            size = scorer.sheet.sentences[sentences[i] + 1] - first
            for done in range(size):
                unit = first + (size - 1 - done if leftward else done)
                for tag in range(labels.shape[0]):
                    legal[tag] = not 0 < tag < 4 and follows(best, tag, leftward) and (
                        within(tag, limits[unit]) and (done < size - 1 or follows(tag, 0, leftward))
                    )
                    totals[tag] = -WIN
                scorer.score_words(sentences[i], unit)
                margins = scorer.score_rest()
                for j in range(contests.shape[0]):
                    one, other = contests[j, 0], contests[j, 1]
                    if other < 0:
                        totals[one] = margins[j]
                    elif legal[one] and legal[other]:
                        totals[one] += margins[j] + (WIN if margins[j] > 0 else 0)
                        totals[other] += -margins[j] + (0 if margins[j] > 0 else WIN)
                best = -1
                for tag in range(labels.shape[0]):
                    if legal[tag] and (best < 0 or totals[tag] > totals[best]):
                        best = tag
                tags[unit] = best
                scorer.sheet.context[unit, LABEL] = labels[best]
