"""Texts cut into sentences and tokens, as the flat arrays that go through the kernels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import Stemmer
from numpy.typing import NDArray

from fastem._kernels.pieces import cut_tokens
from fastem._kernels.runs import begun_within, long_runs
from fastem._kernels.sentences import split_sentences
from fastem._kernels.tokens import WordLists, tokenize
from fastem._kernels.words import Vocabulary
from fastem.arrays import Ints, ints, offsets
from fastem.syntax.capitals import in_capitals, recase
from fastem.syntax.characters import fold, normalise

RULES = {"tokenizer": "genia-1", "stemmer": "porter"}
MAX_SENTENCE = 512
"""Tokens. A longer sentence is cut into parts of this length."""
MAX_PIECES = 1024
"""In a sentence. One token can hold any number, and the search for events is quadratic in them."""
MAX_VOCABULARY = 40_000
"""Words. The cache starts afresh once it holds more."""

_LISTS = WordLists(
    abbreviations="""al approx ca cf co corp dr e.g eg i.e ie inc ltd mr mrs ph.d prof resp sp spp ssp st
        subsp var viz vs""".split(),
    numbered="eq eqs etc exp fig figs no nos pp ref refs suppl tab vol".split(),
    openers="""abstract after although among an as at because both by conclusion conclusions despite
        discussion during finally for furthermore here however in interestingly introduction it many methods
        moreover most on our results several since some the their there therefore these they this those thus
        to using we when whereas while with""".split(),
    connectors="""a an and are as at be been between but by for from has have in into is nor of on or than
        that the through to via was were which with""".split(),
)


def _analyse(stemmer: Stemmer.Stemmer, words: list[str]) -> tuple[list[bytes], list[bytes]]:
    forms = [normalise(word).encode() for word in words]
    return forms, stemmer.stemWords([form.lower() for form in forms])


@cache
def _shared_vocabulary() -> Vocabulary:
    return Vocabulary(partial(_analyse, Stemmer.Stemmer(RULES["stemmer"], 0)))


def _vocabulary() -> Vocabulary:
    if len(_shared_vocabulary()) > MAX_VOCABULARY:
        _shared_vocabulary.cache_clear()
    return _shared_vocabulary()


@dataclass
class Batch:
    """Several texts joined into one. Character offsets count from the start of the whole."""

    text: str
    """As features see it, with any sentence in capitals put in ordinary case."""
    folded: bytes
    documents: Ints
    """Where each text starts, then where the last ends."""
    starts: Ints
    ends: Ints
    sentences: Ints
    """Each sentence's first token, then the number of tokens."""

    def __post_init__(self) -> None:
        self.vocabulary = _vocabulary()
        self.codes: NDArray[np.uint32] = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), "<u4")
        self.words = self.look_up(self.starts, self.ends)
        self.warnings: list[tuple[int, str]] = []
        """Where a limit was hit, as a character offset, and what was done."""

    @classmethod
    def from_texts(cls, texts: Sequence[str]) -> Batch:
        """Tokenize texts and split them into sentences."""
        batch = cls._split(texts)
        if spans := list(in_capitals(batch.text, batch.folded, batch.starts, batch.sentences)):
            batch = cls._split(recase(texts, spans))
        batch.cut_long_sentences()
        return batch

    @classmethod
    def _split(cls, texts: Sequence[str]) -> Batch:
        text = "\n".join([*texts, ""])
        folded = b"\n".join([*map(fold, texts), b""])
        documents = offsets([len(text) + 1 for text in texts])
        starts, ends = tokenize(folded, documents, _LISTS)
        return cls(
            text, folded, documents, starts, ends, split_sentences(folded, documents, starts, ends, _LISTS)
        )

    @classmethod
    def from_words(cls, sentences: Sequence[Sequence[str]]) -> Batch:
        """One text, of sentences that are already tokenized."""
        words = [word for sentence in sentences for word in sentence]
        text = " ".join([*words, ""])
        bounds = offsets([len(word) + 1 for word in words])
        lengths = offsets([len(sentence) for sentence in sentences])
        return cls(text, fold(text), ints([0, len(text)]), bounds[:-1], bounds[1:] - 1, lengths)

    @property
    def every_sentence(self) -> Ints:
        return np.arange(len(self.sentences) - 1, dtype=np.int32)

    def look_up(self, starts: Ints, ends: Ints) -> Ints:
        """The rows in ``vocabulary.table`` of some spans of the text."""
        return self.vocabulary.lookup(self.text, self.codes, starts, ends)

    def keep_together(self, starts: Ints, ends: Ints) -> None:
        """Join sentences wherever one of these spans, sorted by start, crosses from one to the next.

        The spans' edges part pieces, so a sentence that is left with too many is then cut.
        """
        if inside := begun_within(
            self.starts.take(self.sentences[:-1]), self.documents, ints(starts), ints(ends)
        ):
            self.sentences = np.delete(self.sentences, inside)
            self.cut_long_sentences()
        self._cut_crowded_sentences(starts, ends)

    def _cut_crowded_sentences(self, starts: Ints, ends: Ints) -> None:
        firsts = self.starts.take(self.sentences[:-1])
        if not long_runs(np.concatenate([firsts, self.documents[-1:]]), MAX_PIECES):
            return
        edges = ints(np.sort(np.concatenate([starts, ends])))
        piece_starts, piece_ends, tokens = cut_tokens(self.folded, self.starts, self.ends, edges)
        bounds, cuts = tokens[self.sentences], list[int]()
        for crowded in long_runs(bounds, MAX_PIECES):
            cuts += range(bounds[crowded] + MAX_PIECES, bounds[crowded + 1], MAX_PIECES)
            self.warnings.append((int(firsts[crowded]), f"a sentence was cut every {MAX_PIECES} pieces"))
        if cuts:
            self.starts = ints(np.union1d(self.starts, piece_starts[cuts]))
            self.ends = ints(np.union1d(self.ends, piece_ends[ints(cuts) - 1]))
            self.sentences = ints(
                self.starts.searchsorted([*np.union1d(firsts, piece_starts[cuts]), len(self.text)])
            )
            self.words = self.look_up(self.starts, self.ends)

    def cut_long_sentences(self) -> None:
        """Cut the sentences of more than ``MAX_SENTENCE`` tokens, and record it."""
        cuts: list[int] = []
        for long in long_runs(self.sentences, MAX_SENTENCE):
            first, end = self.sentences[long : long + 2]
            cuts += range(first + MAX_SENTENCE, end, MAX_SENTENCE)
            self.warnings.append((int(self.starts[first]), f"a sentence was cut every {MAX_SENTENCE} tokens"))
        if cuts:
            self.sentences = ints(np.union1d(self.sentences, cuts))
