import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fastem._kernels.hashing import Index, hash_text, join_hashes

KEYS = st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 20), max_size=200)


@given(KEYS, KEYS)
def test_the_index_numbers_keys_like_a_dict(keys, queries):
    index = Index(np.array(keys, np.uint64))
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    assert index.keys().tolist() == list(numbers)
    assert index.find_all(np.array(keys + queries, np.uint64)).tolist() == [
        numbers.get(k, -1) for k in keys + queries
    ]


def join(first, second):
    return (((first << 26 | first >> 38) ^ second) * 0x9E3779B97F4A7C15) % 2**64


@given(st.text(max_size=20))
def test_hashes_are_those_that_stored_models_hold(text):
    value = 0x2545F4914F6CDD1D
    for byte in text.encode():
        value = join(value, byte)
    value = (value + 0x632BE59BD9B4E019) * 0xD6E8FEB86659FD93 % 2**64
    value = (value ^ value >> 32) * 0xD6E8FEB86659FD93 % 2**64
    assert hash_text(text) == value
    assert join_hashes(np.array([value], np.uint64), np.array([7], np.uint64)).tolist() == [join(value, 7)]
