"""Shortest dependency paths, with one breadth-first search for each source."""

cimport cython

from fastem._kernels.graph cimport Edge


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
        self.used = 0
        return 0

    cdef int search(self, int32_t source) except -1 nogil:
        cdef int32_t start = self.used, taken = 0, added = 1, vertex, edge, target
        cdef Step* steps
        cdef Step unreached = Step(UNREACHED, -1, -1, -1)
        cdef const int32_t* first_edge = self.graph.first_edge.data()
        cdef const Edge* edges = self.graph.edges.data()
        cdef int32_t* queue = self.queue.data()
        cdef int32_t first = self.first
        self.searches[source - self.first] = start
        self.used += self.size
        if <size_t>self.used > self.steps.size():
            self.steps.resize(2 * self.used)
        steps = &self.steps[start]
        for vertex in range(self.size):
            steps[vertex] = unreached
        steps[source - first].distance = 0
        queue[0] = source
        while taken < added:
            vertex = queue[taken]
            taken += 1
            for edge in range(first_edge[vertex], first_edge[vertex + 1]):
                target = edges[edge].target
                if steps[target - first].distance == UNREACHED:
                    steps[target - first] = Step(steps[vertex - first].distance + 1, vertex, edge, -1)
                    queue[added] = target
                    added += 1
        return 0
