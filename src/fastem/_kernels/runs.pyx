"""Quick questions about a batch's sentences, whose answer is nearly always an empty list."""

from libc.stdint cimport int32_t, uint8_t


def long_runs(const int32_t[::1] bounds, int32_t limit):
    """The runs of more than `limit` items, given where each starts and the last ends."""
    cdef Py_ssize_t i
    return [i for i in range(bounds.shape[0] - 1) if bounds[i + 1] - bounds[i] > limit]


def mostly_capitals(bytes folded, const int32_t[::1] starts, const int32_t[::1] sentences):
    """The spans, each up to the next sentence, in which under a quarter of the characters are lower-case."""
    cdef const uint8_t* text = folded
    cdef Py_ssize_t i, at, start, end, lower
    found = []
    for i in range(sentences.shape[0] - 1):
        start, lower = starts[sentences[i]], 0
        end = starts[sentences[i + 1]] if sentences[i + 1] < starts.shape[0] else len(folded)
        for at in range(start, end):
            lower += <uint8_t>(text[at] - c'a') < 26
        if 4 * lower < end - start:
            found.append((start, end))
    return found


def begun_within(
    const int32_t[::1] firsts, const int32_t[::1] documents, const int32_t[::1] starts, const int32_t[::1] ends,
):
    """The sentences, given where each starts, that begin within a span and not a document. Spans are sorted."""
    cdef Py_ssize_t i, span = 0, document = 0
    cdef int32_t reach = 0
    found = []
    for i in range(1, firsts.shape[0]):
        while span < starts.shape[0] and starts[span] < firsts[i]:
            reach, span = max(reach, ends[span]), span + 1
        while documents[document + 1] <= firsts[i]:
            document += 1
        if reach > firsts[i] and firsts[i - 1] >= documents[document]:
            found.append(i)
    return found
