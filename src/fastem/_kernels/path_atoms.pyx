"""What templates can say about two words: the shortest path between them, and the words in between."""

from fastem._kernels.atoms cimport Atoms, add, begin, new_record, put
from fastem._kernels.common cimport hash_t
from fastem._kernels.graph cimport CONJUNCT, Edge
from fastem._kernels.hashing cimport bucket, join, mix
from fastem._kernels.paths cimport UNREACHED, last_step
from fastem._kernels.scene cimport category, masked

ATTRIBUTES = (
    "length", "labels", "bare", "condensed", "directions", "first", "last", "lexical", "typed", "end",
    "edges", "bigrams", "trigrams", "stem_walks", "tag_walks", "edge_walks", "stems", "types",
    "side", "distance", "entities", "pattern", "tag_pattern", "between", "between_types",
)

cdef enum:
    LENGTH, LABELS, BARE, CONDENSED, DIRECTIONS, FIRST, LAST, LEXICAL, TYPED, END
    EDGES, BIGRAMS, TRIGRAMS, STEM_WALKS, TAG_WALKS, EDGE_WALKS, STEMS, TYPES
    SIDE, DISTANCE, ENTITIES, PATTERN, TAG_PATTERN, BETWEEN, BETWEEN_TYPES
    WIDTH

cdef enum:
    LONGEST_PATH = 16  # edges; a longer path is described as no path
    LONGEST_PATTERN = 6  # words
    MOST_BETWEEN = 8  # words from either end


cdef inline bint opens(Scene scene, int32_t record, int attribute) noexcept nogil:
    """Start to fill an attribute, if any template uses it."""
    begin(&scene.atoms, record + attribute)
    return scene.path_attributes >> attribute & 1


cdef int32_t path_record(Scene scene, int32_t source, int32_t target) except -1 nogil:
    cdef int32_t record = last_step(scene.paths, source, target).record
    if record < 0:
        record = new_record(&scene.atoms, WIDTH)
        last_step(scene.paths, source, target).record = record
        describe_path(scene, record, source, target)
        describe_surface(scene, record, source, target)
    return record


cdef int describe_path(Scene scene, int32_t record, int32_t source, int32_t target) except -1 nogil:
    cdef Atoms* atoms = &scene.atoms
    cdef int32_t length = last_step(scene.paths, source, target).distance, vertex = target, i
    cdef const Edge* edges[LONGEST_PATH]
    cdef hash_t[LONGEST_PATH + 1] stems, categories
    cdef hash_t labels = 1, bare = 1, condensed = 1, directions = 1, lexical = 1, typed = 1
    put(atoms, record + END, category(scene, target))
    put(atoms, record + LENGTH, bucket(length if length <= LONGEST_PATH else UNREACHED))
    if length > LONGEST_PATH:
        return 0
    for i in range(length, -1, -1):
        stems[i], categories[i] = masked(scene, vertex), category(scene, vertex)
        if i:
            edges[i - 1] = &scene.graph.edges[last_step(scene.paths, source, vertex).edge]
            vertex = last_step(scene.paths, source, vertex).previous
    for i in range(length):
        labels, bare = join(labels, edges[i].label), join(bare, edges[i].bare)
        directions = join(directions, 1 + edges[i].up)
        lexical = join(join(lexical, stems[i] if i else 0), edges[i].label)
        typed = join(join(typed, categories[i] if i else 0), edges[i].label)
        if edges[i].function < CONJUNCT:
            condensed = join(condensed, edges[i].label)
    put(atoms, record + LABELS, labels)
    put(atoms, record + BARE, bare)
    put(atoms, record + CONDENSED, condensed)
    put(atoms, record + DIRECTIONS, directions)
    put(atoms, record + LEXICAL, lexical)
    put(atoms, record + TYPED, typed)
    put(atoms, record + FIRST, edges[0].label if length else 0)
    put(atoms, record + LAST, edges[length - 1].label if length else 0)
    if opens(scene, record, EDGES):
        for i in range(length):
            add(atoms, edges[i].label)
    if opens(scene, record, BIGRAMS):
        for i in range(length - 1):
            add(atoms, join(edges[i].label, edges[i + 1].label))
    if opens(scene, record, TRIGRAMS):
        for i in range(length - 2):
            add(atoms, join(join(edges[i].label, edges[i + 1].label), edges[i + 2].label))
    if opens(scene, record, STEM_WALKS):
        for i in range(length):
            add(atoms, join(join(stems[i], edges[i].label), stems[i + 1]))
    if opens(scene, record, TAG_WALKS):
        for i in range(length):
            add(atoms, join(join(categories[i], edges[i].label), categories[i + 1]))
    if opens(scene, record, EDGE_WALKS):
        for i in range(1, length):
            add(atoms, join(join(edges[i - 1].label, stems[i]), edges[i].label))
    if opens(scene, record, STEMS):
        for i in range(1, length):
            add(atoms, stems[i])
    if opens(scene, record, TYPES):
        for i in range(1, length):
            add(atoms, categories[i])
    return 0


cdef int describe_surface(Scene scene, int32_t record, int32_t source, int32_t target) except -1 nogil:
    cdef Atoms* atoms = &scene.atoms
    cdef int32_t low = min(source, target) + 1, high = max(source, target), at, entities = 0, words = 0
    cdef hash_t side = mix((source < target) - (source > target)), pattern = side, tag_pattern = side
    cdef hash_t previous = masked(scene, low - 1)
    put(atoms, record + SIDE, side)
    put(atoms, record + DISTANCE, bucket(target - source))
    if scene.path_attributes >> ENTITIES == 0:
        return 0
    for at in range(low, high):
        if masked(scene, at) != previous:  # an entity of several words counts once
            previous = masked(scene, at)
            entities += scene.graph.vertices[at].entity != 0
            words += 1
            if words <= LONGEST_PATTERN:
                pattern, tag_pattern = join(pattern, previous), join(tag_pattern, category(scene, at))
    put(atoms, record + ENTITIES, join(side, bucket(entities)))
    if words <= LONGEST_PATTERN:
        put(atoms, record + PATTERN, pattern)
        put(atoms, record + TAG_PATTERN, tag_pattern)
    if opens(scene, record, BETWEEN):
        for at in range(low, high):
            if at < low + MOST_BETWEEN or at >= high - MOST_BETWEEN:
                add(atoms, masked(scene, at))
    if opens(scene, record, BETWEEN_TYPES):
        for at in range(low, high):
            if scene.marks[at - scene.first] and atoms.bags[atoms.filling].count < MOST_BETWEEN:
                add(atoms, join(side, scene.marks[at - scene.first]))
    return 0
