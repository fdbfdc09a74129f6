"""An arc-standard dependency parser with a narrow beam, trained by the max-violation perceptron."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_t
from fastem._kernels.hashing cimport bucket, join, mix
from fastem._kernels.perceptron cimport Linear, Perceptron
from fastem._kernels.templates cimport MAX_TEMPLATES, Templates, apply_templates
from fastem._kernels.window cimport COARSE, TAG, Window, token_row
from fastem._kernels.words cimport CLASS, PREFIX, SUFFIX, WORD

from fastem._kernels.window import ATTRIBUTES

# s0 is the top of the stack and b0 the next token. l and r are outermost children, l2 and r2 the next in.
PLACES = {
    **dict.fromkeys(
        (
            "s0", "s1", "s2", "b0", "b1", "b2", "s0l", "s0l2", "s0r", "s0r2", "s1l", "s1l2", "s1r", "s1r2",
            "s2l", "s0first", "s0last", "s1last", "s1next", "s0previous",
        ),
        ATTRIBUTES,
    ),
    "state": (
        "distance", "s0lefts", "s0rights", "s1lefts", "s1rights", "s0lefttags", "s0righttags", "s1lefttags",
        "s1righttags", "likeness", "ahead",
    ),
}
ACTIONS = 3

# States in a beam differ in little, so the sum of a group of templates is kept for as long as its places stay.
_BUFFER = {"s0", "b0", "b1", "b2", "s0last", "s0previous", "state.ahead"}
_BELOW = {
    "s1", "s2", "s1l", "s1l2", "s1r", "s1r2", "s2l", "s1last", "s1next", "state.s1lefts", "state.s1rights",
    "state.s1lefttags", "state.s1righttags",
}
_GROUPS = (_BUFFER, _BELOW, _BUFFER | {"s1", "s2", "s1next", "state.distance"})

cdef enum:
    BUFFER, BELOW, TOPS, REST
    GROUPS

cdef enum:
    MEMO_BITS = 8

cdef enum:
    SHIFT, LEFT, RIGHT

cdef enum:
    NOTHING = -1  # the token before the sentence, a sentinel
    MAX_BEAM = 64


cdef struct Side:
    int32_t outer, inner  # the two outermost children
    int32_t count
    hash_t tags  # the set of the children's tags, a bit each


cdef struct State:
    int32_t top  # the token on top of the stack
    int32_t first  # the first token under it
    int32_t next  # the first token of the buffer
    Side left, right
    int32_t below  # the state whose top lies under this one's
    int32_t previous, action, score
    hash_t item  # stands for its top, with that token's span and children
    bint gold  # whether every action so far is the oracle's


cdef struct Move:
    int32_t score, state, action


cdef struct Memo:
    hash_t key
    int32_t[3] scores
    int32_t job  # the one that is working the scores out, or -1


cdef struct Job:
    hash_t key
    int32_t first, count  # of its features
    int32_t[3] scores


def _group_of(str template):
    places = {atom if atom.startswith("state.") else atom.partition(".")[0] for atom in template.split("+")}
    return next((number for number, group in enumerate(_GROUPS) if places <= group), REST)


cdef inline hash_t pair(int32_t high, int32_t low) noexcept nogil:
    return <hash_t>(high + 1) << 32 | <hash_t>(low + 1)


cdef inline hash_t side_key(hash_t key, const Side* side) noexcept nogil:
    return join(join(join(key, pair(side.outer, side.inner)), side.count), side.tags)


cdef inline void attach(Side* side, int32_t child, hash_t tag) noexcept nogil:
    side.inner, side.outer = side.outer, child
    side.count += 1
    side.tags |= <hash_t>1 << (tag >> 58)


@cython.final
cdef class Search:
    """The search through one sentence after another."""

    cdef Templates templates, on_buffer, on_below, on_tops, on_rest
    cdef Linear model
    cdef Memo[1 << MEMO_BITS] memos
    cdef Job[GROUPS * MAX_BEAM] jobs
    cdef vector[hash_t] waiting  # the jobs' features
    cdef int32_t[MAX_BEAM][3] scores  # of each state in the beam
    cdef hash_t era  # changes with each sentence, and with it every key
    cdef const hash_t* places[21]
    cdef hash_t[11] facts
    cdef Window window
    cdef int width, margin
    cdef Py_ssize_t look_ups
    cdef vector[State] states  # every state made, the empty one first
    cdef int32_t beam  # states from here on are in the beam, best first
    cdef vector[hash_t] ahead  # by token: the next verb, conjunction or stop from there on
    cdef hash_t[3] landmarks  # their coarse tags
    cdef hash_t[MAX_TEMPLATES] features
    cdef vector[int] kept  # in training: the templates that dropout leaves for this sentence

    cdef int start(self, int32_t sentence, const int32_t* tags) except -1 nogil:
        cdef State empty
        cdef int32_t token
        cdef hash_t* row
        self.window.load(sentence, tags)
        empty.left.outer = empty.left.inner = empty.top = empty.first = NOTHING
        empty.left.count = empty.next = empty.below = empty.previous = empty.action = empty.score = 0
        empty.left.tags, empty.item, empty.gold = 0, 0, True
        self.era = mix(self.era)
        empty.right = empty.left
        self.states.assign(1, empty)
        self.beam = 0
        self.ahead.assign(self.window.size + 1, 0)
        for token in range(self.window.size - 1, -1, -1):
            row = token_row(self.window, token)
            self.ahead[token] = self.ahead[token + 1]
            if row[COARSE] in (self.landmarks[0], self.landmarks[1], self.landmarks[2]):
                self.ahead[token] = row[TAG]
        return 0

    cdef void locate(self, int32_t state) noexcept nogil:
        """Fill the places."""
        cdef const State* s0 = &self.states[state]
        cdef const State* s1 = &self.states[s0.below]
        cdef const State* s2 = &self.states[s1.below]
        cdef const hash_t** places = self.places
        cdef hash_t* facts = self.facts
        cdef int place
        cdef int32_t[20] tokens = [
            s0.top, s1.top, s2.top, s0.next, s0.next + 1, s0.next + 2,
            s0.left.outer, s0.left.inner, s0.right.outer, s0.right.inner,
            s1.left.outer, s1.left.inner, s1.right.outer, s1.right.inner,
            s2.left.outer, s0.first, s0.next - 1, s0.first - 1, s1.top + 1, s0.top - 1,
        ]
        for place in range(20):
            places[place] = token_row(self.window, tokens[place])
        places[20] = facts
        facts[0] = bucket(s0.top - s1.top)
        facts[1], facts[2] = mix(s0.left.count), mix(s0.right.count)
        facts[3], facts[4] = mix(s1.left.count), mix(s1.right.count)
        facts[5], facts[6] = mix(s0.left.tags), mix(s0.right.tags)
        facts[7], facts[8] = mix(s1.left.tags), mix(s1.right.tags)
        # Conjuncts tend to look alike.
        facts[9] = mix(
            (places[0][WORD] == places[1][WORD]) + 2 * (places[0][SUFFIX + 2] == places[1][SUFFIX + 2])
            + 4 * (places[0][CLASS] == places[1][CLASS]) + 8 * (places[0][PREFIX + 1] == places[1][PREFIX + 1])
            + 16 * (places[6][WORD] == places[10][WORD])
        )
        facts[10] = self.ahead[s0.next]

    cdef int describe(self, int32_t state) noexcept nogil:
        """The features that training sees."""
        cdef int place, count
        self.locate(state)
        count = apply_templates(self.templates, self.places, self.features)
        if self.kept.empty():
            return count
        for place in range(<int>self.kept.size()):
            self.features[place] = self.features[self.kept[place]]
        return <int>self.kept.size()

    cdef State apply(self, int32_t state, int action, int32_t score) noexcept nogil:
        cdef const State* s0 = &self.states[state]
        cdef const State* s1 = &self.states[s0.below]
        cdef State after
        if action == SHIFT:
            after = self.states[0]
            after.top, after.first, after.next, after.below = s0.next, s0.next, s0.next + 1, state
        elif action == LEFT:
            after = s0[0]
            after.first, after.below = s1.first, s1.below
            attach(&after.left, s1.top, token_row(self.window, s1.top)[TAG])
        else:
            after = s1[0]
            after.next = s0.next
            attach(&after.right, s0.top, token_row(self.window, s0.top)[TAG])
        after.previous, after.action, after.score, after.gold = state, action, score, False
        after.item = join(mix(after.top), pair(after.first, after.next))
        after.item = side_key(side_key(after.item, &after.left), &after.right)
        return after

    cdef int advance(self, int32_t end, int oracle) except -1 nogil:
        """Replace the beam, which stops before `end`, by its best successors."""
        cdef Move[MAX_BEAM + 1] moves
        cdef int32_t state, score
        cdef int action, at, count = 0
        cdef bint can_shift, can_reduce
        cdef State after
        if self.kept.empty() and self.beam:
            self.recall(end)
        else:
            for state in range(self.beam, end):
                self.score(state, self.scores[state - self.beam])
        for state in range(self.beam, end):
            can_shift = self.states[state].next < self.window.size
            can_reduce = self.states[state].below != 0
            for action in range(SHIFT if can_shift else LEFT, RIGHT + 1 if can_reduce else LEFT):
                score = self.states[state].score + self.scores[state - self.beam][action]
                at = count
                while at > 0 and moves[at - 1].score < score:
                    moves[at] = moves[at - 1]
                    at -= 1
                moves[at].score, moves[at].state, moves[at].action = score, state, action
                count = min(count + 1, self.width)
        self.beam = <int32_t>self.states.size()
        for at in range(count):
            if moves[0].score - moves[at].score > self.margin:
                break
            after = self.apply(moves[at].state, moves[at].action, moves[at].score)
            after.gold = self.states[moves[at].state].gold and moves[at].action == oracle
            self.states.push_back(after)
        return 0

    cdef inline void score(self, int32_t state, int32_t* scores) noexcept nogil:
        if state == 0:  # the first action is forced
            scores[SHIFT] = 0
        else:
            self.model.score(self.features, self.describe(state), scores)

    cdef void recall(self, int32_t end) noexcept nogil:
        """Score the beam, working out only the groups of templates whose places are new.

        All the weights are asked for before any is read, so that the cache misses overlap.
        """
        cdef int32_t[GROUPS * MAX_BEAM] owed  # by state and group: a job, or -1
        cdef hash_t[GROUPS] keys
        cdef Memo* memo
        cdef Job* job
        cdef int32_t i, group, action, jobs = 0, used = 0, located = -1
        for i in range(end - self.beam):
            self.name_groups(self.beam + i, keys)
            self.scores[i][SHIFT] = self.scores[i][LEFT] = self.scores[i][RIGHT] = 0
            for group in range(GROUPS):
                memo = &self.memos[keys[group] >> (64 - MEMO_BITS)]
                if memo.key != keys[group]:
                    if located != i:
                        self.locate(self.beam + i)
                    job, memo.key, memo.job, located = &self.jobs[jobs], keys[group], jobs, i
                    job.key, job.first, job.count = keys[group], used, self.describe_group(group, &self.waiting[used])
                    self.model.preload(&self.waiting[used], job.count)
                    jobs, used = jobs + 1, used + job.count
                owed[GROUPS * i + group] = memo.job
                for action in range(3 if memo.job < 0 else 0):
                    self.scores[i][action] += memo.scores[action]
        self.look_ups += used
        for i in range(jobs):
            job = &self.jobs[i]
            self.model.score(&self.waiting[job.first], job.count, job.scores)
            memo = &self.memos[job.key >> (64 - MEMO_BITS)]
            memo.key, memo.scores, memo.job = job.key, job.scores, -1
        for i in range(GROUPS * (end - self.beam)):
            for action in range(3 if owed[i] >= 0 else 0):
                self.scores[i // GROUPS][action] += self.jobs[owed[i]].scores[action]

    cdef inline void name_groups(self, int32_t state, hash_t* keys) noexcept nogil:
        """For each group, a hash of all that its templates can read."""
        cdef const State* s0 = &self.states[state]
        cdef const State* s1 = &self.states[s0.below]
        cdef const State* s2 = &self.states[s1.below]
        keys[BUFFER] = join(self.era, pair(s0.top, s0.next))
        keys[BELOW] = join(join(~self.era, pair(s2.top, s2.left.outer)), s1.item)
        keys[TOPS] = join(keys[BUFFER], pair(s1.top, s2.top))
        keys[REST] = join(keys[BELOW], s0.item)

    cdef inline int describe_group(self, int group, hash_t* features) noexcept nogil:
        if group == BUFFER:
            return apply_templates(self.on_buffer, self.places, features)
        if group == BELOW:
            return apply_templates(self.on_below, self.places, features)
        if group == TOPS:
            return apply_templates(self.on_tops, self.places, features)
        return apply_templates(self.on_rest, self.places, features)

    cdef int parse(self, int32_t* heads) except -1 nogil:
        cdef int32_t first = self.window.first, state, s0, s1
        for _ in range(2 * self.window.size - 1):
            self.advance(<int32_t>self.states.size(), -1)
        state = self.beam
        heads[first + self.states[state].top] = -1
        while state:
            s0 = self.states[self.states[state].previous].top
            s1 = self.states[self.states[self.states[state].previous].below].top
            if self.states[state].action == LEFT:
                heads[first + s1] = first + s0
            elif self.states[state].action == RIGHT:
                heads[first + s0] = first + s1
            state = self.states[state].previous
        return 0

    cdef int oracle(self, int32_t state, const int32_t* heads) noexcept nogil:
        cdef int32_t first = self.window.first, token
        cdef int32_t s0 = self.states[state].top, s1 = self.states[self.states[state].below].top
        if s1 == NOTHING:
            return SHIFT
        if heads[first + s1] == first + s0:
            return LEFT
        if heads[first + s0] != first + s1:
            return SHIFT
        for token in range(self.states[state].next, self.window.size):
            if heads[first + token] == first + s0:
                return SHIFT
        return RIGHT

    cdef int learn(self, Perceptron learner, const int32_t* heads, double dropout) except -1 nogil:
        """Update where the best state most outscores the gold one. A non-projective tree is used in part."""
        cdef int32_t gold = 0, end = 1, worst = -1, good = 0, bad = 0
        cdef int32_t[3] scores
        cdef int action, template
        learner.time += 1
        self.kept.clear()
        for template in range(<int>self.templates.templates.size()):
            if mix(learner.time * MAX_TEMPLATES + template) >> 48 >= dropout * 65536:
                self.kept.push_back(template)
        for _ in range(2 * self.window.size - 1):
            action = self.oracle(gold, heads)
            if action == SHIFT and self.states[gold].next == self.window.size:
                break
            self.advance(end, action)
            end = <int32_t>self.states.size()
            self.score(gold, scores)
            self.states.push_back(self.apply(gold, action, self.states[gold].score + scores[action]))
            gold = end
            if not self.states[self.beam].gold:
                if self.states[self.beam].score - self.states[gold].score >= worst:
                    worst, good, bad = self.states[self.beam].score - self.states[gold].score, gold, self.beam
        while not self.states[bad].gold:
            self.reward(learner, good, 1)
            self.reward(learner, bad, -1)
            good, bad = self.states[good].previous, self.states[bad].previous
        return 0

    cdef int reward(self, Perceptron learner, int32_t state, int change) except -1 nogil:
        cdef int count = self.describe(self.states[state].previous)
        return learner.update(self.features, count, self.states[state].action, change)


@cython.final
cdef class Parser:
    """Finds each token's head: its index in the batch, or -1 for a root.

    The beam keeps at most `width` states, and none that trails the best by more than `margin`.
    `landmarks` are the hashes of three coarse tags that the parser looks ahead for.
    """

    cdef Templates templates
    cdef list groups
    cdef int width, margin
    cdef hash_t[3] landmarks

    def __init__(self, templates, landmarks, int width, int margin):
        if not 0 < width <= MAX_BEAM or margin < 0:
            raise ValueError(f"a beam is 1 to {MAX_BEAM} states wide, and its margin is not negative")
        self.templates, self.width, self.margin = Templates([templates], PLACES), width, margin
        self.groups = [Templates([[t for t in templates if _group_of(t) == own]], PLACES) for own in range(GROUPS)]
        self.landmarks = landmarks

    cdef Search search(self, Linear model, Window window):
        cdef Search search = Search()
        if model.classes != ACTIONS:
            raise ValueError("the parser's weights have the wrong shape")
        search.templates, search.model, search.window = self.templates, model, window
        search.width, search.margin, search.landmarks = self.width, self.margin, self.landmarks
        search.on_buffer, search.on_below, search.on_tops, search.on_rest = self.groups
        search.waiting.resize(self.width * self.templates.templates.size() + 1)
        return search

    def parse(
        self, Linear model, Window window, const int32_t[::1] sentences, const int32_t[::1] tags,
        int32_t[::1] heads, beam=(),
    ):
        """Write the sentences' heads into `heads`, and return the number of weight look-ups.

        `beam` is a width and a margin that narrow the parser's own.
        """
        cdef Search search = self.search(model, window)
        cdef Py_ssize_t i
        if beam:
            search.width, search.margin = max(1, min(self.width, beam[0])), max(0, min(self.margin, beam[1]))
        with nogil:
            for i in range(sentences.shape[0]):
                search.start(sentences[i], &tags[0])
                search.parse(&heads[0])
        return search.look_ups

    def train(
        self, Perceptron model, Window window, const int32_t[::1] sentences, const int32_t[::1] tags,
        const int32_t[::1] heads, double dropout,
    ):
        """Learn from the sentences in the order given, each without the share `dropout` of the templates."""
        cdef Search search = self.search(model, window)
        cdef Py_ssize_t i
        with nogil:
            for i in range(sentences.shape[0]):
                search.start(sentences[i], &tags[0])
                search.learn(model, &heads[0], dropout)
