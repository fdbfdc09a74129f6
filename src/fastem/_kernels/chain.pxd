from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

# A tag is 0 outside entities, and otherwise four times its type's number, counted from 1, plus its position.
cdef enum:
    BEGIN, INSIDE, END, SINGLE

# The columns of a type's transition weights. Every other legal transition has the weight 0.
cdef enum:
    PAIR  # from its BEGIN straight to its END
    LEAVE  # from its end straight into any entity
    ENTER  # from the end of any entity straight into it

# A unit's limits, where an entity must consist of whole tokens.
cdef enum:
    NO_START = 1
    NO_END = 2


cdef inline bint starts_entity(int32_t tag) noexcept nogil:
    return tag != 0 and (tag & 3 == BEGIN or tag & 3 == SINGLE)


cdef inline bint ends_entity(int32_t tag) noexcept nogil:
    return tag & 3 >= END


cdef inline bint within(int32_t tag, uint8_t limits) noexcept nogil:
    return not (limits & NO_START and starts_entity(tag) or limits & NO_END and ends_entity(tag))


cdef inline void share(float* scores, int lanes) noexcept nogil:
    """From the sums of blocks to the scores of tags."""
    cdef float[4] shared
    cdef int t, lane
    memcpy(shared, scores, sizeof(shared))
    memset(scores, 0, sizeof(shared))
    for t in range(4, lanes, 4):
        for lane in range(4):
            scores[t + lane] += shared[lane]


cdef class Chain:
    cdef int lanes  # one for each tag, and three unused ones after the first
    cdef int32_t size  # units
    cdef vector[float] transitions
    cdef vector[double] factors  # their exponentials
    cdef vector[float] scores  # by unit and tag, as are the next four
    cdef vector[float] best  # the score of the best path that ends here
    cdef vector[float] potentials  # exponentials of the scores, less each unit's highest
    cdef vector[double] alpha, beta
    cdef vector[double] scales  # by unit: what its potentials are multiplied by, to keep `alpha` near 1
    cdef double mass  # of all paths, as scaled

    cdef void set_transitions(self, const float* transitions) noexcept nogil
    cdef float* start(self, int32_t size) except NULL nogil
    cdef void limit(self, const uint8_t* limits) noexcept nogil
    cdef void viterbi(self, int32_t* tags) noexcept nogil
    cdef void exponentiate(self) noexcept nogil
    cdef void restrict(self, const float* sets, const int32_t* allowed) noexcept nogil
    cdef void forward(self) noexcept nogil
    cdef void backward(self) noexcept nogil
    cdef void expect(self, float sign, float* tags, float* transitions) noexcept nogil
    cdef double probability(self, const int32_t* tags, int32_t first, int32_t last) noexcept nogil
