"""The sentence that a detector is looking at: its graph, its nodes, and what has been worked out so far."""

cimport cython


@cython.final
cdef class Scene:
    """Moves forward through a batch's sentences. It holds scratch space, so each thread needs its own."""

    def __init__(self, Graph graph, nodes, types, likely):
        self.graph, self.paths, self.nodes, self.types, self.likely = graph, Paths(graph), nodes, types, likely

    cdef int visit(self, int32_t vertex) except -1 nogil:
        """Make the vertex's sentence current. Returns whether that was a move."""
        cdef int32_t sentence = self.paths.sentence, node
        if self.first <= vertex < self.end:
            return False
        if vertex < self.first:
            sentence, self.end_node = -1, 0
        while self.graph.sentences[sentence + 1] <= vertex:
            sentence += 1
        self.paths.enter(sentence)
        self.first, self.end = self.paths.first, self.paths.first + self.paths.size
        self.marks.assign(self.paths.size, 0)
        node = self.end_node
        while node < self.nodes.shape[0] and self.nodes[node, HEAD] < self.first:
            node += 1
        self.first_node = node
        while node < self.nodes.shape[0] and self.nodes[node, HEAD] < self.end:
            if self.likely[node] and not self.marks[self.nodes[node, HEAD] - self.first]:
                self.marks[self.nodes[node, HEAD] - self.first] = group_of(self, node)
            node += 1
        self.end_node = node
        self.node_records.assign(self.end_node - self.first_node, -1)
        self.atoms.values.clear()
        self.atoms.bags.clear()
        return True
