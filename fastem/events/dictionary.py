"""The word lists that pick trigger candidates and mark hedge cues."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastem._kernels.candidates import enumerate_words
from fastem._kernels.hashing import Index, hash_texts
from fastem._kernels.words import ATTRIBUTES
from fastem.arrays import Hashes, Ints
from fastem.errors import FormatError
from fastem.events.pieces import Pieces
from fastem.storage import Tree
from fastem.syntax.batch import Batch


def read_word_list(path: str | Path, encoding: str = "utf-8") -> dict[str, str]:
    """Words and their classes, from lines that hold a word and, after a tab, an optional class."""
    try:
        lines = Path(path).read_text(encoding).lstrip("\ufeff").splitlines()
    except UnicodeDecodeError:
        raise FormatError(path, None, f"is not {encoding} text; name its encoding with --encoding") from None
    words = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        word, _, name = (part.strip() for part in line.partition("\t"))
        if line and not line.startswith("#"):
            if len(word.split()) > 1 or "\t" in name or "," in word or ";" in word:
                raise FormatError(path, number, "expected one word, then optionally a tab and its class")
            words[word] = name
    return words


def word_entries(words: Mapping[str, str]) -> dict[int, int]:
    """The dictionary key and class of each word. A hyphenated word goes by its last piece."""
    batch = Batch.from_words([[word.rpartition("-")[2] or word for word in words]])
    keys = batch.vocabulary.table[batch.words, ATTRIBUTES.index("key")]
    return dict(zip(keys.tolist(), hash_texts(words.values()).tolist(), strict=True))


def store_entries(entries: Mapping[int, int]) -> Tree:
    """The stored form of a dictionary."""
    keys = sorted(entries)
    return {"keys": np.array(keys, np.uint64), "classes": np.array([entries[key] for key in keys], np.uint64)}


class Dictionary:
    """Base forms, each with the hash of a class."""

    def __init__(self, stored: Tree) -> None:
        self._index = Index(stored["keys"])
        self._classes: Hashes = np.append(stored["classes"], np.uint64(0))
        if len(self._index) != len(stored["classes"]):
            raise ValueError("a dictionary is inconsistent")

    def classes(self, keys: Hashes) -> Hashes:
        """The class of each base form, or 0."""
        return self._classes.take(self._index.find_all(keys))


class Candidates(NamedTuple):
    """The pieces that may be triggers, and the dictionary's class for each."""

    words: Ints
    classes: Hashes


class TriggerDictionary(Dictionary):
    """The words that may be triggers, and the phrases that they may head."""

    def __init__(self, stored: Tree) -> None:
        super().__init__(stored)
        self._families = Dictionary(stored["families"])
        self._alone = Index(stored["alone"])
        self.phrases = Index(stored["phrases"])

    def candidates(self, pieces: Pieces) -> Candidates:
        own, families = (self._index, self._classes), (self._families._index, self._families._classes)
        batch = pieces.keys, pieces.families, pieces.sentences, pieces.entity_spans
        return Candidates(*enumerate_words(*batch, *own, *families, self._alone))
