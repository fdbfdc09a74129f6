"""The built-in tagger and dependency parser."""

from __future__ import annotations

from collections.abc import Sequence

from fastem._kernels.hashing import hash_text
from fastem._kernels.labeller import Labeller
from fastem._kernels.parser import ACTIONS, Parser
from fastem._kernels.perceptron import Table
from fastem._kernels.tagger import Tagger
from fastem._kernels.window import Window, hash_tags
from fastem.arrays import Hashes, Ints
from fastem.storage import Tree
from fastem.syntax.analyser import Parse
from fastem.syntax.batch import Batch
from fastem.syntax.chunker import load_chunker


def window(batch: Batch, tag_hashes: Hashes) -> Window:
    """The kernels' view of a batch."""
    return Window(batch.vocabulary.table, batch.words, batch.sentences, tag_hashes)


def make_tagger(stored: Tree) -> Tagger:
    return Tagger(stored["templates"], stored["forms"], stored["lexicon"])


def make_parser(stored: Tree) -> Parser:
    landmarks = [hash_text(tag) for tag in stored["landmarks"]]
    return Parser(stored["templates"], landmarks, stored["beam"], stored["margin"])


class BuiltinAnalyser:
    """A greedy tagger, a beam parser and an arc labeller, each a hashed linear model."""

    def __init__(self, stored: Tree) -> None:
        self.stored = stored
        self.tags: list[str] = stored["tags"]
        self.labels: list[str] = stored["labels"]
        self._tag_hashes = hash_tags(self.tags)
        self._tagger = make_tagger(stored["tagger"])
        lexicon = stored["tagger"]["lexicon"]
        if lexicon.shape != (len(stored["tagger"]["forms"]), 2) or (lexicon[:, 1] >= len(self.tags)).any():
            raise ValueError("the tagger's table of common words is inconsistent")
        self._parser = make_parser(stored["parser"])
        self._labeller = Labeller(stored["labeller"]["templates"])
        self._tag_weights = Table(stored["tagger"]["weights"], len(self.tags))
        self._action_weights = Table(stored["parser"]["weights"], ACTIONS)
        self._label_weights = Table(stored["labeller"]["weights"], len(self.labels))
        if "chunker" in stored:
            load_chunker(stored["chunker"])  # so that a damaged one shows now

    def tag(self, batch: Batch, sentences: Ints) -> Parse:
        """Tag these sentences, without parsing them."""
        parse = Parse.blank(batch, self.tags, self.labels)
        self._tagger.tag(self._tag_weights, window(batch, self._tag_hashes), sentences, parse.tags)
        return parse

    def parse(self, batch: Batch, sentences: Ints, beam: Sequence[int] = ()) -> Parse:
        """Tag and parse these sentences."""
        parse, view = self.tag(batch, sentences), window(batch, self._tag_hashes)
        self._attach(view, sentences, parse, beam)
        self._labeller.label(self._label_weights, view, sentences, parse.tags, parse.heads, parse.labels)
        return parse

    def _attach(self, view: Window, sentences: Ints, parse: Parse, beam: Sequence[int]) -> int:
        """Find each token's head. Returns the number of weight look-ups."""
        return self._parser.parse(self._action_weights, view, sentences, parse.tags, parse.heads, beam)
