"""Sparse byte weights in blocks of four classes, and their sums for a unit.

A record is a run of one feature's blocks: a header of 16 check bits, 10 bits for the first block's number
and 6 for the count, then a word of four signed bytes for each block.
"""

cimport cython
from libc.stdint cimport int8_t
from libc.string cimport memset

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
    opens[1:] = (np.diff(features) != 0) | (np.diff(numbers) != 1) | (numbers[1:] % 63 == 0)
    firsts = np.flatnonzero(opens)
    headers = np.append(firsts + np.arange(len(firsts)), len(order) + len(firsts))
    records = np.insert(
        np.rint(weights[order] / step).astype(np.int8).view(np.uint32).ravel(),
        firsts,
        (features[firsts] >> 24 & 0xFFFF).astype(np.int64) << 16 | numbers[firsts] << 6 | np.diff(headers) - 1,
    )
    bits = max(1, (len(firsts) // 2).bit_length())
    buckets = headers[np.searchsorted(features[firsts] >> (64 - bits), np.arange((1 << bits) + 1, dtype=np.uint64))]
    return {"buckets": buckets.astype(np.uint32), "records": records, "step": step}


@cython.final
cdef class Blocks:
    """A linear model of `lanes` classes, a multiple of four. Threads may share it."""

    def __init__(self, templates, buckets, records, double step, int lanes):
        cdef Py_ssize_t size = len(buckets) - 1, bucket
        cdef size_t at = 0, limit = lanes // 4
        self.buckets, self.records, self.step, self.lanes = buckets, records, step, lanes
        self.shift = 65 - int(size).bit_length()
        if size < 2 or size & (size - 1) or buckets[0] or buckets.max() > len(records) or not 0 < lanes <= MAX_LANES:
            raise ValueError("a table of weights has the wrong shape")
        for bucket in range(1, size + 1):
            while at < self.buckets[bucket] and (self.records[at] >> 6 & 1023) + (self.records[at] & 63) <= limit:
                at += 1 + (self.records[at] & 63)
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
        cdef const int8_t* weights
        cdef int16_t* out
        cdef int count = reader.read(view, features), i, lane
        cdef uint32_t at, header
        # A loop without branches, so that the cache misses overlap.
        for i in range(count):
            starts[i], ends[i] = self.buckets[features[i] >> self.shift], self.buckets[(features[i] >> self.shift) + 1]
            prefetch(records + starts[i])
        for i in range(count):
            at = starts[i]
            while at < ends[i]:
                header = records[at]
                if header >> 16 == features[i] >> 24 & 0xFFFF:
                    weights, out = <const int8_t*>(records + at + 1), sums + 4 * (header >> 6 & 1023)
                    for lane in range(4 * <int>(header & 63)):
                        out[lane] += weights[lane]
                at += 1 + (header & 63)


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
