"""Shortest dependency paths, with one breadth-first search for each source."""

cimport cython


@cython.final
cdef class Paths:
    """The paths within one sentence at a time."""

    def __init__(self, Graph graph):
        self.graph, self.sentence = graph, -1

    def path(self, int32_t sentence, int32_t source, int32_t target):
        """The vertices from source to target, or none if they are not connected."""
        self.enter(sentence)
        if last_step(self, source, target).distance == UNREACHED:
            return []
        vertices = [target]
        while target != source:
            target = last_step(self, source, target).previous
            vertices.append(target)
        return vertices[::-1]

    cdef int enter(self, int32_t sentence) except -1 nogil:
        self.sentence, self.first = sentence, self.graph.sentences[sentence]
        self.size = self.graph.sentences[sentence + 1] - self.first
        self.searches.assign(self.size, -1)
        self.queue.resize(self.size)
        self.steps.clear()
        return 0

    cdef int search(self, int32_t source) except -1 nogil:
        cdef int32_t start = <int32_t>self.steps.size(), taken = 0, added = 1, vertex, edge, target
        cdef Step* steps
        self.searches[source - self.first] = start
        self.steps.resize(start + self.size, Step(UNREACHED, -1, -1, -1))
        steps = &self.steps[start]
        steps[source - self.first].distance = 0
        self.queue[0] = source
        while taken < added:
            vertex = self.queue[taken]
            taken += 1
            for edge in range(self.graph.first_edge[vertex], self.graph.first_edge[vertex + 1]):
                target = self.graph.edges[edge].target
                if steps[target - self.first].distance == UNREACHED:
                    steps[target - self.first] = Step(steps[vertex - self.first].distance + 1, vertex, edge, -1)
                    self.queue[added] = target
                    added += 1
        return 0
