"""From structures, whose arguments are triggers, to events, whose arguments are events."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from itertools import islice, product

from fastem._kernels.scene cimport FIRST, HEAD, LAST, ROLE, TARGET, TYPE

from fastem.document import Argument, Event, Trigger

MAX_EVENTS = 256  # of one trigger
MAX_DEPTH = 16  # of events within one another


@cython.final
cdef class Builder:
    """Adds events to documents, each after those that it refers to.

    `source` is an `Assembler`. `chosen` are rows of its structures, sorted by trigger.
    """

    cdef object source
    cdef const int32_t[:, ::1] nodes, links, structures
    cdef const int32_t[::1] chosen, given, nested, owners, starts, ends, origins, ranks
    cdef const double[::1] scores
    cdef vector[int32_t] first  # by node: its first place in `chosen`
    cdef list documents, entities, names, roles, modifiers, flags
    cdef dict targets
    cdef readonly list made  # each event with its row

    def __init__(self, source, structures, const int32_t[::1] chosen, scores, flags):
        cdef Py_ssize_t i
        pieces, schema = source.pieces, source.schema
        self.source, self.structures, self.chosen, self.scores = source, structures, chosen, scores
        self.nodes, self.links, self.given, self.nested = source.nodes, source.links, source.given, source.nested
        self.owners, self.starts, self.ends = source.owners, pieces.starts, pieces.ends
        self.origins, self.documents, self.entities = pieces.batch.documents, list(source.documents), pieces.entities
        self.names, self.roles, self.modifiers = schema.names, schema.roles, schema.modifiers
        self.ranks, self.flags, self.targets, self.made = schema.role_ranks, flags, {}, []
        self.first.assign(self.nodes.shape[0] + 1, 0)
        for i in range(chosen.shape[0]):
            self.first[self.structures[chosen[i], 0] + 1] += 1
        for i in range(self.nodes.shape[0]):
            self.first[i + 1] += self.first[i]

    def build(self):
        cdef int32_t node
        for node in range(self.nodes.shape[0]):
            if self.first[node] < self.first[node + 1]:
                self.resolve(node, 0)

    cdef resolve(self, int32_t node, int depth):
        """What an argument that points to this node can stand for."""
        if self.given[node] >= 0:
            return (self.entities[self.given[node]],)
        found = self.targets.get(node)
        if found is not None:
            return found
        if depth == MAX_DEPTH:
            self.source.warn(node, f"events nested over {MAX_DEPTH} deep were left out")
            return ()
        start = self.starts[self.nodes[node, FIRST]] - self.origins[self.owners[node]]
        end = self.ends[self.nodes[node, LAST]] - self.origins[self.owners[node]]
        found = self.events(node, start, end, depth) if self.nested[node] else (self.source.span(node, start, end),)
        self.targets[node] = found
        return found

    cdef list events(self, int32_t node, start, end, int depth):
        cdef vector[pair[int32_t, int32_t]] arguments  # the rank of a role, and its link
        cdef list events = [], roles, choices, own
        cdef int32_t at, row, link, target
        cdef Py_ssize_t i
        cdef bint whole
        document = self.documents[self.owners[node]]
        trigger, name = Trigger(start, end, document.text[start:end]), self.names[self.nodes[node, TYPE]]
        own = document.events
        for at in range(self.first[node], self.first[node + 1]):
            row, whole = self.chosen[at], True
            arguments.clear()
            for i in range(1, self.structures.shape[1]):
                link = self.structures[row, i]
                if link >= 0:
                    arguments.push_back(pair[int32_t, int32_t](self.ranks[self.links[link, ROLE]], link))
            sort(arguments.begin(), arguments.end())
            for i in range(<Py_ssize_t>arguments.size()):
                target = self.links[arguments[i].second, TARGET]
                whole = whole and (not self.nested[target] or len(self.resolve(target, depth + 1)) > 0)
            if not whole:
                continue
            roles = self.name_roles(arguments)
            choices = [self.resolve(self.links[argument.second, TARGET], depth) for argument in arguments]
            modifiers = [modifier for modifier, flag in zip(self.modifiers, self.flags[row]) if flag]
            for targets in islice(product(*choices), MAX_EVENTS + 1):
                if len(events) == MAX_EVENTS:
                    self.source.warn(node, f"only {MAX_EVENTS} events of one trigger were kept")
                    return events
                score = self.scores[row]
                for i in range(<Py_ssize_t>arguments.size()):
                    if self.nested[self.links[arguments[i].second, TARGET]]:
                        score = min(score, <double>targets[i].score)
                filled = [Argument(role, filler) for role, filler in zip(roles, targets)]
                event = Event(f"E{len(own) + 1}", name, trigger, filled, modifiers[:], score)
                events.append(event)
                own.append(event)
                self.made.append((event, row))
        return events

    cdef list name_roles(self, vector[pair[int32_t, int32_t]]& arguments):
        cdef size_t i
        cdef list roles = [self.roles[self.links[argument.second, ROLE]] for argument in arguments]
        for i in range(1, arguments.size()):
            if arguments[i].first == arguments[i - 1].first:
                heads = [self.nodes[self.links[argument.second, TARGET], HEAD] for argument in arguments]
                return self.source.number(roles, heads)
        return roles
