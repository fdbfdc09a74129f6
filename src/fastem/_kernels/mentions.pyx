"""From well-formed tags to entities. Each entity's score is at its last unit."""

from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.chain cimport BEGIN, END, INSIDE, NO_END, NO_START, SINGLE, ends_entity, starts_entity
from fastem._kernels.common cimport hash_t, int_array
from fastem._kernels.hashing cimport Index, find, join, mix


cdef struct Name:
    float score  # of its surest mention, or 0 for what only begins a name
    int32_t base  # the first tag of that mention's type


def list_entities(const int32_t[::1] tags):
    """Each entity's first unit, and the one after its last."""
    cdef vector[int32_t] firsts, ends
    cdef int32_t unit
    with nogil:
        for unit in range(tags.shape[0]):
            if starts_entity(tags[unit]):
                firsts.push_back(unit)
            if ends_entity(tags[unit]):
                ends.push_back(unit + 1)
    return int_array(firsts), int_array(ends)


def drop_unbalanced(int32_t[::1] tags, const int32_t[::1] brackets):
    """Untag the entities whose brackets do not balance."""
    cdef int32_t unit, first = 0, depth = 0
    with nogil:
        for unit in range(tags.shape[0]):
            if starts_entity(tags[unit]):
                first, depth = unit, 0
            depth += brackets[unit]
            if ends_entity(tags[unit]) and depth:
                tags[first : unit + 1] = 0


def spread_names(int32_t[::1] tags, float[::1] scores, units, float least):
    """Tag the untagged uses of each name that scores `least` somewhere in the same document.

    Each score becomes the mean of the mention's own, which for a new one is 0, and its name's highest.
    """
    cdef const int32_t[::1] words = units.words, documents = units.documents, sentences = units.sentences
    cdef const uint8_t[::1] limits = units.limits
    cdef Index index = Index()
    cdef vector[Name] names
    cdef Name name = Name(0, 0)
    cdef int32_t sentence, first, last, unit, number
    cdef hash_t key = 0
    with nogil:
        for unit in range(tags.shape[0]):
            if tags[unit]:
                key = join(mix(documents[unit]) if starts_entity(tags[unit]) else key, mix(~words[unit]))
                number = index.add(key)
                names.resize(index.order.size())
                if ends_entity(tags[unit]) and scores[unit] > names[number].score:
                    names[number].score, names[number].base = scores[unit], tags[unit] & ~3
        for sentence in range(sentences.shape[0] - 1):
            first = sentences[sentence]
            while first < sentences[sentence + 1]:
                key, last = mix(documents[first]), -1
                for unit in range(first, sentences[sentence + 1]):
                    key = join(key, mix(~words[unit]))
                    number = find(index, key)
                    if number < 0 or tags[unit] and not tags[first]:
                        break
                    if ends_entity(tags[unit]):
                        scores[unit] = (scores[unit] + names[number].score) / 2
                        first = unit
                        break
                    if not (tags[unit] or limits[first] & NO_START or limits[unit] & NO_END):
                        if names[number].base and names[number].score >= least:
                            last, name = unit, names[number]
                if last >= 0:
                    tags[first:last] = name.base + INSIDE
                    tags[first] = name.base + BEGIN
                    tags[last], scores[last] = name.base + (SINGLE if first == last else END), name.score / 2
                first = max(first, last) + 1
