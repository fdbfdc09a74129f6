"""The units that entities are made of, and what can be said of one without a model.

A unit is a run of letters and digits, or any other single character: "IL-2-induced" has five.
"""

from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

import numpy as np

from fastem._kernels.characters cimport is_alnum, is_closing, is_digit, is_lower, is_opening, is_space, is_upper
from fastem._kernels.common cimport hash_t, int_array
from fastem._kernels.hashing cimport Index, find, join, mix

ORTHOGRAPHY = (
    "InitCap", "AllCaps", "InCap", "CapMixAlpha", "DigitOnly", "DigitSpecial", "DigitAlpha", "AlphaDigitAlpha",
    "Hyphen", "CapLowAlpha", "CapsAndDigits", "RomanNumeral", "ATGCSeq", "AlphaDigit", "DigitCommaDigit",
    "LowMixAlpha", "StopWord", "GreekLetter",
)


def cut_units(bytes folded, const int32_t[::1] starts, const int32_t[::1] ends):
    """The units' starts, ends and tokens, and each token's first unit followed by the number of units."""
    cdef const uint8_t* text = folded
    cdef vector[int32_t] unit_starts, unit_ends, tokens, firsts
    cdef int32_t token, at, start
    with nogil:
        for token in range(starts.shape[0]):
            firsts.push_back(<int32_t>unit_starts.size())
            at = starts[token]
            while at < ends[token]:
                start = at
                at += 1
                if is_alnum(text[start]):
                    while at < ends[token] and is_alnum(text[at]):
                        at += 1
                elif is_space(text[start]):
                    continue
                unit_starts.push_back(start)
                unit_ends.push_back(at)
                tokens.push_back(token)
        firsts.push_back(<int32_t>unit_starts.size())
    return int_array(unit_starts), int_array(unit_ends), int_array(tokens), int_array(firsts)


def distinct(const int32_t[::1] values):
    """Where each distinct value first occurs, and for each value the number of that occurrence."""
    cdef Index index = Index()
    cdef vector[int32_t] firsts, numbers = vector[int32_t](values.shape[0])
    cdef int32_t i
    with nogil:
        for i in range(values.shape[0]):
            numbers[i] = index.add(join(1, values[i]))
            if <size_t>numbers[i] == firsts.size():
                firsts.push_back(i)
    return int_array(firsts), int_array(numbers)


def orthography(bytes folded, const int32_t[::1] starts, const int32_t[::1] ends):
    """For each word, a bit for each of ORTHOGRAPHY but the last two, which take word lists."""
    cdef const uint8_t* text = folded
    cdef Py_ssize_t i
    flags = np.empty(starts.shape[0], np.uint64)
    cdef hash_t[::1] out = flags
    with nogil:
        for i in range(starts.shape[0]):
            out[i] = spell(text + starts[i], ends[i] - starts[i])
    return flags


cdef hash_t spell(const uint8_t* word, int32_t size) noexcept nogil:
    cdef int32_t upper = 0, lower = 0, digits = 0, roman = 0, bases = 0, commas = 0, i
    cdef bint hyphen = False, inner_digit = False, letter_then_digit = False
    cdef bint capital = is_upper(word[0]), numeric = is_digit(word[0])
    for i in range(size):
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
            add_phrases(&words[0], first, last + 1, prefixes, &classes[0], found)
        for i in range(<int32_t>found.size() // 3):
            first, last = found[3 * i], found[3 * i + 1]
            for at in range(first, last + 1):
                out[at] = mix(4 * classes[found[3 * i + 2]] + 2 * (at == first) + (at == last))
