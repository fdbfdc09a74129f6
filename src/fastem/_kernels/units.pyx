"""The units that entities are made of, and what can be said of one without a model.

A unit is a run of letters and digits, or any other single character: "IL-2-induced" has five.
"""

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

import numpy as np

from fastem._kernels.chain cimport NO_END, NO_START
from fastem._kernels.characters cimport is_alnum, is_closing, is_digit, is_lower, is_opening, is_space, is_upper
from fastem._kernels.common cimport hash_t, int_array, prefetch
from fastem._kernels.hashing cimport Index, expect, find, join, mix
from fastem._kernels.words cimport WORD, WORD_WIDTH

# The columns of a word's row that follow the vocabulary's.
cdef enum:
    LENGTH = WORD_WIDTH
    FLAGS

ORTHOGRAPHY = (
    "InitCap", "AllCaps", "InCap", "CapMixAlpha", "DigitOnly", "DigitSpecial", "DigitAlpha", "AlphaDigitAlpha",
    "Hyphen", "CapLowAlpha", "CapsAndDigits", "RomanNumeral", "ATGCSeq", "AlphaDigit", "DigitCommaDigit",
    "LowMixAlpha", "StopWord", "GreekLetter",
)


def cut_units(bytes folded, const int32_t[::1] starts, const int32_t[::1] ends):
    """The units' starts, ends, tokens and glue, and each token's first unit followed by the number of units."""
    cdef const uint8_t* text = folded
    cdef int32_t token, at, start, count = 0, most = 0
    for token in range(starts.shape[0]):
        most += ends[token] - starts[token]
    columns, glues = np.empty((3, most), np.int32), np.empty(most, np.uint8)
    bounds = np.empty(starts.shape[0] + 1, np.int32)
    cdef int32_t[:, ::1] out = columns
    cdef int32_t[::1] firsts = bounds
    cdef uint8_t[::1] glue = glues
    with nogil:
        for token in range(starts.shape[0]):
            firsts[token] = count
            at = starts[token]
            while at < ends[token]:
                start = at
                at += 1
                if is_alnum(text[start]):
                    while at < ends[token] and is_alnum(text[at]):
                        at += 1
                elif is_space(text[start]):
                    continue
                out[0, count], out[1, count], out[2, count], glue[count] = start, at, token, 0
                if count > firsts[token]:
                    glue[count - 1] |= NO_END
                    glue[count] = NO_START
                count += 1
        firsts[starts.shape[0]] = count
    return *columns[:, :count], glues[:count], bounds


def word_rows(units, const hash_t[::1] edges, const hash_t[::1] numbers, int width):
    """A row of `width` atoms for each of `edges` and each distinct word, and the row of each unit and token.

    A word's row has the vocabulary's columns, its length as one of `numbers`, its orthography, and room for lists.
    """
    cdef bytes folded = units.batch.folded
    cdef const uint8_t* text = folded
    cdef const hash_t[:, ::1] table = units.batch.vocabulary.table
    cdef const int32_t[::1] words, starts, ends
    cdef int32_t[::1] rows, known = np.empty(table.shape[0], np.int32)
    cdef vector[int32_t] found  # of each new row: the word, its start and its size
    cdef int32_t count = edges.shape[0], i
    for words in (units.words, units.batch.words):  # a short text has few of the vocabulary's words
        for i in range(words.shape[0]):
            known[words[i]] = 0
    numbered = []
    for spans in (units, units.batch):
        words, starts, ends = spans.words, spans.starts, spans.ends
        numbered.append(np.empty(words.shape[0], np.int32))
        rows = numbered[len(numbered) - 1]
        with nogil:
            for i in range(words.shape[0]):
                if not known[words[i]]:
                    known[words[i]] = count
                    count += 1
                    found.push_back(words[i])
                    found.push_back(starts[i])
                    found.push_back(ends[i] - starts[i])
                    prefetch(&table[words[i], 0])
                rows[i] = known[words[i]]
    atoms = np.empty((count, width), np.uint64)
    cdef hash_t[:, ::1] out = atoms
    cdef const int32_t* word = found.data()
    with nogil:
        for i in range(edges.shape[0]):
            out[i, :] = edges[i]
        for i in range(edges.shape[0], count):
            memcpy(&out[i, 0], &table[word[0], 0], WORD_WIDTH * sizeof(hash_t))
            out[i, <int>LENGTH], out[i, <int>FLAGS] = numbers[min(word[2], 6)], spell(text + word[1], word[2])
            word += 3
    return atoms, *numbered


def flag_words(hash_t[:, ::1] rows, Index listed, int bit):
    """Set a bit of the orthography in the rows of the lower-case words on a list."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            rows[i, <int>FLAGS] |= <hash_t>(find(listed, rows[i, <int>WORD]) >= 0) << bit


def class_words(hash_t[:, ::1] rows, Index listed, const uint8_t[:, ::1] classes, const hash_t[::1] numbers):
    """Fill the rows' last columns with their words' `classes`, whose last row is for the words not listed."""
    cdef Py_ssize_t i, column, count = classes.shape[1], first = rows.shape[1] - count
    cdef Py_ssize_t number
    with nogil:
        for i in range(rows.shape[0]):
            expect(listed, rows[min(i + 8, rows.shape[0] - 1), <int>WORD])
            number = find(listed, rows[i, <int>WORD])
            if number < 0:
                number = classes.shape[0] - 1
            for column in range(count):
                rows[i, first + column] = numbers[classes[number, column]]


cdef hash_t spell(const uint8_t* word, int32_t size) noexcept nogil:
    """A bit for each of ORTHOGRAPHY but the last two, which take word lists."""
    cdef int32_t upper = 0, lower = 0, digits = 0, roman = 0, bases = 0, commas = 0, i
    cdef bint hyphen = False, inner_digit = False, letter_then_digit = False
    cdef bint capital = is_upper(word[0]), numeric = is_digit(word[0])
    for i in range(size):
        if c'a' <= word[i] <= c'z' and not digits:
            lower += 1
            continue
        upper += is_upper(word[i])
        lower += is_lower(word[i])
        digits += is_digit(word[i])
        roman += word[i] in b"IVX"
        bases += word[i] in b"ACGTU"
        commas += word[i] == c','
        hyphen |= word[i] == c'-'
        inner_digit |= letter_then_digit and (is_upper(word[i]) or is_lower(word[i]))
        letter_then_digit |= is_digit(word[i]) and upper + lower > 0
    return (
        capital
        | (upper == size) << 1
        | (upper > capital and lower > 0) << 2
        | (capital and upper > 1 and lower > 0) << 3
        | (digits == size) << 4
        | (0 < digits < size and upper + lower == 0) << 5
        | (numeric and upper + lower > 0) << 6
        | inner_digit << 7
        | hyphen << 8
        | (capital and size > 1 and lower == size - 1) << 9
        | (upper > 0 and digits > 0) << 10
        | (roman == size) << 11
        | (bases == size and size > 3) << 12
        | (letter_then_digit and is_digit(word[size - 1])) << 13
        | (numeric and commas > 0 and digits + commas == size and is_digit(word[size - 1])) << 14
        | (is_lower(word[0]) and upper > 0) << 15
    )


def bracket_steps(bytes folded, const int32_t[::1] starts):
    """1 for each unit that opens a bracket, -1 for each that closes one, and 0 for the rest."""
    cdef const uint8_t* text = folded
    cdef vector[int32_t] steps = vector[int32_t](starts.shape[0])
    cdef Py_ssize_t i
    with nogil:
        for i in range(starts.shape[0]):
            steps[i] = is_opening(text[starts[i]]) - is_closing(text[starts[i]])
    return int_array(steps)


def phrase_prefixes(const hash_t[::1] words, const int32_t[::1] firsts, const int32_t[::1] ends):
    """The hash of every beginning of each phrase, from its first word to the whole."""
    cdef Py_ssize_t i, at, count = 0
    cdef hash_t key
    keys = np.empty(np.sum(np.subtract(ends, firsts)), np.uint64)
    cdef hash_t[::1] out = keys
    for i in range(firsts.shape[0]):
        key = 0
        for at in range(firsts[i], ends[i]):
            key = out[count] = join(key, words[at])
            count += 1
    return keys


def find_phrases(const hash_t[::1] words, const int32_t[::1] bounds, Index prefixes, const uint8_t[::1] whole):
    """The leftmost longest phrases in each sentence: rows of a first word, a last, and a place among `prefixes`.

    `whole` is 0 for each of `prefixes` that is not a whole phrase.
    """
    cdef vector[int32_t] found
    cdef int32_t i
    with nogil:
        for i in range(bounds.shape[0] - 1):
            add_phrases(&words[0], bounds[i], bounds[i + 1], prefixes, &whole[0], found)
    return int_array(found).reshape(-1, 3)


cdef int add_phrases(
    const hash_t* words, int32_t first, int32_t end, Index prefixes, const uint8_t* whole, vector[int32_t]& found,
) except -1 nogil:
    cdef int32_t at, last, number, longest
    cdef hash_t key
    while first < end:
        key, last, longest = 0, first, -1
        for at in range(first, end):
            key = join(key, words[at])
            number = find(prefixes, key)
            if number < 0:
                break
            if whole[number]:
                last, longest = at, number
        if longest >= 0:
            found.push_back(first)
            found.push_back(last)
            found.push_back(longest)
        first = last + 1
    return 0


def match_phrases(
    const hash_t[::1] words, const int32_t[::1] bounds, const int32_t[::1] sentences, Index prefixes,
    const uint8_t[::1] classes, hash_t[:] out,
):
    """Mark the leftmost longest phrases in some sentences, each word with the class and its position.

    `classes` has a class for each of `prefixes`, or 0 where that is not a whole phrase.
    """
    cdef vector[int32_t] found
    cdef int32_t i, at, first, last
    with nogil:
        for i in range(sentences.shape[0]):
            first, last = bounds[sentences[i]], bounds[sentences[i] + 1] - 1
            for at in range(first, last + 1):
                out[at] = mix(3)
            add_phrases(&words[0], first, last + 1, prefixes, &classes[0] if classes.shape[0] else NULL, found)
        for i in range(<int32_t>found.size() // 3):
            first, last = found[3 * i], found[3 * i + 1]
            for at in range(first, last + 1):
                out[at] = mix(4 * classes[found[3 * i + 2]] + 2 * (at == first) + (at == last))
