"""The word lists that are drawn from labelled data: head nouns, verb triggers, informative words, names."""

from __future__ import annotations

import numpy as np

from fastem._kernels.hashing import Index
from fastem._kernels.units import class_words, match_phrases, phrase_prefixes
from fastem.arrays import Hashes, Ints, Mask, ints, offsets
from fastem.entities.tags import END, spans
from fastem.entities.units import NUMBERS
from fastem.storage import Tree

WORD_LISTS = ("frequency", "informative", "head", "trigger", "kind")
"""The columns of the table of words. 0 means that a word is not on that list."""
PHRASE_LISTS = ("name", "heads")


class Lists:
    """Stored lists, ready for looking up."""

    def __init__(self, stored: Tree) -> None:
        self._words = Index(stored["words"])
        self._table = np.vstack([stored["table"], np.zeros(len(WORD_LISTS), np.uint8)])
        self._phrases = {
            name: (Index(stored[name]["keys"]), stored[name]["classes"]) for name in PHRASE_LISTS
        }
        if len(self._table) != len(self._words) + 1 or any(
            len(i) != len(c) for i, c in self._phrases.values()
        ):
            raise ValueError("the word lists are inconsistent")

    def fill(self, rows: Hashes) -> None:
        """Write the atoms of ``WORD_LISTS`` into the last columns of some words' rows."""
        class_words(rows, self._words, self._table, NUMBERS)

    def mark(self, name: str, keys: Hashes, bounds: Ints, sentences: Ints, out: Hashes) -> None:
        """Write the atom of one of ``PHRASE_LISTS`` for the units of some sentences."""
        match_phrases(keys, bounds, sentences, *self._phrases[name], out)


def learn_lists(words: Hashes, keys: Hashes, letters: Mask, verbs: Mask, tags: Ints, recipe: Tree) -> Tree:
    """Lists from the units of whole sentences. ``letters`` marks those that start with one."""
    distinct, rows = _numbered(words)
    types, (firsts, ends) = tags >> 2, spans(tags)

    def count(chosen: Mask | Ints) -> Ints:
        return ints(np.bincount(rows[chosen], minlength=len(distinct)))

    totals, inside = np.bincount(rows), count((types > 0) & letters)
    informative = np.digitize(inside / totals, recipe["informative_weights"]) * (
        inside >= recipe["informative"]
    )
    heads = letters & (tags & 3 == END)
    before = np.concatenate([firsts - 1, firsts - 2])
    before = before[(before >= 0) & verbs[before] & (tags[before] == 0)]
    table = [
        1 + (totals >= recipe["infrequent"]),
        informative,
        _commonest(rows[heads], types[heads], len(distinct)) * (count(heads) >= recipe["head"]),
        count(before) >= recipe["trigger"],
        _commonest(rows[types > 0], types[types > 0], len(distinct)),
    ]
    long = ends - firsts > 2
    return {
        "words": distinct,
        "table": np.column_stack(table).astype(np.uint8),
        "name": _phrases(keys, firsts, ends, types, 1),
        "heads": _phrases(keys, ends[long] - 2, ends[long], types, recipe["head"]),
    }


def _numbered(hashes: Hashes) -> tuple[Hashes, Ints]:
    """The distinct hashes, and each one's place among them."""
    index = Index(hashes)
    return index.keys(), index.find_all(hashes)


def _commonest(rows: Ints, types: Ints, size: int) -> Ints:
    """For each row number, the type that it has most often, or 0."""
    pairs, counts = np.unique(rows.astype(np.int64) << 8 | types, return_counts=True)
    pairs = pairs[np.lexsort((-counts, pairs >> 8))]
    present, best = np.unique(pairs >> 8, return_index=True)
    found = np.zeros(size, np.int32)
    found[present] = pairs[best] & 255
    return found


def _phrases(keys: Hashes, firsts: Ints, ends: Ints, types: Ints, min_count: int) -> Tree:
    prefixes, rows = _numbered(phrase_prefixes(keys, firsts, ends))
    whole = rows[offsets(ends - firsts)[1:] - 1]
    common = np.bincount(whole, minlength=len(prefixes)) >= min_count
    kept = np.unique(rows[np.repeat(common[whole], ends - firsts)])
    classes = _commonest(whole, types[firsts], len(prefixes)) * common
    return {"keys": prefixes[kept], "classes": classes[kept].astype(np.uint8)}
