"""Fills the places that each detector's templates speak of, for one candidate after another."""

cimport cython
from libc.stdint cimport int32_t

from fastem._kernels.atoms cimport add, begin, new_record, put
from fastem._kernels.common cimport hash_t
from fastem._kernels.features cimport Features
from fastem._kernels.hashing cimport bucket, join, mix
from fastem._kernels.path_atoms cimport path_record
from fastem._kernels.paths cimport UNREACHED, last_step
from fastem._kernels.scene cimport HEAD, ROLE, SOURCE, TARGET, TRIGGER, Scene, group_of, kind_of
from fastem._kernels.word_atoms cimport node_record, sentence_record, word_record
from fastem._kernels.words cimport STEM

from fastem._kernels.path_atoms import ATTRIBUTES as PATH
from fastem._kernels.word_atoms import ATTRIBUTES as WORD, SENTENCE_ATTRIBUTES as SENTENCE

TRIGGER_PLACES = {
    "word": WORD,
    "sentence": SENTENCE,
    "nearest": PATH,  # to the nearest given entity
    "second": PATH,  # to the second nearest
    "entry": ("classes",),  # what the dictionaries say of the word
}
ARGUMENT_PLACES = {
    "trigger": WORD,
    "argument": WORD,
    "path": PATH,
    "rival": PATH,  # from the argument to the nearest other trigger
    "other": PATH,  # from the trigger to the nearest other node
    "pair": ("rank", "rival_rank"),  # how many nodes are nearer to the trigger, and triggers to the argument
}
# A structure is a trigger with some of its links. Events are described in the same way for hedges.
EVENT_PLACES = {
    "trigger": WORD,
    "event": ("roles", "signature", "parents"),
    "argument": WORD,
    "path": PATH,
    "link": ("role", "children", "sharers"),
    "omitted_path": PATH,
    "omitted": ("role", "group", "relation"),  # a link of the trigger that the structure leaves out
    "between": PATH,
    "pair": ("roles", "relation", "paths"),  # two of the arguments
    "cue_path": PATH,
    "cue": ("class", "stem"),
    "sentence": SENTENCE,
}

cdef enum:
    MOST_OMITTED = 8
    MOST_LINKS = 8  # in one bag
    MOST_CUES = 8


cdef prepare(Scene scene, Features features, dict places):
    """Tell the scene which attributes are worth working out."""
    scene.word_attributes = scene.path_attributes = 0
    scene.first = scene.end = scene.end_node = 0
    scene.paths.sentence = -1
    for place, attributes in enumerate(places.values()):
        if attributes is WORD:
            scene.word_attributes |= features.wanted(place)
        elif attributes is PATH:
            scene.path_attributes |= features.wanted(place)


cdef inline int32_t distance(Scene scene, int32_t source, int32_t target) except -1 nogil:
    """Path length, with ties broken by the distance in the text."""
    cdef int32_t apart = max(source - target, target - source)
    return min(last_step(scene.paths, source, target).distance, 1023) * 1024 + min(apart, 1023)


def describe_triggers(Scene scene, Features features, const int32_t[::1] words, const hash_t[::1] classes):
    """Candidates are vertices, in order, each with a hash for its entry in the dictionary."""
    cdef int32_t sentence = 0, word, node, record, far, i
    cdef int32_t[2] nearest, distances
    prepare(scene, features, TRIGGER_PLACES)
    with nogil:
        for i in range(<int32_t>words.shape[0]):
            word = words[i]
            if scene.visit(word):
                sentence = sentence_record(scene)
            features.places[0].push_back(word_record(scene, word))
            features.places[1].push_back(sentence)
            distances[0] = distances[1] = UNREACHED
            for node in range(scene.first_node, scene.end_node):
                far = distance(scene, word, scene.nodes[node, HEAD])
                if far < distances[0]:
                    nearest[1], distances[1] = nearest[0], distances[0]
                    nearest[0], distances[0] = scene.nodes[node, HEAD], far
                elif far < distances[1]:
                    nearest[1], distances[1] = scene.nodes[node, HEAD], far
            for node in range(2):
                if distances[node] < UNREACHED:
                    features.places[2 + node].push_back(path_record(scene, word, nearest[node]))
            record = new_record(&scene.atoms, 1)
            put(&scene.atoms, record, classes[i])
            features.places[4].push_back(record)
            features.emit(&scene.atoms)


def describe_arguments(Scene scene, Features features, const int32_t[:, ::1] pairs):
    """Candidates are rows of a trigger and another node, in order."""
    cdef int32_t source, target, node, head, far, own, record, i
    cdef int32_t rival = 0, rival_distance, rivals, other = 0, other_distance, others
    prepare(scene, features, ARGUMENT_PLACES)
    with nogil:
        for i in range(<int32_t>pairs.shape[0]):
            source, target = scene.nodes[pairs[i, 0], HEAD], scene.nodes[pairs[i, 1], HEAD]
            scene.visit(source)
            features.places[0].push_back(node_record(scene, pairs[i, 0]))
            features.places[1].push_back(node_record(scene, pairs[i, 1]))
            features.places[2].push_back(path_record(scene, source, target))
            own = distance(scene, source, target) >> 10
            rival_distance = other_distance = UNREACHED
            rivals = others = 0
            for node in range(scene.first_node, scene.end_node):
                head = scene.nodes[node, HEAD]
                if head == source or head == target or not scene.likely[node]:
                    continue
                far = distance(scene, source, head)
                others += far >> 10 < own
                if far < other_distance:
                    other, other_distance = head, far
                if kind_of(scene, node) == TRIGGER:
                    far = distance(scene, head, target)
                    rivals += far >> 10 < own
                    if far < rival_distance:
                        rival, rival_distance = head, far
            if rival_distance < UNREACHED:
                features.places[3].push_back(path_record(scene, target, rival))
            if other_distance < UNREACHED:
                features.places[4].push_back(path_record(scene, source, other))
            record = new_record(&scene.atoms, 2)
            put(&scene.atoms, record, bucket(others))
            put(&scene.atoms, record + 1, bucket(rivals))
            features.places[5].push_back(record)
            features.emit(&scene.atoms)


@cython.final
cdef class Links:
    """The links that the argument detector found: rows of a trigger, a node and a role, by trigger.

    `first` holds each node's first link, then the number of links, and `roles` each role's hash.
    """

    cdef const int32_t[:, ::1] rows
    cdef const int32_t[::1] first
    cdef const hash_t[::1] roles
    cdef Scene scene
    cdef Features features

    def __init__(self, rows, first, roles):
        self.rows, self.first, self.roles = rows, first, roles

    cdef inline hash_t role(self, int32_t link) noexcept nogil:
        return self.roles[self.rows[link, ROLE]]

    cdef inline int32_t head(self, int32_t link, int end) noexcept nogil:
        return self.scene.nodes[self.rows[link, end], HEAD]

    cdef inline int32_t link_path(self, int32_t link) except -1 nogil:
        return path_record(self.scene, self.head(link, SOURCE), self.head(link, TARGET))

    cdef hash_t relation(self, int32_t one, int32_t other) noexcept nogil:
        """How the targets of two links are linked to each other."""
        cdef int32_t a = self.rows[one, TARGET], b = self.rows[other, TARGET], link
        cdef hash_t relation = mix(a == b)
        for link in range(self.first[a], self.first[a + 1]):
            if self.rows[link, TARGET] == b:
                relation += join(self.role(link), 1)
        for link in range(self.first[b], self.first[b + 1]):
            if self.rows[link, TARGET] == a:
                relation += join(self.role(link), 2)
        return relation

    cdef int add_incoming(self, int32_t bag, int32_t node, int32_t apart_from) except -1 nogil:
        """Fill a bag with the role and the trigger's group of the links to a node."""
        cdef int32_t link
        begin(&self.scene.atoms, bag)
        for link in range(self.first[self.scene.first_node], self.first[self.scene.end_node]):
            if self.rows[link, TARGET] == node and self.rows[link, SOURCE] != apart_from:
                if self.scene.atoms.bags[bag].count < MOST_LINKS and self.scene.likely[self.rows[link, SOURCE]]:
                    add(&self.scene.atoms, join(self.role(link), group_of(self.scene, self.rows[link, SOURCE])))
        if self.scene.atoms.bags[bag].count == 0:
            add(&self.scene.atoms, 0)
        return 0

    cdef int32_t link_record(self, int32_t link) except -1 nogil:
        cdef int32_t record = new_record(&self.scene.atoms, 3), target = self.rows[link, TARGET], child
        cdef hash_t children = 0
        put(&self.scene.atoms, record, self.role(link))
        for child in range(self.first[target], self.first[target + 1]):
            children |= <hash_t>1 << (self.role(child) >> 58)
        put(&self.scene.atoms, record + 1, mix(children))
        self.add_incoming(record + 2, target, self.rows[link, SOURCE])
        return record

    cdef int chosen(self, int32_t trigger, const int32_t* links, int count) except -1 nogil:
        cdef hash_t roles = 0, signature = 0
        cdef int32_t record, one, other
        cdef int i, j
        for i in range(count):
            one = links[i]
            roles += self.role(one)
            signature += mix(join(self.role(one), group_of(self.scene, self.rows[one, TARGET])))
            self.features.places[2].push_back(node_record(self.scene, self.rows[one, TARGET]))
            self.features.places[3].push_back(self.link_path(one))
            self.features.places[4].push_back(self.link_record(one))
            for j in range(i):
                one, other = links[j], links[i]
                if self.rows[one, ROLE] > self.rows[other, ROLE]:
                    one, other = other, one
                record = path_record(self.scene, self.head(one, TARGET), self.head(other, TARGET))
                self.features.places[7].push_back(record)
                record = new_record(&self.scene.atoms, 3)
                put(&self.scene.atoms, record, join(self.role(one), self.role(other)))
                put(&self.scene.atoms, record + 1, self.relation(one, other))
                put(&self.scene.atoms, record + 2, join(self.first_label(one), self.first_label(other)))
                self.features.places[8].push_back(record)
        record = new_record(&self.scene.atoms, 3)
        put(&self.scene.atoms, record, roles)
        put(&self.scene.atoms, record + 1, signature)
        self.add_incoming(record + 2, trigger, -1)
        self.features.places[1].push_back(record)
        return 0

    cdef hash_t first_label(self, int32_t link) except? 1 nogil:
        """The label of the first edge on a link's path."""
        cdef int32_t source = self.head(link, SOURCE), vertex = self.head(link, TARGET)
        while 1 < last_step(self.scene.paths, source, vertex).distance < UNREACHED:
            vertex = last_step(self.scene.paths, source, vertex).previous
        if last_step(self.scene.paths, source, vertex).distance != 1:
            return 0
        return self.scene.graph.edges[last_step(self.scene.paths, source, vertex).edge].label

    cdef int omitted(self, int32_t trigger, const int32_t* links, int count) except -1 nogil:
        cdef int32_t link, record
        cdef int i, taken = 0
        for link in range(self.first[trigger], self.first[trigger + 1]):
            if taken < count and links[taken] == link:
                taken += 1
            elif self.features.places[6].size() < MOST_OMITTED and self.scene.likely[self.rows[link, TARGET]]:
                self.features.places[5].push_back(self.link_path(link))
                record = new_record(&self.scene.atoms, 3)
                put(&self.scene.atoms, record, self.role(link))
                put(&self.scene.atoms, record + 1, group_of(self.scene, self.rows[link, TARGET]))
                begin(&self.scene.atoms, record + 2)
                for i in range(count):
                    add(&self.scene.atoms, self.contrast(links[i], link))
                self.features.places[6].push_back(record)
        return 0

    cdef hash_t contrast(self, int32_t chosen, int32_t omitted) except? 1 nogil:
        """How an omitted link stands to a chosen one."""
        cdef int32_t source = self.head(chosen, TARGET), target = self.head(omitted, TARGET)
        cdef int32_t length = last_step(self.scene.paths, source, target).distance
        cdef hash_t path = bucket(length)
        if length == 1:
            path = self.scene.graph.edges[last_step(self.scene.paths, source, target).edge].bare
        path = join(path, self.first_label(chosen) == self.first_label(omitted))
        return join(join(self.role(chosen), self.relation(chosen, omitted)), path)


def describe_events(
    Scene scene, Features features, Links links, const int32_t[:, ::1] structures, const hash_t[::1] cues=None,
):
    """Candidates are rows of a trigger and its links, in order. `cues` has a class, or 0, for each vertex."""
    cdef int32_t sentence = 0, trigger, head, vertex, record, i
    cdef int count
    cdef bint wants_omitted = features.wanted(5) or features.wanted(6)
    prepare(scene, features, EVENT_PLACES)
    links.scene, links.features = scene, features
    with nogil:
        for i in range(<int32_t>structures.shape[0]):
            trigger, count = structures[i, 0], 0
            head = scene.nodes[trigger, HEAD]
            if scene.visit(head):
                sentence = sentence_record(scene)
            while count + 1 < structures.shape[1] and structures[i, count + 1] >= 0:
                count += 1
            features.places[0].push_back(node_record(scene, trigger))
            features.places[11].push_back(sentence)
            links.chosen(trigger, &structures[i, 0] + 1, count)
            if wants_omitted:
                links.omitted(trigger, &structures[i, 0] + 1, count)
            for vertex in range(scene.first, scene.first if cues is None else scene.end):
                if cues[vertex] and features.places[10].size() < MOST_CUES:
                    features.places[9].push_back(path_record(scene, head, vertex))
                    record = new_record(&scene.atoms, 2)
                    put(&scene.atoms, record, cues[vertex])
                    put(&scene.atoms, record + 1, scene.graph.vertices[vertex].word[STEM])
                    features.places[10].push_back(record)
            features.emit(&scene.atoms)
