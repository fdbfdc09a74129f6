"""One sentence at a time, laid out as rows that templates can read."""

cimport cython
from libc.string cimport memcpy

from fastem._kernels.hashing cimport mix

from fastem._kernels.hashing import hash_texts
from fastem._kernels.words import ATTRIBUTES as WORD_ATTRIBUTES

ATTRIBUTES = (*WORD_ATTRIBUTES, "tag", "coarse", "usual", "label")


def hash_tags(tags):
    """The hashes of each tag and of its coarse form."""
    return hash_texts([part for tag in tags for part in (tag, tag[:2])]).reshape(-1, 2)


@cython.final
cdef class Window:
    """A view of a batch's sentences. It holds scratch space, so each thread needs its own."""

    def __init__(self, table, words, sentences, tag_hashes, usual=None):
        self.table, self.words, self.sentences, self.tag_hashes = table, words, sentences, tag_hashes
        self.usual = usual

    cdef int load(self, int32_t sentence, const int32_t* tags) except -1 nogil:
        """Make a sentence current. `tags` covers the whole batch, and may be NULL."""
        cdef int32_t token, column
        cdef hash_t* row
        cdef hash_t before = mix(1), after = mix(2), unknown = mix(3)
        self.first = self.sentences[sentence]
        self.size = self.sentences[sentence + 1] - self.first
        if self.rows.size() < <size_t>(self.size + 2 * PADDING) * TOKEN_WIDTH:
            self.rows.resize(<size_t>(self.size + 2 * PADDING) * TOKEN_WIDTH)
        for token in range(PADDING):
            for column in range(TOKEN_WIDTH):
                token_row(self, -1 - token)[column] = before
                token_row(self, self.size + token)[column] = after
        for token in range(self.size):
            row = token_row(self, token)
            memcpy(row, &self.table[self.words[self.first + token], 0], LETTERS * sizeof(hash_t))
            for column in range(LETTERS, TOKEN_WIDTH):
                row[column] = unknown
            if self.usual is not None:
                row[USUAL] = self.usual[self.first + token]
            if tags != NULL:
                set_tag(self, token, tags[self.first + token])
        return 0
