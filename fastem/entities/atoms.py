"""Filling in the sheet that templates read. Only the atoms that some template names are worked out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from fastem._kernels.hashing import Index, hash_texts
from fastem._kernels.sheet import CONTEXT_ATTRIBUTES, WORD_ATTRIBUTES, Sheet
from fastem._kernels.units import ORTHOGRAPHY, distinct, orthography
from fastem.arrays import Hashes, Ints, Mask, ints
from fastem.entities.lists import PHRASE_LISTS, WORD_LISTS, Lists
from fastem.entities.units import NO_START, Units
from fastem.errors import FastemError
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser, Parse
from fastem.syntax.builtin import BuiltinAnalyser
from fastem.syntax.chunker import chunk

NUMBERS = hash_texts(map(str, range(1024)))
"""The atom of each small number, such as a tag or a class."""
CONTENT_REACH = 3
"""Units on each side."""
_EDGES = hash_texts(["<before>", "<after>"])


def attributes(templates: Iterable[str]) -> set[str]:
    """The attributes that templates name.

    >>> sorted(attributes(["left1.tag+this.word"]))
    ['tag', 'word']
    """
    return {atom.partition(".")[2] for template in templates for atom in template.split("+")}


class Atoms:
    """What is known of a batch's units before any list is consulted. ``words`` are the fixed word lists."""

    def __init__(self, units: Units, analyser: Analyser, words: Tree) -> None:
        self.units, self._analyser, self._words = units, analyser, words
        self._table = units.batch.vocabulary.table

    def column(self, attribute: str) -> Hashes:
        """One of the vocabulary's attributes for each unit."""
        return np.asarray(self._table[self.units.words, WORD_ATTRIBUTES.index(attribute)])

    def listed(self, name: str, words: Hashes) -> Ints:
        """The place of each lower-case word on a fixed list, or -1."""
        return Index(self._words[name]).find_all(np.ascontiguousarray(words))

    @cached_property
    def parse(self) -> Parse:
        """The tokens' parts of speech."""
        if not isinstance(self._analyser, BuiltinAnalyser):
            raise FastemError("entity features take their tags from the built-in tagger, not from spaCy")
        return self._analyser.tag(self.units.batch, self.units.batch.every_sentence)

    def verbs(self) -> Mask:
        return np.char.startswith(self.parse.tag_names, "VB")[self.parse.tags[self.units.tokens]]

    def sheet(self, wanted: set[str], lists: Sequence[Lists], folds: Ints) -> Sheet:
        """The sheet, in which each sentence reads the lists that its fold names."""
        units = self.units
        context = np.zeros((len(units) + 1, len(CONTEXT_ATTRIBUTES)), np.uint64)
        context[-1] = _EDGES[0]
        columns = dict(zip(CONTEXT_ATTRIBUTES, context[:-1].T, strict=True))
        context[-1, CONTEXT_ATTRIBUTES.index("content")] = 0
        for name in wanted & {"glue", "tag", "chunk", "nucleus", "content"}:
            columns[name][:] = getattr(self, f"_{name}")()
        keys = self.column("key")
        for name in wanted.intersection(PHRASE_LISTS):
            for fold, own in enumerate(lists):
                own.mark(name, keys, units.sentences, ints(np.flatnonzero(folds == fold)), columns[name])
        words, rows = self._word_rows(lists, ints(np.repeat(folds, np.diff(units.sentences))))
        return Sheet(words, context, rows[: len(units)], rows[len(units) :], units)

    def _word_rows(self, lists: Sequence[Lists], folds: Ints) -> tuple[Hashes, Ints]:
        """A row for each distinct word and fold, and the row of each unit and then of each token."""
        units, batch = self.units, self.units.batch
        numbers, folds = (
            np.concatenate([units.words, batch.words]),
            np.append(folds, folds[units.firsts[:-1]]),
        )
        firsts, rows = distinct(numbers * len(lists) + folds)
        starts, ends = (
            np.append(units.starts, batch.starts)[firsts],
            np.append(units.ends, batch.ends)[firsts],
        )
        words = np.empty((len(firsts) + len(_EDGES), len(WORD_ATTRIBUTES)), np.uint64)
        words[: len(_EDGES)], own = _EDGES[:, None], words[len(_EDGES) :]
        own[:, : self._table.shape[1]] = self._table[numbers[firsts]]
        lower = own[:, WORD_ATTRIBUTES.index("word")].copy()
        flags = orthography(batch.folded, starts, ends)
        for name in ("StopWord", "GreekLetter"):
            flags[self.listed(name, lower) >= 0] |= 1 << ORTHOGRAPHY.index(name)
        own[:, WORD_ATTRIBUTES.index("orthography")] = flags
        own[:, WORD_ATTRIBUTES.index("length")] = NUMBERS[np.minimum(ends - starts, 6)]
        first = WORD_ATTRIBUTES.index(WORD_LISTS[0])
        for fold, listed in enumerate(lists):
            chosen = folds[firsts] == fold if len(lists) > 1 else slice(None)
            own[chosen, first : first + len(WORD_LISTS)] = NUMBERS[listed.classes(lower[chosen])]
        return words, rows + len(_EDGES)

    def _glue(self) -> Hashes:
        return NUMBERS[self.units.glue]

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
