"""Any spaCy pipeline with a parser, as an analyser. It is handed fastem's own tokens and sentences."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from fastem.arrays import Ints
from fastem.errors import FastemError
from fastem.storage import Tree
from fastem.syntax.analyser import Parse
from fastem.syntax.batch import Batch
from fastem.syntax.characters import normalise

_UNUSED = ["ner", "lemmatizer", "senter", "textcat", "merge_entities", "merge_noun_chunks", "merge_subtokens"]
_OBJECTS = {"pobj": "nmod", "pcomp": "advcl"}
_PREPOSITIONS = ("prep", "agent", "dative")


class SpacyAnalyser:
    """A spaCy pipeline, named by its package or its folder."""

    def __init__(self, stored: Tree) -> None:
        import spacy

        self.stored = stored
        name = stored["pipeline"]
        try:
            self._nlp = spacy.load(name, exclude=_UNUSED)
        except OSError:
            raise FastemError(
                f"spaCy cannot find {name!r}; install it, as by: python -m spacy download {name}"
            ) from None
        if not any("token.dep" in self._nlp.get_pipe_meta(pipe).assigns for pipe in self._nlp.pipe_names):
            raise FastemError(f"the spaCy pipeline {name!r} has no dependency parser")
        self._lock = threading.Lock()

    def parse(self, batch: Batch, sentences: Ints, beam: Sequence[int] = ()) -> Parse:
        """Tag and parse these sentences."""
        from spacy.tokens import Doc

        starts, ends = batch.starts.tolist(), batch.ends.tolist()
        spans = [range(batch.sentences[s], batch.sentences[s + 1]) for s in sentences.tolist()]
        tags: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        labels: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        parse, vocab = Parse.blank(batch, [], []), self._nlp.vocab
        docs = (
            Doc(
                vocab,
                words=[normalise(batch.text[starts[i] : ends[i]]) or "_" for i in span],
                sent_starts=[i == span.start for i in span],
            )
            for span in spans
        )
        # Outside a memory zone, spaCy's vocabulary would keep every word that it ever saw.
        with self._lock, self._nlp.memory_zone():
            for span, doc in zip(spans, self._nlp.pipe(docs, batch_size=256), strict=True):
                if len(doc) != len(span):
                    raise FastemError(
                        f"the spaCy pipeline {self.stored['pipeline']!r} merges or splits tokens"
                    )
                heads, names = content_heads(
                    [t.head.i if t.head != t else -1 for t in doc], [t.dep_ for t in doc]
                )
                parse.tags[span.start : span.stop] = [tags[token.tag_ or token.pos_] for token in doc]
                parse.heads[span.start : span.stop] = [
                    head if head < 0 else span.start + head for head in heads
                ]
                parse.labels[span.start : span.stop] = [labels[name] for name in names]
        parse.tag_names, parse.label_names = list(tags), list(labels)
        return parse


def content_heads(heads: list[int], labels: list[str]) -> tuple[list[int], list[str]]:
    """A tree in which each preposition's object has taken its place, as in Universal Dependencies.

    >>> content_heads([-1, 0, 1], ["ROOT", "prep", "pobj"])  # expression of IL-2
    ([-1, 2, 0], ['ROOT', 'case', 'nmod'])
    """
    heads, labels = heads[:], labels[:]
    for child, label in enumerate(labels):
        preposition = heads[child]
        if label in _OBJECTS and preposition >= 0:
            heads = [child if head == preposition else head for head in heads]
            heads[child], heads[preposition] = heads[preposition], child
            labels[child] = _OBJECTS[label] if labels[preposition] in _PREPOSITIONS else labels[preposition]
            labels[preposition] = "case"
    return heads, labels
