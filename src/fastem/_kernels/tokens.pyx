"""The biomedical tokenizer. It follows GENIA: `NF-kappaB`, `CD4(+)` and `p50/p65` are one token each."""

cimport cython
from libcpp.vector cimport vector

from fastem._kernels.characters cimport (
    DASH, is_alnum, is_closing, is_digit, is_letter, is_lower, is_opening, is_space, is_upper, to_lower,
)
from fastem._kernels.common cimport int_array
from fastem._kernels.hashing cimport find, hash_bytes

from fastem._kernels.hashing import hash_texts

cdef enum:
    LONGEST_LISTED = 16


cdef class WordLists:
    """The lower-case words that tokenizing and sentence splitting consult."""

    def __init__(self, *, abbreviations, numbered, openers, connectors):
        self.abbreviations = Index(hash_texts(abbreviations))
        self.numbered = Index(hash_texts(numbered))
        self.openers = Index(hash_texts(openers))
        self.connectors = Index(hash_texts(connectors))


cdef bint listed(Index words, const uint8_t* text, int32_t start, int32_t end) noexcept nogil:
    cdef uint8_t[LONGEST_LISTED] lower
    cdef int32_t i
    if end - start > LONGEST_LISTED:
        return False
    for i in range(start, end):
        lower[i - start] = to_lower(text[i])
    return find(words, hash_bytes(lower, end - start)) >= 0


@cython.final
cdef class Tokenizer:
    """The state of one pass over a text."""

    cdef WordLists lists
    cdef const uint8_t* text  # ends in a zero byte, so looking one character ahead is safe
    cdef int32_t limit  # the end of the current document
    cdef vector[int32_t] starts, ends
    cdef int32_t chunk  # the start of the current run of characters without white space
    cdef vector[int32_t] partner  # by position in the run: where a bracket's partner is, or -1
    cdef vector[int32_t] stack

    cdef inline int emit(self, int32_t start, int32_t end) except -1 nogil:
        if start < end:
            self.starts.push_back(start)
            self.ends.push_back(end)
        return 0

    cdef int32_t skip_space(self, int32_t at) noexcept nogil:
        while at < self.limit and is_space(self.text[at]):
            at += 1
        return at

    cdef int document(self, int32_t at, int32_t limit) except -1 nogil:
        cdef int32_t start, resumed
        cdef bint plain
        self.limit = limit
        at = self.skip_space(at)
        while at < limit:
            start, plain = at, True
            while at < limit and not is_space(self.text[at]):
                plain &= is_alnum(self.text[at]) or self.text[at] == c'-'
                at += 1
                if self.text[at - 1] == c'-' and at - start > 1 and is_space(self.text[at]):
                    resumed = self.after_wrapped_hyphen(at)
                    at = resumed if resumed else at
            if plain:
                self.emit(start, at)
            else:
                self.split(start, at)
            at = self.skip_space(at)
        return 0

    cdef int32_t after_wrapped_hyphen(self, int32_t at) noexcept nogil:
        """Where a word goes on if a line was wrapped at its hyphen, or 0."""
        cdef int32_t resumed = self.skip_space(at), end = resumed, newlines = 0, i
        for i in range(at, resumed):
            newlines += self.text[i] == c'\n'
        if newlines != 1 or resumed == self.limit or not is_alnum(self.text[resumed]):
            return 0
        while is_alnum(self.text[end]):
            end += 1
        # "up-" before "and down-regulation" is a whole token.
        if end - resumed <= 3 and is_space(self.text[end]):
            if listed(self.lists.connectors, self.text, resumed, end) and is_lower(self.text[resumed]):
                return 0
        return resumed

    cdef int split(self, int32_t start, int32_t end) except -1 nogil:
        """Cut a run at its separators, then peel the punctuation off each part."""
        cdef int32_t at, part = start, inside = start
        cdef uint8_t c
        self.chunk = start
        self.partner.assign(end - start, -1)
        self.stack.clear()
        for at in range(start, end):
            if is_opening(self.text[at]):
                self.stack.push_back(at)
            elif is_closing(self.text[at]) and not self.stack.empty():
                self.partner[at - start] = self.stack.back()
                self.partner[self.stack.back() - start] = at
                self.stack.pop_back()
        for at in range(start, end):
            c = self.text[at]
            if self.partner[at - start] >= 0:
                # Brackets within a name, as in t(9;22), shield what they hold.
                if at > part and is_alnum(self.text[at - 1]):
                    inside = max(inside, self.partner[at - start])
            elif at >= inside and (is_opening(c) or is_closing(c) or self.separates(at, part, end)):
                self.peel(part, at)
                self.emit(at, at + 1)
                part = at + 1
        return self.peel(part, end)

    cdef bint separates(self, int32_t at, int32_t start, int32_t end) noexcept nogil:
        cdef const uint8_t* c = self.text + at
        if c[0] in b';="<' or c[0] == DASH:
            return True
        if c[0] == c'>':
            return at == start or self.text[at - 1] != c'-'
        # A missing space, as in "cells.The".
        return (
            c[0] == c'.' and at - start > 2 and end - at > 2
            and is_lower(self.text[at - 2]) and is_lower(self.text[at - 1]) and is_upper(c[1]) and is_lower(c[2])
        )

    cdef int peel(self, int32_t start, int32_t end) except -1 nogil:
        cdef int32_t last = end
        cdef uint8_t c
        self.stack.clear()  # now the starts of the tokens peeled off the end
        while end - start > 1:
            c = self.text[end - 1]
            if self.text[start] in b"'`,:" or (
                is_opening(self.text[start]) and self.partner[start - self.chunk] >= end
            ):
                self.emit(start, start + 1)
                start += 1
                continue
            if c == c's' and end - start > 2 and self.text[end - 2] == c"'":
                end -= 2
            elif (
                c in b",:!?%"
                or (c == c"'" and not is_digit(self.text[end - 2]))
                or (c == c'.' and not self.abbreviated(start, end))
                or (is_closing(c) and self.partner[end - 1 - self.chunk] <= start)
            ):
                end -= 1
            else:
                break
            self.stack.push_back(end)
        self.emit(start, end)
        while not self.stack.empty():
            start = self.stack.back()
            self.stack.pop_back()
            self.emit(start, last if self.stack.empty() else self.stack.back())
        return 0

    cdef bint abbreviated(self, int32_t start, int32_t end) noexcept nogil:
        """Whether a word keeps the full stop that it ends with."""
        cdef int32_t following, at
        if end - start > LONGEST_LISTED or not is_letter(self.text[end - 2]):
            return False
        following = self.skip_space(end)
        if following == self.limit:
            return False
        if listed(self.lists.abbreviations, self.text, start, end - 1):
            return True
        if listed(self.lists.numbered, self.text, start, end - 1):
            return not is_upper(self.text[following]) or is_digit(self.text[following + 1])
        for at in range(start, end, 2):  # initials, as in "E. coli" and "i.p."
            if self.text[at] > c'z' or not is_letter(self.text[at]) or self.text[at + 1] != c'.':
                return False
        if self.text[following] in b",;:":
            return True
        at = following
        while is_lower(self.text[at]):
            at += 1
        if end - start > 2:
            return not is_upper(self.text[following])
        return at - following > 2 and not is_alnum(self.text[at]) and (
            self.text[at] != c'-' or at - following > 5
        )


def tokenize(bytes folded, const int32_t[::1] documents, WordLists lists):
    """The starts and ends of all tokens. `documents` holds where each begins, then the text's end."""
    cdef Tokenizer tokenizer = Tokenizer()
    cdef Py_ssize_t i
    tokenizer.lists, tokenizer.text = lists, folded
    with nogil:
        for i in range(documents.shape[0] - 1):
            tokenizer.document(documents[i], documents[i + 1])
    return int_array(tokenizer.starts), int_array(tokenizer.ends)
