"""Describes trigger candidates by the surface of the text alone, so that hopeless ones need no parse."""

from libc.math cimport sqrtf
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t
from fastem._kernels.hashing cimport bucket, mix
from fastem._kernels.scoring cimport Run, Sink
from fastem._kernels.templates cimport MAX_TEMPLATES, Templates, apply_templates
from fastem._kernels.words cimport STEM, WORD

# A word in an entity reads as the entity's type. `before` and `after` are the nearest entities in the sentence.
PLACES = {
    "word": ("word", "stem", "entry", "entity", "left1", "left2", "left3", "right1", "right2", "right3"),
    "before": ("type", "distance"),
    "after": ("type", "distance"),
}


cdef struct Piece:
    hash_t entity, masked
    int32_t before, after


def describe_surface(
    Templates templates, Sink sink, const hash_t[:, ::1] table, const int32_t[::1] words,
    const int32_t[::1] sentences, const int32_t[:, ::1] entities, const hash_t[::1] types,
    const int32_t[::1] candidates, const hash_t[::1] entries,
):
    """Candidates are pieces, in order. `entities` has the first piece and the last of each, outer ones first."""
    cdef vector[Piece] pieces
    cdef hash_t[10] word
    cdef hash_t[2][2] sides
    cdef hash_t[MAX_TEMPLATES] features
    cdef const hash_t* places[3]
    cdef Py_ssize_t i, sentence = 0
    cdef int32_t at, near, step, first = 0, end = 0
    cdef Run run
    places[0], places[1], places[2] = word, sides[0], sides[1]
    with nogil:
        pieces.resize(words.shape[0])
        for i in range(entities.shape[0]):
            for at in range(entities[i, 0], entities[i, 1] + 1):
                pieces[at].entity = types[i]
        for i in range(candidates.shape[0]):
            if candidates[i] >= end:
                while sentences[sentence + 1] <= candidates[i]:
                    sentence += 1
                first, end, near = sentences[sentence], sentences[sentence + 1], -1
                for at in range(first, end):
                    pieces[at].masked = pieces[at].entity if pieces[at].entity else table[words[at], STEM]
                    pieces[at].before, near = near, at if pieces[at].entity else near
                near = -1
                for at in range(end - 1, first - 1, -1):
                    pieces[at].after, near = near, at if pieces[at].entity else near
            at = candidates[i]
            word[0], word[1] = table[words[at], WORD], table[words[at], STEM]
            word[2], word[3] = entries[i], pieces[at].entity
            for step in range(1, 4):
                word[3 + step] = pieces[at - step].masked if at - step >= first else mix(1)
                word[6 + step] = pieces[at + step].masked if at + step < end else mix(2)
            for step in range(2):
                near = pieces[at].after if step else pieces[at].before
                sides[step][0] = pieces[near].entity if near >= 0 else mix(3)
                sides[step][1] = bucket(near - at if near >= 0 else 0)
            run.end = apply_templates(templates, places, features)
            run.value = 1 / sqrtf(<float>run.end)
            sink.take(features, &run, 1)
