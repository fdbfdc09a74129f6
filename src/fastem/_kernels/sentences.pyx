"""The sentence splitter. It tells a hard-wrapped line from a heading by how full the line is."""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.characters cimport is_closing, is_digit, is_lower, is_opening, is_space, is_upper
from fastem._kernels.common cimport int_array
from fastem._kernels.tokens cimport WordLists, listed

cdef enum:
    WIDEST_WRAP = 200  # characters; no one wraps text wider
    LONGEST_ASIDE = 40  # tokens; a bracket that stays open longer does not hold a sentence together


@cython.final
cdef class Splitter:
    """The state of one pass over a text."""

    cdef WordLists lists
    cdef const uint8_t* text
    cdef const int32_t* starts
    cdef const int32_t* ends
    cdef int32_t low, high  # the current document, in characters
    cdef int32_t first, last  # and in tokens
    cdef vector[int32_t] sentences

    cdef inline uint8_t symbol(self, int32_t token) noexcept nogil:
        """The character of a one-character token, or 0."""
        return self.text[self.starts[token]] if self.ends[token] - self.starts[token] == 1 else 0

    cdef bint lower_from(self, int32_t at, int32_t end) noexcept nogil:
        while at < end and is_lower(self.text[at]):
            at += 1
        return at == end

    cdef bint is_plain(self, int32_t token) noexcept nogil:
        """Whether a token is an ordinary lower-case word, unlike "p53" or "c-Jun"."""
        return self.lower_from(self.starts[token], self.ends[token])

    cdef bint is_title(self, int32_t token) noexcept nogil:
        cdef int32_t start = self.starts[token]
        return is_upper(self.text[start]) and self.lower_from(start + 1, self.ends[token])

    cdef bint is_opener(self, int32_t token) noexcept nogil:
        return (
            self.is_title(token) and self.symbol(token) == 0
            and listed(self.lists.openers, self.text, self.starts[token], self.ends[token])
        )

    cdef int32_t aside_end(self, int32_t token) noexcept nogil:
        """The token that closes the bracket at `token`, if it comes soon, or -1."""
        cdef int32_t at, depth = 0
        for at in range(token, min(token + LONGEST_ASIDE, self.last)):
            depth += is_opening(self.symbol(at)) - is_closing(self.symbol(at))
            if depth == 0:
                return at
        return -1

    cdef bint follows_stop(self, int32_t token) noexcept nogil:
        """Whether a sentence-final mark, and any closing brackets or quotes, come just before."""
        cdef int32_t at = token - 1
        cdef uint8_t c = self.symbol(token)
        if c != 0 and (c in b".,;:!?" or is_closing(c)):
            return False
        if self.starts[token] == self.ends[at] and not self.is_title(token):
            return False
        while at > self.first and token - at < 4 and self.starts[at] == self.ends[at - 1]:
            c = self.symbol(at)
            if not (is_closing(c) or c == c'"' or c == c"'"):
                break
            at -= 1
        c = self.symbol(at)
        if c == 0 or c not in b".!?":
            # An abbreviation can end a sentence too.
            return self.text[self.ends[at] - 1] == c'.' and self.is_opener(token)
        if at < token - 1 and not is_upper(self.text[self.starts[token]]):
            return False
        # The number of a list item stays with its sentence.
        if at - 1 == self.sentences.back() and self.ends[at - 1] - self.starts[at - 1] <= 2:
            if is_digit(self.text[self.starts[at - 1]]):
                return False
        return not self.is_plain(token)

    cdef int32_t line_length(self, int32_t at, int step) noexcept nogil:
        """How far it is from `at` to the edge of its line, going in the direction of `step`."""
        cdef int32_t length = 0
        while self.low <= at < self.high and self.text[at] != c'\n' and length <= WIDEST_WRAP:
            length += self.text[at] != c'\r'
            at += step
        return length

    cdef bint follows_heading(self, int32_t token) noexcept nogil:
        """Whether the single line break before a token ends a title, and is not just wrapping."""
        cdef int32_t end = self.ends[token - 1], start = self.starts[token], word = start
        cdef int32_t line = self.line_length(end - 1, -1), width = max(line, self.line_length(start, 1))
        cdef uint8_t before = self.symbol(token - 1)
        if self.is_opener(token):
            return True
        if before == c',' or is_opening(before) or (
            self.is_plain(token - 1) and listed(self.lists.connectors, self.text, self.starts[token - 1], end)
        ):
            return False
        if width > WIDEST_WRAP:
            return True
        if is_lower(self.text[start]) and (self.is_plain(token) or not self.starts_line(line, end)):
            return False
        while word < self.high and not is_space(self.text[word]):
            word += 1
        # Wrapping would have kept the next word on this line, had it fitted.
        line += 1 + word - start
        if self.is_title(token) or self.starts_line(line - 1 - word + start, end):
            return line < width
        return 4 * line < 3 * width

    cdef bint starts_line(self, int32_t line, int32_t end) noexcept nogil:
        """Whether the current sentence began with the line of this length that ends at `end`."""
        cdef int32_t at = self.starts[self.sentences.back()]
        while at > end - line and is_space(self.text[at - 1]):
            at -= 1
        return at == end - line

    cdef int document(self) except -1 nogil:
        cdef int32_t token, at, newlines, aside = -1
        cdef bint ends
        if self.first < self.last:
            self.sentences.push_back(self.first)
        for token in range(self.first + 1, self.last):
            if is_opening(self.symbol(token - 1)) and token > aside:
                aside = self.aside_end(token - 1)
            newlines = 0
            for at in range(self.ends[token - 1], self.starts[token]):
                newlines += self.text[at] == c'\n'
            ends = newlines > 1
            if not ends and token > aside:
                ends = self.follows_stop(token) or (newlines == 1 and self.follows_heading(token))
            if ends:
                self.sentences.push_back(token)
        return 0


def split_sentences(
    bytes folded, const int32_t[::1] documents, const int32_t[::1] starts, const int32_t[::1] ends,
    WordLists lists,
):
    """The first token of each sentence, then the number of tokens."""
    cdef Splitter splitter = Splitter()
    cdef Py_ssize_t i
    splitter.lists, splitter.text = lists, folded
    if starts.shape[0]:
        splitter.starts, splitter.ends = &starts[0], &ends[0]
    with nogil:
        for i in range(documents.shape[0] - 1):
            splitter.low, splitter.high, splitter.first = documents[i], documents[i + 1], splitter.last
            while splitter.last < starts.shape[0] and starts[splitter.last] < splitter.high:
                splitter.last += 1
            splitter.document()
        splitter.sentences.push_back(<int32_t>starts.shape[0])
    return int_array(splitter.sentences)
