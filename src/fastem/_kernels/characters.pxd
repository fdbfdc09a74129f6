# Character classes of folded text: one byte a character, as `fastem.syntax.characters.fold` makes it.

from libc.stdint cimport uint8_t

cdef enum:
    OTHER_LOWER = 0x80  # a letter beyond ASCII, or a combining mark
    OTHER_UPPER = 0x81
    DASH = 0x82  # an em dash, which parts words where a hyphen joins them


cdef inline bint is_lower(uint8_t c) noexcept nogil:
    return c'a' <= c <= c'z' or c == OTHER_LOWER


cdef inline bint is_upper(uint8_t c) noexcept nogil:
    return c'A' <= c <= c'Z' or c == OTHER_UPPER


cdef inline bint is_digit(uint8_t c) noexcept nogil:
    return c'0' <= c <= c'9'


cdef inline bint is_letter(uint8_t c) noexcept nogil:
    return is_lower(c) or is_upper(c)


cdef inline bint is_alnum(uint8_t c) noexcept nogil:
    return is_letter(c) or is_digit(c)


cdef inline bint is_space(uint8_t c) noexcept nogil:
    return c <= c' '


cdef inline bint is_opening(uint8_t c) noexcept nogil:
    return c in b"([{"


cdef inline bint is_closing(uint8_t c) noexcept nogil:
    return c in b")]}"


cdef inline uint8_t to_lower(uint8_t c) noexcept nogil:
    return c + 32 if c'A' <= c <= c'Z' else c
