"""Applies templates to places that hold records, whose attributes are bags of hashes.

A template gives a feature for each combination of its atoms' values. Where places hold several records,
the first of each go together, then the second of each, and so on; a place with one record joins them all.
Each group of templates is scaled to the same length, and the groups together to a length near 1.
"""

cimport cython
from libc.math cimport sqrtf

from fastem._kernels.atoms cimport Bag
from fastem._kernels.hashing cimport join, mix, rotate
from fastem._kernels.templates cimport Atom

# What an atom holds. They are bits, and those of a template's atoms are joined.
cdef enum:
    ONE_VALUE, SEVERAL, NO_VALUE


@cython.final
cdef class Features:
    """Sends candidates' features to a sink.

    `domains` holds a hash for each candidate, with which every feature is repeated, as in EasyAdapt.
    `advice` holds a row of further features for each candidate, as in stacking.
    """

    def __init__(self, Templates templates, Sink sink, domains=None, advice=None):
        self.templates, self.sink, self.domains, self.advice = templates, sink, domains, advice

    cdef hash_t wanted(self, int place) noexcept nogil:
        """The attributes of a place that some template uses, a bit each."""
        cdef hash_t attributes = 0
        cdef Atom atom
        for atom in self.templates.atoms:
            if atom.place == place:
                attributes |= <hash_t>1 << atom.attribute
        return attributes

    cdef hash_t* room(self, size_t more) except NULL nogil:
        """Where the next features go."""
        if self.count + more >= self.features.size():
            self.features.resize(2 * (self.count + more) + 256)
        return self.features.data() + self.count

    cdef int expand(self, const Template* template, Atoms* atoms) except -1 nogil:
        cdef const Atom* atom
        cdef const Bag* bag
        cdef const hash_t* values
        cdef hash_t* out
        cdef hash_t shared, value
        cdef size_t records = 1, record, size, total
        cdef int i, j, k, made, turn
        cdef const Bag* bags[4]
        for i in range(template.arity):
            size = self.places[self.templates.atoms[template.atoms[i]].place].size()
            if size != 1:
                records = size if records == 1 else min(records, size)
                if size == 0:
                    return 0
        for record in range(records):
            shared, total = template.seed, 1
            for i in range(template.arity):
                atom = &self.templates.atoms[template.atoms[i]]
                size = self.places[atom.place].size()
                bag = bags[i] = &atoms.bags[self.places[atom.place][record if size > 1 else 0] + atom.attribute]
                total *= bag.count
                if bag.count == 1:
                    shared += rotate(atoms.values[bag.start], 1 + 15 * i)
            if total == 0:
                continue
            out = self.room(total)
            out[0], made = shared, 1
            for i in range(template.arity if total > 1 else 0):
                if bags[i].count > 1:
                    values, turn = &atoms.values[bags[i].start], 1 + 15 * i
                    for j in range(bags[i].count - 1, -1, -1):
                        value = rotate(values[j], turn)
                        for k in range(made):
                            out[j * made + k] = out[k] + value
                    made *= bags[i].count
            for k in range(made):
                out[k] *= 0x9E3779B97F4A7C15ULL
            self.count += made
        return 0

    cdef void resolve(self, const Atoms* atoms) noexcept nogil:
        """Note each atom's value if it has just one, and else whether it has none or several."""
        cdef const Atom* atom = self.templates.atoms.const_data()
        cdef const Bag* bag
        cdef size_t i, size
        for i in range(self.templates.atoms.size()):
            size = self.places[atom[i].place].size()
            self.kinds[i] = SEVERAL if size else NO_VALUE
            if size == 1:
                bag = &atoms.bags[self.places[atom[i].place][0] + atom[i].attribute]
                self.kinds[i] = SEVERAL if bag.count > 1 else ONE_VALUE if bag.count else NO_VALUE
                if bag.count == 1:
                    self.values[i] = atoms.values[bag.start]

    cdef int close_run(self) except -1 nogil:
        cdef int32_t size = self.count - (0 if self.runs.empty() else self.runs.back().end)
        if size:
            self.runs.push_back(Run(self.count, 1 / sqrtf(<float>(size * self.templates.group_ends.size()))))
        return 0

    cdef int emit(self, Atoms* atoms) except -1 nogil:
        """Send the candidate that the places hold, and empty them."""
        cdef int32_t end, i, template = 0
        cdef size_t run
        cdef hash_t* out
        cdef const Template* own
        cdef hash_t value
        cdef int kind
        self.count = 0
        self.runs.clear()
        self.resolve(atoms)
        for end in self.templates.group_ends:
            while template < end:
                own = &self.templates.templates[template]
                kind = self.kinds[own.atoms[0]] | self.kinds[own.atoms[1]]
                kind |= self.kinds[own.atoms[2]] | self.kinds[own.atoms[3]]
                if kind == ONE_VALUE:
                    value = own.seed
                    for i in range(own.arity):
                        value += rotate(self.values[own.atoms[i]], 1 + 15 * i)
                    if self.count >= <int32_t>self.features.size():
                        self.room(1)
                    self.features[self.count] = value * 0x9E3779B97F4A7C15ULL
                    self.count += 1
                elif kind == SEVERAL:
                    self.expand(own, atoms)
                template += 1
            self.close_run()
        if self.advice is not None:
            out = self.room(self.advice.shape[1])
            for i in range(self.advice.shape[1]):
                out[i] = self.advice[self.candidate, i]
            self.count += self.advice.shape[1]
            self.close_run()
        self.room(1)[0] = mix(0)  # the bias
        self.count += 1
        self.close_run()
        if self.domains is not None:
            out = self.room(self.count)
            for i in range(self.count):
                out[i] = join(self.features[i], self.domains[self.candidate])
            for run in range(self.runs.size()):
                self.runs.push_back(Run(self.runs[run].end + self.count, self.runs[run].value))
        self.sink.take(self.features.data(), self.runs.data(), <int>self.runs.size())
        self.candidate += 1
        for i in range(MAX_PLACES):
            self.places[i].clear()
        return 0
