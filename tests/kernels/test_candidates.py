from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fastem._kernels.candidates import enumerate_structures
from fastem._kernels.hashing import hash_text, hash_texts
from fastem.arrays import ints, offsets
from fastem.events.schema import Schema

SLOTS = ["Cause:entity", "Theme:entity", "Theme:event"]
STRUCTURES = st.lists(st.lists(st.sampled_from(SLOTS), max_size=3).map(sorted), min_size=1, max_size=4)


def enumerated(structures, links, limit=4096):
    empty = {key: [] for key in ("entities", "spans", "links", "modifiers", "rivals", "companions")}
    schema = Schema(empty | {"events": {"E": 1}, "groups": {}, "structures": {"E": structures}})
    rows, crowded = enumerate_structures(
        ints(range(len(links))),
        np.full(len(links), hash_text("E"), np.uint64),
        offsets([len(own) for own in links]),
        hash_texts(slot for own in links for slot in own),
        schema.signatures,
        schema.complete,
        schema.width,
        limit,
    )
    return [(row[0], *(link for link in row[1:] if link >= 0)) for row in rows.tolist()], crowded.tolist()


@given(STRUCTURES, st.lists(st.lists(st.sampled_from(SLOTS), max_size=6), max_size=3))
def test_structures_are_those_of_brute_force(structures, links):
    flat, first = [slot for own in links for slot in own], offsets([len(own) for own in links])
    expected = [
        (trigger, *subset)
        for trigger in range(len(links))
        for size in range(4)
        for subset in combinations(range(first[trigger], first[trigger + 1]), size)
        if sorted(flat[link] for link in subset) in structures
    ]
    assert enumerated(structures, links) == (expected, [])


def test_the_limit_keeps_the_smallest_structures_and_is_reported():
    theme = "Theme:entity"
    rows, crowded = enumerated([[theme], [theme] * 3], [[theme] * 40], limit=100)
    assert rows == [(0, link) for link in range(40)]
    assert crowded == [0]
