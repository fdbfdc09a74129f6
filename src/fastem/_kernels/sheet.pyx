"""What entity templates read: a batch's units, with a row for each distinct word and one for each context."""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from fastem._kernels.common cimport copy_out, int_array
from fastem._kernels.hashing cimport Index, expect, join, mix
from fastem._kernels.templates cimport apply_templates
from fastem._kernels.words cimport FORM, LETTERS, WORD_WIDTH

from fastem._kernels.hashing import hash_text
from fastem._kernels.words import ATTRIBUTES

PLACES = (
    "left3", "left2", "left1", "this", "right1", "right2", "right3", "token", "before", "before2", "after", "after2",
)
# The n-grams' names stand over the vocabulary's three columns of letters.
GRAMS = ("grams2", "grams3", "grams4")
WORD_ATTRIBUTES = (
    *ATTRIBUTES, *GRAMS, *[""] * (WORD_WIDTH - LETTERS - 3),
    "length", "orthography", "frequency", "informative", "head", "trigger", "kind",
)
CONTEXT_ATTRIBUTES = ("label", "glue", "tag", "chunk", "name", "heads", "content", "nucleus")
BAGS = (*GRAMS, "orthography", "content")


@cython.final
cdef class Sheet:
    """Decoding writes to its context, so each thread needs its own."""

    def __init__(self, words, context, unit_rows, token_rows, units):
        self.words, self.context, self.unit_rows, self.token_rows = words, context, unit_rows, token_rows
        self.tokens, self.firsts, self.sentences = units.tokens, units.firsts, units.sentences
        cdef Py_ssize_t row, column
        self.keys.resize(self.words.shape[0])
        with nogil:
            for row in range(self.words.shape[0]):
                # The form decides the rest of the vocabulary's columns.
                self.keys[row] = self.words[row, <int>FORM]
                for column in range(WORD_WIDTH, self.words.shape[1]):
                    self.keys[row] = join(self.keys[row], self.words[row, column])

    def set_labels(self, const hash_t[::1] labels):
        """Give each unit the atom of its tag, for dynamic features to read in training."""
        self.context[: self.context.shape[0] - 1, <int>LABEL] = labels

    cdef void locate(self, int32_t sentence, int32_t unit, View* view) noexcept nogil:
        """Find the unit and the row of words at each place."""
        cdef int32_t first = self.sentences[sentence], end = self.sentences[sentence + 1], place, at
        cdef int32_t beyond = self.context.shape[0] - 1, token = self.tokens[unit]
        cdef const int32_t* unit_rows = &self.unit_rows[0]
        if first + REACH <= unit < end - REACH:
            memcpy(view.rows, unit_rows + unit - REACH, TOKEN * sizeof(int32_t))
            for place in range(TOKEN):
                view.units[place] = unit + place - REACH
        else:
            for place in range(TOKEN):
                at = unit + place - REACH
                view.rows[place] = unit_rows[at] if first <= at < end else at >= end
                view.units[place] = at if first <= at < end else beyond
        view.rows[<int>TOKEN], view.units[<int>TOKEN] = self.token_rows[token], unit
        at = unit
        for place in range(TOKEN + 1, TOKEN + 3):
            at = at if at < first else self.firsts[self.tokens[at]] - 1
            view.rows[place] = 0 if at < first else self.token_rows[self.tokens[at]]
            view.units[place] = beyond if at < first else at
        at = unit
        for place in range(TOKEN + 3, PLACE_COUNT):
            at = at if at >= end else self.firsts[self.tokens[at] + 1]
            view.rows[place] = 1 if at >= end else self.token_rows[self.tokens[at]]
            view.units[place] = beyond if at >= end else at

    cdef void point(self, View* view) noexcept nogil:
        """Make the atoms of the places that were located ready for templates."""
        cdef const hash_t* words = &self.words[0, 0]
        cdef const hash_t* context = &self.context[0, 0]
        cdef Py_ssize_t place, word_width = self.words.shape[1], context_width = self.context.shape[1]
        for place in range(PLACE_COUNT):
            view.places[place] = words + view.rows[place] * word_width
            view.places[PLACE_COUNT + place] = context + view.units[place] * context_width


@cython.final
cdef class Reader:
    """Compiled templates. One that is a bag gives a feature for each n-gram or flag, and joins nothing."""

    def __init__(self, templates):
        cdef size_t i
        cdef int width = len(WORD_ATTRIBUTES)
        places = dict.fromkeys(PLACES, WORD_ATTRIBUTES + CONTEXT_ATTRIBUTES)
        bags = [text for text in templates if any([atom.partition(".")[2] in BAGS for atom in text.split("+")])]
        if len(bags) > MAX_BAGS or any(["+" in text for text in bags]):
            raise ValueError(f"at most {MAX_BAGS} templates can name one of {', '.join(BAGS)}, each on its own")
        self.templates = Templates([bags + [text for text in templates if text not in bags]], places)
        for i in range(self.templates.atoms.size()):
            if self.templates.atoms[i].attribute >= width:
                self.templates.atoms[i].place += PLACE_COUNT
                self.templates.atoms[i].attribute -= width
        for i, text in enumerate(bags):
            atom = self.templates.atoms[self.templates.templates[i].atoms[0]]
            gram = int(text[len(text) - 1]) if text.endswith(GRAMS) else 0
            self.bags.push_back(BagTemplate(hash_text(text), atom.place, atom.attribute, gram))
        self.templates.templates.erase(self.templates.templates.begin(), self.templates.templates.begin() + len(bags))

    cdef int read(self, View* view, hash_t* features) noexcept nogil:
        """Write a unit's features, and return their number."""
        cdef int count = apply_templates(self.templates, view.places, features), i
        cdef const uint8_t* letters
        cdef BagTemplate bag
        cdef hash_t value
        for bag in self.bags:
            if bag.gram:
                letters, value = <const uint8_t*>(view.places[bag.place] + LETTERS), c'^'
                for i in range(24):
                    value = value << 8 | letters[i]
                    if i + 2 >= bag.gram:
                        features[count] = join(bag.seed, mix(value << (64 - 8 * bag.gram)))
                        count += 1
                    if letters[i] == 0:
                        break
            else:
                value = view.places[bag.place][bag.attribute] & 0xFFFFFFFFULL
                while value:
                    features[count] = join(bag.seed, mix(value & ~(value - 1)))
                    count += 1
                    value &= value - 1
        return count

    def matrix(self, Sheet sheet):
        """The features of every unit: each column's hash, the rows' columns, and where each row starts."""
        cdef Index index = Index()
        cdef vector[int32_t] columns
        cdef vector[int64_t] starts = vector[int64_t](1)
        cdef hash_t[MAX_FEATURES] features
        cdef View view
        cdef int32_t sentence, unit, count, i
        with nogil:
            for sentence in range(sheet.sentences.shape[0] - 1):
                for unit in range(sheet.sentences[sentence], sheet.sentences[sentence + 1]):
                    sheet.locate(sentence, unit, &view)
                    sheet.point(&view)
                    count = self.read(&view, features)
                    for i in range(count):
                        expect(index, features[i])
                    for i in range(count):
                        columns.push_back(index.add(features[i]))
                    starts.push_back(columns.size())
        return index.keys(), int_array(columns), copy_out(starts.data(), starts.size() * sizeof(int64_t), "int64")
