"""Names the arcs of finished trees, from left to right."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t
from fastem._kernels.hashing cimport bucket, mix
from fastem._kernels.perceptron cimport Linear, Perceptron
from fastem._kernels.templates cimport MAX_TEMPLATES, Templates, apply_templates
from fastem._kernels.window cimport LABEL, TAG, Window, token_row

from fastem._kernels.window import ATTRIBUTES

# first, second and last are the child's own children; older and younger are its siblings.
PLACES = {
    **dict.fromkeys(
        (
            "child", "head", "grandparent", "first", "second", "last", "older", "younger", "previous", "next",
            "before_head",
        ),
        ATTRIBUTES,
    ),
    "arc": ("side", "distance", "child_tags", "head_tags"),
}


cdef struct Family:
    int32_t first, last  # children
    int32_t older, younger  # siblings
    hash_t tags  # the set of the children's tags, a bit each


@cython.final
cdef class Labeller:
    """Labels the arcs of chosen sentences."""

    cdef Templates templates

    def __init__(self, templates):
        self.templates = Templates([templates], PLACES)

    def label(
        self, Linear model, Window window, const int32_t[::1] sentences, const int32_t[::1] tags,
        const int32_t[::1] heads, int32_t[::1] labels, const int32_t[::1] gold=None,
    ):
        """Write the sentences' labels into `labels`. Given `gold`, the model learns as it goes."""
        cdef Perceptron learner = None if gold is None else model
        cdef vector[Family] families
        cdef hash_t[MAX_TEMPLATES] features
        cdef Py_ssize_t i
        cdef int32_t token, at
        cdef int count
        with nogil:
            for i in range(sentences.shape[0]):
                window.load(sentences[i], &tags[0])
                gather(window, &heads[0], families)
                for token in range(window.size):
                    at = window.first + token
                    count = self.describe(window, &heads[0], &families[1], token, features)
                    if learner is None:
                        labels[at] = model.best(features, count)
                    else:
                        labels[at] = learner.teach(features, count, gold[at])
                    token_row(window, token)[LABEL] = mix(16 + labels[at])

    cdef int describe(
        self, Window window, const int32_t* heads, const Family* family, int32_t token, hash_t* features,
    ) noexcept nogil:
        cdef int32_t head = head_of(window, heads, token), place
        cdef const hash_t* places[12]
        cdef int32_t[11] tokens = [
            token, head, head_of(window, heads, head), family[token].first,
            family[family[token].first].younger, family[token].last, family[token].older,
            family[token].younger, token - 1, token + 1, head - 1,
        ]
        cdef hash_t[4] facts = [
            mix(2 if head < 0 else head < token), bucket(head - token), mix(family[token].tags),
            mix(family[head].tags),
        ]
        for place in range(11):
            places[place] = token_row(window, tokens[place])
        places[11] = facts
        return apply_templates(self.templates, places, features)


cdef inline int32_t head_of(Window window, const int32_t* heads, int32_t token) noexcept nogil:
    if token < 0 or heads[window.first + token] < 0:
        return -1
    return heads[window.first + token] - window.first


cdef int gather(Window window, const int32_t* heads, vector[Family]& families) except -1 nogil:
    """Link each token to its children and siblings. The first entry is the sentinel's, token -1."""
    cdef Family nobody
    cdef Family* family
    cdef int32_t token, head
    nobody.first = nobody.last = nobody.older = nobody.younger = -1
    nobody.tags = 0
    families.assign(window.size + 1, nobody)
    family = &families[1]
    for token in range(window.size):
        head = head_of(window, heads, token)
        if head < 0:
            continue
        family[token].older = family[head].last
        if family[head].last < 0:
            family[head].first = token
        else:
            family[family[head].last].younger = token
        family[head].last = token
        family[head].tags |= <hash_t>1 << (token_row(window, token)[TAG] >> 58)
    return 0
