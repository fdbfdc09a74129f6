"""What templates can say about a word in its context, and about a sentence."""

from libc.stdint cimport uint8_t

cimport fastem._kernels.words as words
from fastem._kernels.atoms cimport Atoms, add, begin, new_record, put
from fastem._kernels.common cimport hash_t
from fastem._kernels.graph cimport MARKER, PUNCTUATION, Edge, Vertex
from fastem._kernels.hashing cimport bucket, join, mix
from fastem._kernels.scene cimport (
    FIRST, GIVEN, GROUP, HEAD, KIND, LAST, NAME, TYPE, category, kind_of, masked,
)

# Words within given entities read as their entity's type, except in `name`, `key`, `family` and spelling.
ATTRIBUTES = (
    "type", "group", "kind", "word", "stem", "name", "key", "tag", "class", "prefix2", "suffix3", "entity",
    "before", "after", "left1", "left2", "right1", "right2", "left_tag", "right_tag", "marker",
    "grams", "window", "wide", "ngrams", "tag_ngrams", "frame", "edges", "neighbours", "neighbour_types",
    "chains", "chain_stems", "ancestors", "qualifiers", "family",
)
SENTENCE_ATTRIBUTES = ("stems", "entities", "types")

cdef enum:
    TYPE_NAME, TYPE_GROUP, TYPE_KIND, WORD, STEM, OWN_STEM, KEY, TAG, CLASS, PREFIX2, SUFFIX3, ENTITY
    BEFORE, AFTER, LEFT1, LEFT2, RIGHT1, RIGHT2, LEFT_TAG, RIGHT_TAG, OWN_MARKER
    GRAMS, WINDOW, WIDE, NGRAMS, TAG_NGRAMS, FRAME, EDGES, NEIGHBOURS, NEIGHBOUR_TYPES
    CHAINS, CHAIN_STEMS, ANCESTORS, QUALIFIERS, FAMILY
    WIDTH

cdef enum:
    MOST_EDGES = 12  # of one vertex; the rest of a long list says nothing new
    MOST_STEMS = 64


cdef inline bint opens(Scene scene, int32_t record, int attribute) noexcept nogil:
    """Start to fill an attribute, if any template uses it."""
    begin(&scene.atoms, record + attribute)
    return scene.word_attributes >> attribute & 1


cdef inline int32_t edges_end(Scene scene, int32_t vertex) noexcept nogil:
    return min(scene.graph.first_edge[vertex + 1], scene.graph.first_edge[vertex] + MOST_EDGES)


cdef int32_t word_record(Scene scene, int32_t vertex) except -1 nogil:
    return describe(scene, vertex, vertex, vertex)


cdef int32_t node_record(Scene scene, int32_t node) except -1 nogil:
    cdef int32_t record = scene.node_records[node - scene.first_node]
    if record < 0:
        record = describe(scene, scene.nodes[node, HEAD], scene.nodes[node, FIRST], scene.nodes[node, LAST])
        put(&scene.atoms, record + TYPE_NAME, scene.types[scene.nodes[node, TYPE], NAME])
        put(&scene.atoms, record + TYPE_GROUP, scene.types[scene.nodes[node, TYPE], GROUP])
        put(&scene.atoms, record + TYPE_KIND, mix(scene.types[scene.nodes[node, TYPE], KIND]))
        scene.node_records[node - scene.first_node] = record
    return record


cdef int32_t sentence_record(Scene scene) except -1 nogil:
    cdef Atoms* atoms = &scene.atoms
    cdef int32_t record = new_record(atoms, 3), at, entities = 0
    begin(atoms, record)
    for at in range(scene.first, min(scene.end, scene.first + MOST_STEMS)):
        if not scene.graph.vertices[at].entity and scene.graph.vertices[at].function not in (MARKER, PUNCTUATION):
            add(atoms, masked(scene, at))
    begin(atoms, record + 2)
    for at in range(scene.first_node, min(scene.end_node, scene.first_node + MOST_STEMS)):
        entities += kind_of(scene, at) == GIVEN
        add(atoms, scene.types[scene.nodes[at, TYPE], GROUP])
    put(atoms, record + 1, bucket(entities))
    return record


cdef int32_t describe(Scene scene, int32_t head, int32_t first, int32_t last) except -1 nogil:
    cdef Atoms* atoms = &scene.atoms
    cdef const Vertex* vertices = scene.graph.vertices.data()
    cdef const Vertex* vertex = vertices + head
    cdef const uint8_t* letters = <const uint8_t*>(vertex.word + words.LETTERS)
    cdef int32_t record = new_record(atoms, WIDTH), i
    cdef hash_t gram = c'^'
    cdef bint joined_left = first > scene.first and vertices[first - 1].token == vertices[first].token
    cdef bint joined_right = last + 1 < scene.end and vertices[last + 1].token == vertices[last].token
    put(atoms, record + WORD, vertex.entity if vertex.entity else vertex.word[words.WORD])
    put(atoms, record + STEM, masked(scene, head))
    put(atoms, record + OWN_STEM, vertex.word[words.STEM])
    put(atoms, record + KEY, vertex.word[words.KEY])
    put(atoms, record + FAMILY, vertex.word[words.FAMILY])
    put(atoms, record + TAG, vertex.tag)
    put(atoms, record + CLASS, vertex.word[words.CLASS])
    put(atoms, record + PREFIX2, vertex.word[words.PREFIX + 1])
    put(atoms, record + SUFFIX3, vertex.word[words.SUFFIX + 2])
    put(atoms, record + ENTITY, vertex.entity)
    put(atoms, record + BEFORE, masked(scene, first - 1) if joined_left else 0)
    put(atoms, record + AFTER, masked(scene, last + 1) if joined_right else 0)
    put(atoms, record + LEFT1, masked(scene, first - 1))
    put(atoms, record + LEFT2, masked(scene, first - 2))
    put(atoms, record + RIGHT1, masked(scene, last + 1))
    put(atoms, record + RIGHT2, masked(scene, last + 2))
    put(atoms, record + LEFT_TAG, category(scene, first - 1))
    put(atoms, record + RIGHT_TAG, category(scene, last + 1))
    put(atoms, record + OWN_MARKER, vertex.marker)
    if opens(scene, record, GRAMS):
        for i in range(24):
            gram = gram << 8 | letters[i]
            if i >= 1:
                add(atoms, mix(gram & 0xFFFFFFULL))
            if i >= 2:
                add(atoms, mix(gram & 0xFFFFFFFFULL))
            if letters[i] == 0:
                break
    if opens(scene, record, WINDOW):
        for i in range(1, 4):
            add(atoms, join(masked(scene, first - i), 1))
            add(atoms, join(masked(scene, last + i), 2))
    if opens(scene, record, WIDE):
        for i in range(max(scene.first, first - 7), min(scene.end, last + 8)):
            if not first <= i <= last:
                add(atoms, join(masked(scene, i), i > last))
    if opens(scene, record, NGRAMS):
        add_ngrams(
            atoms, masked(scene, first - 2), masked(scene, first - 1), masked(scene, head),
            masked(scene, last + 1), masked(scene, last + 2),
        )
    if opens(scene, record, TAG_NGRAMS):
        add_ngrams(
            atoms, category(scene, first - 2), category(scene, first - 1), vertex.tag, category(scene, last + 1),
            category(scene, last + 2),
        )
    describe_edges(scene, record, head, first, last)
    describe_ancestors(scene, record, head)
    return record


cdef int add_ngrams(Atoms* atoms, hash_t a, hash_t b, hash_t word, hash_t c, hash_t d) except -1 nogil:
    """The bigrams and trigrams that hold the middle one of five."""
    add(atoms, join(join(b, word), 1))
    add(atoms, join(join(word, c), 2))
    add(atoms, join(join(join(a, b), word), 3))
    add(atoms, join(join(join(b, word), c), 4))
    return add(atoms, join(join(join(word, c), d), 5))


cdef int describe_edges(Scene scene, int32_t record, int32_t head, int32_t first, int32_t last) except -1 nogil:
    cdef Atoms* atoms = &scene.atoms
    cdef const Edge* edges = scene.graph.edges.data()
    cdef const Edge* near[MOST_EDGES]
    cdef const Edge* far
    cdef int32_t i, j, count = 0
    cdef int attribute
    cdef hash_t frame = 0, chain
    for i in range(scene.graph.first_edge[head], edges_end(scene, head)):
        if edges[i].function != PUNCTUATION and not first <= edges[i].target <= last:
            near[count] = edges + i
            frame |= <hash_t>1 << (edges[i].label >> 58)
            count += 1
    put(atoms, record + FRAME, mix(frame))
    if opens(scene, record, EDGES):
        for i in range(count):
            add(atoms, near[i].label)
    if opens(scene, record, NEIGHBOURS):
        for i in range(count):
            add(atoms, join(near[i].label, masked(scene, near[i].target)))
    if opens(scene, record, NEIGHBOUR_TYPES):
        for i in range(count):
            add(atoms, join(near[i].label, category(scene, near[i].target)))
    for attribute in range(CHAINS, CHAIN_STEMS + 1):
        if opens(scene, record, attribute):
            for i in range(count):
                for j in range(scene.graph.first_edge[near[i].target], edges_end(scene, near[i].target)):
                    far = edges + j
                    if far.target != head and far.function not in (MARKER, PUNCTUATION):
                        chain = join(near[i].label, far.label)
                        add(atoms, chain if attribute == CHAINS else join(chain, masked(scene, far.target)))
    return 0


cdef int describe_ancestors(Scene scene, int32_t record, int32_t head) except -1 nogil:
    """The words above a word in the tree, and the childless words that qualify it or them."""
    cdef Atoms* atoms = &scene.atoms
    cdef const Edge* edge
    cdef int32_t vertex = head, degree, i
    cdef int depth
    if opens(scene, record, ANCESTORS):
        for depth in range(4):
            vertex = scene.graph.vertices[vertex].head
            if vertex < 0:
                break
            add(atoms, masked(scene, vertex))
            add(atoms, join(masked(scene, vertex), depth))
    vertex = head
    if opens(scene, record, QUALIFIERS):
        for depth in range(4):
            for i in range(scene.graph.first_edge[vertex], edges_end(scene, vertex)):
                edge = &scene.graph.edges[i]
                degree = edges_end(scene, edge.target) - scene.graph.first_edge[edge.target]
                if edge.function != PUNCTUATION and degree == 1:
                    add(atoms, join(masked(scene, edge.target), depth))
            vertex = scene.graph.vertices[vertex].head
            if vertex < 0:
                break
    return 0
