"""A greedy left-to-right tagger."""

cimport cython
from libc.stdint cimport int32_t

from fastem._kernels.common cimport hash_t
from fastem._kernels.hashing cimport Index, find, mix
from fastem._kernels.perceptron cimport Linear, Perceptron
from fastem._kernels.templates cimport MAX_TEMPLATES, Templates, apply_templates
from fastem._kernels.window cimport PADDING, USUAL, Window, set_tag, token_row
from fastem._kernels.words cimport FORM

from fastem._kernels.window import ATTRIBUTES

PLACES = dict.fromkeys(("left3", "left2", "left1", "this", "right1", "right2", "right3"), ATTRIBUTES)


@cython.final
cdef class Tagger:
    """Tags the tokens of chosen sentences.

    `forms` are the hashes of common words. For each, `lexicon` holds a number that stands for its
    usual tags, and the one tag that it always has, or -1.
    """

    cdef Templates templates
    cdef Index forms
    cdef const int32_t[:, ::1] lexicon

    def __init__(self, templates, forms, lexicon):
        self.templates, self.forms, self.lexicon = Templates([templates], PLACES), Index(forms), lexicon

    def tag(self, Linear model, Window window, const int32_t[::1] sentences, int32_t[::1] tags):
        """Write the sentences' tags into `tags`."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(sentences.shape[0]):
                self.run(model, None, window, sentences[i], &tags[0], NULL)

    def train(
        self, Perceptron model, Window window, const int32_t[::1] sentences, int32_t[::1] tags,
        const int32_t[::1] gold,
    ):
        """Learn from the sentences in the order given, leaving the guesses in `tags`."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(sentences.shape[0]):
                self.run(model, model, window, sentences[i], &tags[0], &gold[0])

    cdef int run(
        self, Linear model, Perceptron learner, Window window, int32_t sentence, int32_t* tags,
        const int32_t* gold,
    ) except -1 nogil:
        cdef const hash_t* places[2 * PADDING + 1]
        cdef hash_t[MAX_TEMPLATES] features
        cdef int32_t token, entry, place, count
        window.load(sentence, NULL)
        tags += window.first
        for token in range(window.size):
            entry = find(self.forms, token_row(window, token)[FORM])
            tags[token] = self.lexicon[entry, 1] if entry >= 0 else -1
            if entry >= 0:
                token_row(window, token)[USUAL] = mix(16 + self.lexicon[entry, 0])
        for token in range(window.size):
            if tags[token] < 0:
                for place in range(2 * PADDING + 1):
                    places[place] = token_row(window, token + place - PADDING)
                count = apply_templates(self.templates, places, features)
                if gold == NULL:
                    tags[token] = model.best(features, count)
                else:
                    tags[token] = learner.teach(features, count, gold[window.first + token])
            set_tag(window, token, tags[token])
        return 0
