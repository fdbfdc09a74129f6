"""Cuts tokens into the pieces that triggers and entities are made of: "IL-2-induced" has two."""

from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.characters cimport is_alnum, is_closing, is_digit, is_opening, is_space
from fastem._kernels.common cimport int_array


cdef inline bint joins(const uint8_t* text, int32_t at, int32_t start, int32_t end) noexcept nogil:
    """Whether the character is a hyphen or slash between two parts of a token."""
    return (
        text[at] in b"-/" and start < at < end - 1 and (is_alnum(text[at - 1]) or is_closing(text[at - 1]))
        and (is_alnum(text[at + 1]) or is_opening(text[at + 1]) or is_space(text[at + 1]))
    )


cdef inline int32_t skip_space(const uint8_t* text, int32_t at, int32_t end) noexcept nogil:
    while at < end and is_space(text[at]):
        at += 1
    return at


def cut_tokens(bytes folded, const int32_t[::1] starts, const int32_t[::1] ends, const int32_t[::1] cuts):
    """The pieces' starts and ends, and each token's first piece followed by the number of pieces.

    `cuts` are sorted offsets, the edges of entities. Tokens are also cut at hyphens and slashes, which
    belong to no piece, but not at a hyphen before a digit, as in "Ser-32".
    """
    cdef const uint8_t* text = folded
    cdef vector[int32_t] piece_starts, piece_ends, firsts
    cdef Py_ssize_t token, cut = 0, total = cuts.shape[0]
    cdef int32_t at, start, end, resumed
    cdef bint here, after
    with nogil:
        for token in range(starts.shape[0]):
            start, end = starts[token], ends[token]
            firsts.push_back(<int32_t>piece_starts.size())
            piece_starts.push_back(start)
            at = start + 1
            while at < end:
                while cut < total and cuts[cut] < at:
                    cut += 1
                here = cut < total and cuts[cut] == at
                resumed = at
                if joins(text, at, start, end):
                    resumed = skip_space(text, at + 1, end)
                    after = cut + here < total and cuts[cut + here] <= resumed
                    if here or after or text[at] == c'/' or not is_digit(text[resumed]):
                        here = True
                    else:
                        at = resumed
                if here:
                    piece_ends.push_back(at)
                    piece_starts.push_back(resumed)
                at = resumed + 1
            piece_ends.push_back(end)
        firsts.push_back(<int32_t>piece_starts.size())
    return int_array(piece_starts), int_array(piece_ends), int_array(firsts)
