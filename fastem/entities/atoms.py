"""Filling in the sheet that templates read. Only the atoms that some template names are worked out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from fastem._kernels.hashing import Index, hash_texts
from fastem._kernels.sheet import CONTEXT_ATTRIBUTES, WORD_ATTRIBUTES, Sheet
from fastem._kernels.units import ORTHOGRAPHY, flag_words
from fastem.arrays import Hashes, Ints, Mask, ints
from fastem.entities.lists import PHRASE_LISTS, Lists
from fastem.entities.units import EDGES, NO_START, NUMBERS, Units
from fastem.errors import FastemError
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser, Parse
from fastem.syntax.builtin import BuiltinAnalyser
from fastem.syntax.chunker import chunk

CONTENT_REACH = 3
"""Units on each side."""
_BEYOND = np.where(np.array(CONTEXT_ATTRIBUTES) == "content", np.uint64(0), EDGES[0])


def attributes(templates: Iterable[str]) -> set[str]:
    """The attributes that templates name.

    >>> sorted(attributes(["left1.tag+this.word"]))
    ['tag', 'word']
    """
    return {atom.partition(".")[2] for template in templates for atom in template.split("+")}


@lru_cache(maxsize=16)
def _index(hashes: bytes) -> Index:
    return Index(np.frombuffer(hashes, np.uint64))


class Atoms:
    """What is known of a batch's units before any list is consulted. ``words`` are the fixed word lists."""

    def __init__(self, units: Units, analyser: Analyser, words: Tree) -> None:
        self.units, self._analyser, self._words = units, analyser, words

    def column(self, attribute: str) -> Hashes:
        """One of the vocabulary's attributes for each unit."""
        words, rows, _ = self.units.rows
        return words[:, WORD_ATTRIBUTES.index(attribute)].take(rows)

    def listed(self, name: str, words: Hashes) -> Ints:
        """The place of each lower-case word on a fixed list, or -1."""
        return _index(self._words[name].tobytes()).find_all(np.ascontiguousarray(words))

    @cached_property
    def parse(self) -> Parse:
        """The tokens' parts of speech."""
        if not isinstance(self._analyser, BuiltinAnalyser):
            raise FastemError("entity features take their tags from the built-in tagger, not from spaCy")
        return self._analyser.tag(self.units.batch, self.units.batch.every_sentence)

    def verbs(self) -> Mask:
        return np.char.startswith(self.parse.tag_names, "VB")[self.parse.tags[self.units.tokens]]

    def sheet(self, wanted: set[str], lists: Sequence[Lists], folds: Ints | None = None) -> Sheet:
        """The sheet. With several sets of lists, each sentence reads the one that its fold names."""
        units = self.units
        context = np.zeros((len(units) + 1, len(CONTEXT_ATTRIBUTES)), np.uint64)
        context[-1] = _BEYOND
        for name in wanted & {"glue", "tag", "chunk", "nucleus", "content"}:
            context[:-1, CONTEXT_ATTRIBUTES.index(name)] = getattr(self, f"_{name}")()
        plain, unit_rows, token_rows = units.rows
        # The edges, and then a copy of the words for each set of lists.
        size, keys = len(plain) - len(EDGES), self.column("key")
        words = np.concatenate([plain, *[plain[len(EDGES) :]] * (len(lists) - 1)])
        rows = words[len(EDGES) :]
        for name in ("StopWord", "GreekLetter"):
            flag_words(rows, _index(self._words[name].tobytes()), ORTHOGRAPHY.index(name))
        for fold, own in enumerate(lists):
            own.fill(rows[fold * size : (fold + 1) * size])
            sentences = units.every_sentence if folds is None else ints(np.flatnonzero(folds == fold))
            for name in wanted.intersection(PHRASE_LISTS):
                own.mark(name, keys, units.sentences, sentences, context[:-1, CONTEXT_ATTRIBUTES.index(name)])
        if folds is not None:
            shifts = ints(np.repeat(folds * size, np.diff(units.sentences)))
            unit_rows, token_rows = unit_rows + shifts, token_rows + shifts[units.firsts[:-1]]
        return Sheet(words, context, unit_rows, token_rows, units)

    def _glue(self) -> Hashes:
        return NUMBERS.take(self.units.glue)

    def _tag(self) -> Hashes:
        return hash_texts(self.parse.tag_names)[self.parse.tags[self.units.tokens]]

    @cached_property
    def _chunks(self) -> tuple[list[str], Ints]:
        """The chunk tags, and each unit's place among them."""
        parse, stored = self.parse, self._analyser.stored.get("chunker")
        if stored is None:
            raise FastemError("the syntax model has no chunker; give train-syntax some tree files as well")
        return stored["tags"], chunk(stored, self.units.batch, parse)[self.units.tokens]

    def _chunk(self) -> Hashes:
        names, chunks = self._chunks
        return hash_texts(names)[chunks]

    def _nucleus(self) -> Hashes:
        """The last word of the chunk, which is usually its head."""
        names, chunks = self._chunks
        opens = ~np.char.startswith(names, "I")[chunks] & (self.units.glue & NO_START == 0)
        opens[self.units.sentences[:-1]] = True
        bounds = np.append(np.flatnonzero(opens), len(opens))
        return np.repeat(self.column("key")[bounds[1:] - 1], np.diff(bounds))

    def _content(self) -> Hashes:
        """A flag for each content word that is near, in this sentence or the next but in one document."""
        places, documents = self.listed("content", self.column("word")), self.units.documents
        own = ((1 << (places + 1)) >> 1).astype(np.uint64)
        flags = own.copy()
        for shift in range(1, CONTENT_REACH + 1):
            same = documents[shift:] == documents[:-shift]
            flags[shift:] |= own[:-shift] * same
            flags[:-shift] |= own[shift:] * same
        return flags
