"""The chunker: the tagger's machinery, with each word's part of speech in place of its usual tags."""

from __future__ import annotations

import numpy as np

from fastem._kernels.hashing import hash_texts
from fastem._kernels.perceptron import Table
from fastem._kernels.tagger import Tagger
from fastem._kernels.window import Window, hash_tags
from fastem.arrays import Ints
from fastem.storage import Tree
from fastem.syntax.analyser import Parse
from fastem.syntax.batch import Batch


def chunk_tagger(templates: list[str]) -> Tagger:
    return Tagger(templates, np.zeros(0, np.uint64), np.zeros((0, 2), np.int32))


def load_chunker(stored: Tree) -> tuple[Tagger, Table]:
    return chunk_tagger(stored["templates"]), Table(stored["weights"], len(stored["tags"]))


def chunk_window(batch: Batch, parse: Parse, chunks: list[str]) -> Window:
    tags = hash_texts(parse.tag_names)[parse.tags]
    return Window(batch.vocabulary.table, batch.words, batch.sentences, hash_tags(chunks), tags)


def chunk(stored: Tree, batch: Batch, parse: Parse) -> Ints:
    """For each token of a tagged batch, the place of its IOB2 chunk tag in ``stored["tags"]``."""
    chunks, view = np.zeros_like(parse.tags), chunk_window(batch, parse, stored["tags"])
    tagger, weights = load_chunker(stored)
    tagger.tag(weights, view, batch.every_sentence, chunks)
    return chunks
