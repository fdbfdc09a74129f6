"""Altering bytes and trees at random."""

import gzip
import re

import numpy as np
from hypothesis import strategies as st

VALUES = [
    None,
    True,
    0,
    1,
    -1,
    3,
    255,
    2**31 - 1,
    2**64,
    0.5,
    1e300,
    "",
    "x",
    "\ud800",
    [],
    [0],
    ["x"],
    [[]],
    {},
]
_PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'<>&|:;,=-#/\\[]{}0\xff"),
    *b"-1 1e999 99999999999999999999 null true NaN [] {} T1 E1 Theme:E1".split(),
    *b"&#0; &x; <!-- <![CDATA[ \\ud800".split(),
    *(text.encode() for text in ["\ufeff", "κ", "²", "٣", "\u2028", "\x85", "😀", "9" * 5000, "[" * 2000]),
]


@st.composite
def altered_bytes(draw, content):
    """The content with a few of its words or signs dropped, replaced or copied, or with its end lost."""
    parts = re.findall(rb"\w+|\W", content) or [b""]
    places = st.integers(0, len(parts) - 1)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(places)
        end = start + draw(st.sampled_from([0, 1, 1, 1, 3, 12]))
        source = draw(places)
        copied = b"".join(parts[source : source + draw(st.sampled_from([1, 1, 5, 30]))])
        new = draw(st.one_of(st.just(b""), st.just(copied), st.sampled_from(_PIECES)))
        parts[start:end] = [new] + [b""] * (end - start - 1)
    altered = b"".join(parts)
    ending = draw(st.integers(0, 9))
    if ending == 9:
        altered = gzip.compress(altered, mtime=0)
    return altered[: draw(st.integers(0, len(altered)))] if ending >= 8 else altered


def places(tree, path=()):
    """The path of every value in a tree, less those in the middle of long lists."""
    keys = tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
    for key in keys:
        if isinstance(key, str) or key in (0, 1, len(tree) - 1):
            yield (*path, key)
            yield from places(tree[key], (*path, key))


def variants(value):
    """Functions that each give something else in place of the value."""
    others = [lambda _, other=other: other for other in VALUES]
    if isinstance(value, list):
        return [
            lambda v: v[:-1],
            lambda v: v[:1],
            lambda v: v * 2,
            lambda v: v * 40,
            lambda v: v[::-1],
            *others,
        ]
    if not isinstance(value, np.ndarray):
        return others
    limits = np.finfo(value.dtype) if value.dtype.kind == "f" else np.iinfo(value.dtype)
    return [
        *(lambda v, n=n: np.full_like(v, n) for n in (0, 1, 100, limits.min, limits.max)),
        *(lambda v, n=n: np.where(v == v.max(initial=0), v.dtype.type(n), v) for n in (100, limits.max)),
        *(lambda v, kind=kind: v.astype(kind) for kind in (np.uint8, np.int32, np.int64, np.float32)),
        *(lambda v, cut=cut: v[cut] for cut in np.s_[:0, :1, :2, :-1, ::2, ::-1, None]),
        *(lambda v, cut=cut: v[..., cut] for cut in np.s_[:0, :1, :-1, ::-1]),
        lambda v: v.ravel(),
        lambda v: v + 1,
        lambda v: np.concatenate([v, v]),
        lambda v: np.concatenate([v, v], axis=-1),
        lambda v: v.tolist(),
        lambda _: None,
    ]


def at(tree, path):
    return at(tree[path[0]], path[1:]) if path else tree


def replaced(tree, path, change):
    """A copy of a tree with ``change`` applied to one value, or without that value if it is None."""
    copy = tree.copy()
    if path[1:]:
        copy[path[0]] = replaced(tree[path[0]], path[1:], change)
    elif change is None:
        del copy[path[0]]
    else:
        copy[path[0]] = change(tree[path[0]])
    return copy


@st.composite
def altered_tree(draw, tree):
    path = draw(st.sampled_from(list(places(tree))))
    return replaced(tree, path, draw(st.sampled_from([None, *variants(at(tree, path))])))
