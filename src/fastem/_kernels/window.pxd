from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t
from fastem._kernels.words cimport LETTERS

# A token's row: its word's hashed columns, then these.
cdef enum:
    TAG = LETTERS
    COARSE  # the tag's first two letters
    USUAL  # the tags that the word usually has
    LABEL  # its dependency label, once known
    TOKEN_WIDTH

cdef enum:
    PADDING = 3  # sentinel rows on each side, in place of edge checks


cdef class Window:
    cdef const hash_t[:, ::1] table
    cdef const int32_t[::1] words
    cdef const int32_t[::1] sentences
    cdef const hash_t[:, ::1] tag_hashes
    cdef const hash_t[::1] usual  # if not None, each token's USUAL: the chunker's is its part of speech
    cdef vector[hash_t] rows
    cdef int32_t first  # the current sentence's first token
    cdef int32_t size  # and its length

    cdef int load(self, int32_t sentence, const int32_t* tags) except -1 nogil


cdef inline hash_t* token_row(Window window, int32_t token) noexcept nogil:
    """The row of a token of the current sentence, or a sentinel's up to PADDING beyond it."""
    return &window.rows[(token + PADDING) * TOKEN_WIDTH]


cdef inline void set_tag(Window window, int32_t token, int32_t tag) noexcept nogil:
    token_row(window, token)[TAG] = window.tag_hashes[tag, 0]
    token_row(window, token)[COARSE] = window.tag_hashes[tag, 1]
