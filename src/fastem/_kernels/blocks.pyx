"""Sparse byte weights in blocks of four classes, and their sums for a unit.

A record holds some of one feature's blocks. Its header has 16 check bits, 10 bits for the first block's number
and 6 for the count. Then comes a word of four signed bytes for each block, and last, padded to whole words, a
byte for each block but the first: its number less the first's. A record without gaps is added in vectors, so one
that is nearly full is filled up with zeros.
"""

cimport cython
from libc.stdint cimport int8_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from fastem._kernels.common cimport hash_t, prefetch
from fastem._kernels.hashing cimport expect
from fastem._kernels.sheet cimport MAX_FEATURES, PLACE_COUNT

from fastem._kernels.sheet import PLACES, WORD_ATTRIBUTES

MAX_LANES = 4096
MAX_WORDS = 1 << 15
MAX_CACHE = 28 << 20  # bytes


def pack_blocks(features, numbers, weights):
    """The stored form of `Blocks`, from parallel arrays: a feature, a block's number and its four weights."""
    step = float(np.float32(np.abs(weights).max(initial=1e-6) / 127))
    order = np.lexsort((numbers, features))
    features, numbers = features[order], numbers[order].astype(np.int64)
    opens = np.ones(len(order), bool)
    opens[1:] = (np.diff(features) != 0) | (np.diff(numbers // 63) != 0)
    firsts, owners = np.flatnonzero(opens), np.cumsum(opens) - 1
    counts, gaps = np.diff(firsts, append=len(order)), numbers - numbers[firsts][owners]
    extents = gaps[firsts + counts - 1] + 1
    filled = (counts >= 6) & (3 * counts >= extents)
    counts = np.where(filled, extents, counts)
    places = np.where(filled[owners], gaps, np.arange(len(order)) - firsts[owners])
    headers = np.append(0, np.cumsum(1 + counts + (counts + 2) // 4))
    records = np.zeros(headers[len(firsts)], np.uint32)
    checks = (features[firsts] >> 24 & 0xFFFF).astype(np.int64)
    records[headers[: len(firsts)]] = checks << 16 | numbers[firsts] << 6 | counts
    records[headers[owners] + 1 + places] = np.rint(weights[order] / step).astype(np.int8).view(np.uint32).ravel()
    slots = 4 * (headers[owners] + 1 + counts[owners]) + places - 1
    records.view(np.uint8)[slots[~opens]] = gaps[~opens]
    for gap in range(1, counts.max(initial=0)):
        chosen = np.flatnonzero(filled & (counts > gap))
        records.view(np.uint8)[4 * (headers[chosen] + 1 + counts[chosen]) + gap - 1] = gap
    bits = max(1, (len(firsts) // 2).bit_length())
    buckets = headers[np.searchsorted(features[firsts] >> (64 - bits), np.arange((1 << bits) + 1, dtype=np.uint64))]
    return {"buckets": buckets.astype(np.uint32), "records": records, "step": step}


cdef inline uint32_t record_size(uint32_t header) noexcept nogil:
    return 1 + (header & 63) + (((header & 63) + 2) >> 2)


cdef bint fits(const uint32_t* record, size_t words, uint32_t blocks) noexcept nogil:
    """Whether a record lies within so many words, and its numbers within so many blocks."""
    cdef uint32_t size = record[0] & 63, first = record[0] >> 6 & 1023, block
    if not size or record_size(record[0]) > words:
        return False
    for block in range(size - 1):
        if first + (<const uint8_t*>(record + 1 + size))[block] >= blocks:
            return False
    return first < blocks


cdef inline void add_block(uint64_t weights, int16_t* sums) noexcept nogil:
    """Spread four signed bytes over one word, so that the compiler adds them as one vector."""
    cdef int16_t[4] added
    cdef int lane
    weights = (weights | weights << 16) & 0x0000FFFF0000FFFFULL
    weights = (weights | weights << 8) << 8
    memcpy(added, &weights, sizeof(added))
    for lane in range(4):
        added[lane] = sums[lane] + (added[lane] >> 8)
    memcpy(sums, added, sizeof(added))


cdef inline void add_blocks(const uint32_t* blocks, uint32_t size, int16_t* sums) noexcept nogil:
    """Add consecutive blocks."""
    cdef int8_t[16] weights
    cdef int lane
    while size >= 4:
        memcpy(weights, blocks, sizeof(weights))
        for lane in range(16):
            sums[lane] += weights[lane]
        blocks, sums, size = blocks + 4, sums + 16, size - 4
    while size:
        add_block(blocks[0], sums)
        blocks, sums, size = blocks + 1, sums + 4, size - 1


cdef inline void add_parts(const int16_t** parts, int count, Py_ssize_t width, int16_t* sums) noexcept nogil:
    """Write the sums of some rows, whose width is a multiple of eight."""
    cdef int16_t[8] added
    cdef Py_ssize_t at, i, lane
    for at in range(0, width, 8):
        memcpy(added, parts[0] + at, sizeof(added))
        for i in range(1, count):
            for lane in range(8):
                added[lane] += parts[i][at + lane]
        memcpy(sums + at, added, sizeof(added))


@cython.final
cdef class Blocks:
    """A linear model of `lanes` classes, a multiple of four. Threads may share it."""

    def __init__(self, templates, buckets, records, double step, int lanes):
        cdef Py_ssize_t size = len(buckets) - 1, bucket
        cdef size_t at = 0
        self.buckets, self.records, self.step, self.lanes = buckets, records, step, lanes
        self.shift = 65 - int(size).bit_length()
        if size < 2 or size & (size - 1) or buckets[0] or buckets.max() > len(records) or not 0 < lanes <= MAX_LANES:
            raise ValueError("a table of weights has the wrong shape")
        for bucket in range(1, size + 1):
            while at < self.buckets[bucket] and fits(&self.records[at], self.buckets[bucket] - at, lanes // 4):
                at += record_size(self.records[at])
            if at != self.buckets[bucket]:
                raise ValueError("a table of weights is inconsistent")
        self.owned, rest = [], list(templates)
        for place, name in enumerate(PLACES):
            atoms = {f"{name}.{attribute}" for attribute in WORD_ATTRIBUTES}
            own = [text for text in rest if atoms.issuperset(text.split("+"))]
            if own:
                reader, rest = Reader(own), [text for text in rest if text not in own]
                self.owned.append(reader)
                self.readers.push_back(<void*>reader)
                self.places.push_back(place)
        self.rest = Reader(rest)

    cdef size_t add(self, Reader reader, View* view, int16_t* sums) noexcept nogil:
        """Add the weights of a reader's features, and return their number."""
        cdef hash_t[MAX_FEATURES] features
        cdef uint32_t[MAX_FEATURES] starts, ends
        cdef const uint32_t* records = &self.records[0] if self.records.shape[0] else NULL
        cdef int16_t* out
        cdef const uint32_t* buckets = &self.buckets[0]
        cdef const uint32_t* record
        cdef const uint32_t* end
        cdef size_t count = reader.read(view, features), shift = self.shift, i, block, size
        cdef uint32_t header, check
        cdef const uint8_t* gaps
        # A loop without branches, so that the cache misses overlap.
        for i in range(count):
            starts[i], ends[i] = buckets[features[i] >> shift], buckets[(features[i] >> shift) + 1]
            prefetch(records + starts[i])
        for i in range(count):
            record, end, check = records + starts[i], records + ends[i], features[i] >> 24 & 0xFFFF
            while record < end:
                header = record[0]
                if header >> 16 == check:
                    out, size = sums + 4 * (header >> 6 & 1023), header & 63
                    gaps = <const uint8_t*>(record + 1 + size)
                    if size >= 4 and gaps[size - 2] == size - 1:
                        add_blocks(record + 1, size, out)
                    else:
                        add_block(record[1], out)
                        for block in range(size - 1):
                            add_block(record[2 + block], out + 4 * gaps[block])
                record += record_size(header)
        return count


@cython.final
cdef class Scorer:
    """Scores units for one thread. What depends on one word is summed once for each place, and kept in a cache."""

    def __init__(self, Blocks blocks):
        self.blocks, self.known = blocks, Index()
        self.used = self.width = (blocks.lanes + 7) & ~7
        self.cache = np.zeros(max(MAX_CACHE // 2, (PLACE_COUNT + 1) * self.width), np.int16)
        self.sums.resize(self.width)

    def turn_to(self, Sheet sheet not None):
        """Score this sheet's units from now on."""
        cdef size_t row
        if len(self.known) > MAX_WORDS:
            self.known, self.used = Index(), self.width
            self.entries.clear()
        self.sheet = sheet
        with nogil:
            self.numbers.resize(sheet.keys.size())
            for row in range(sheet.keys.size()):
                expect(self.known, sheet.keys[min(row + 8, sheet.keys.size() - 1)])
                self.numbers[row] = self.known.add(sheet.keys[row])
                prefetch(self.entries.data() + self.numbers[row] * self.blocks.places.size())
            self.entries.resize(self.known.order.size() * self.blocks.places.size())

    cdef int32_t sum_word(self, int32_t row, size_t i) noexcept nogil:
        """Cache the sums of one of the sheet's words at one of the places. Returns where they are."""
        cdef int32_t entry = self.used
        self.used += self.width
        self.entries[self.numbers[row] * self.blocks.places.size() + i] = entry
        self.view.places[self.blocks.places[i]] = &self.sheet.words[row, 0]
        memset(&self.cache[entry], 0, self.width * sizeof(int16_t))
        self.look_ups += self.blocks.add(<Reader>self.blocks.readers[i], &self.view, &self.cache[entry])
        return entry

    cdef const int16_t* score_words(self, int32_t sentence, int32_t unit) noexcept nogil:
        """Each class's score, in steps, by the templates that read one word."""
        cdef const int16_t* parts[PLACE_COUNT]
        cdef const int16_t* cache = &self.cache[0]
        cdef const int32_t* places = self.blocks.places.data()
        cdef const int32_t* numbers = self.numbers.data()
        cdef const int32_t* entries = self.entries.data()
        cdef size_t count = self.blocks.places.size(), i
        cdef int32_t row, entry
        if self.used + PLACE_COUNT * self.width > self.cache.shape[0]:  # a full cache starts afresh
            memset(self.entries.data(), 0, self.entries.size() * sizeof(int32_t))
            self.used = self.width
        self.sheet.locate(sentence, unit, &self.view)
        for i in range(<size_t>PLACE_COUNT):
            parts[i] = cache
        for i in range(count):
            row = self.view.rows[places[i]]
            entry = entries[numbers[row] * count + i]
            parts[i] = cache + (entry or self.sum_word(row, i))
        if count <= 8:  # a constant count unrolls the loop over the parts
            add_parts(parts, 8, self.width, self.sums.data())
        else:
            add_parts(parts, PLACE_COUNT, self.width, self.sums.data())
        return self.sums.data()

    cdef const int16_t* score_rest(self) noexcept nogil:
        """The same scores, completed by the other templates."""
        self.sheet.point(&self.view)
        self.look_ups += self.blocks.add(self.blocks.rest, &self.view, self.sums.data())
        return self.sums.data()
