"""Sparse byte weights in blocks of four classes, and their sums for a unit.

A record holds some of one feature's blocks. Its header has 16 check bits, 10 bits for the first block's number
and 6 for the count. Then comes a word of four signed bytes for each block, and last, padded to whole words, a
byte for each block but the first: its number less the first's.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

from fastem._kernels.common cimport prefetch
from fastem._kernels.sheet cimport MAX_FEATURES

from fastem._kernels.sheet import PLACES, WORD_ATTRIBUTES

MAX_LANES = 4096
MAX_SLOTS = 1 << 16
MAX_CACHE = 48 << 20  # bytes


def pack_blocks(features, numbers, weights):
    """The stored form of `Blocks`, from parallel arrays: a feature, a block's number and its four weights."""
    step = float(np.float32(np.abs(weights).max(initial=1e-6) / 127))
    order = np.lexsort((numbers, features))
    features, numbers = features[order], numbers[order].astype(np.int64)
    opens = np.ones(len(order), bool)
    opens[1:] = (np.diff(features) != 0) | (np.diff(numbers // 63) != 0)
    firsts, owners = np.flatnonzero(opens), np.cumsum(opens) - 1
    counts, places = np.diff(firsts, append=len(order)), np.arange(len(order)) - firsts[owners]
    headers = np.append(0, np.cumsum(1 + counts + (counts + 2) // 4))
    records = np.zeros(headers[len(firsts)], np.uint32)
    checks = (features[firsts] >> 24 & 0xFFFF).astype(np.int64)
    records[headers[: len(firsts)]] = checks << 16 | numbers[firsts] << 6 | counts
    records[headers[owners] + 1 + places] = np.rint(weights[order] / step).astype(np.int8).view(np.uint32).ravel()
    slots = 4 * (headers[owners] + 1 + counts[owners]) + places - 1
    records.view(np.uint8)[slots[~opens]] = (numbers - numbers[firsts][owners])[~opens]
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

    cdef void add(self, Reader reader, View* view, int16_t* sums) noexcept nogil:
        cdef hash_t[MAX_FEATURES] features
        cdef uint32_t[MAX_FEATURES] starts, ends
        cdef const uint32_t* records = &self.records[0] if self.records.shape[0] else NULL
        cdef int16_t* out
        cdef int count = reader.read(view, features), i
        cdef uint32_t at, header, block, size
        cdef const uint8_t* gaps
        # A loop without branches, so that the cache misses overlap.
        for i in range(count):
            starts[i], ends[i] = self.buckets[features[i] >> self.shift], self.buckets[(features[i] >> self.shift) + 1]
            prefetch(records + starts[i])
        for i in range(count):
            at = starts[i]
            while at < ends[i]:
                header = records[at]
                if header >> 16 == features[i] >> 24 & 0xFFFF:
                    out, size = sums + 4 * (header >> 6 & 1023), header & 63
                    gaps = <const uint8_t*>(records + at + 1 + size)
                    add_block(records[at + 1], out)
                    for block in range(size - 1):
                        add_block(records[at + 2 + block], out + 4 * gaps[block])
                at += record_size(header)


@cython.final
cdef class Scorer:
    """Scores units for one thread. What depends on one word is summed once for each place, and kept in a cache."""

    def __init__(self, Blocks blocks):
        places = max(1, blocks.places.size())
        bits = int(min(MAX_CACHE // (2 * places * blocks.lanes), MAX_SLOTS)).bit_length() - 1
        self.blocks, self.shift = blocks, 64 - bits
        self.held = np.zeros(places << bits, np.uint64)
        self.cache = np.empty(len(self.held) * blocks.lanes, np.int16)
        self.sums.resize(blocks.lanes)

    def turn_to(self, Sheet sheet not None):
        """Score this sheet's units from now on."""
        self.sheet = sheet

    cdef const int16_t* score(self, int32_t sentence, int32_t unit) noexcept nogil:
        """Each class's score, in steps."""
        cdef View view
        cdef int lanes = self.blocks.lanes, lane
        cdef hash_t key
        cdef size_t i, entry
        cdef int16_t* sums = self.sums.data()
        cdef int16_t* cached
        self.sheet.look(sentence, unit, &view)
        memset(sums, 0, lanes * sizeof(int16_t))
        for i in range(self.blocks.places.size()):
            key = self.sheet.keys[view.rows[self.blocks.places[i]]]
            entry = (key >> self.shift) * self.blocks.places.size() + i
            cached = &self.cache[entry * lanes]
            if self.held[entry] != key:
                self.held[entry] = key
                memset(cached, 0, lanes * sizeof(int16_t))
                self.blocks.add(<Reader>self.blocks.readers[i], &view, cached)
            for lane in range(lanes):
                sums[lane] += cached[lane]
        self.blocks.add(self.blocks.rest, &view, sums)
        return sums
