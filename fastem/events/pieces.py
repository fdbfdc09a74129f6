"""A batch of documents cut into pieces, the vertices of the event graph."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from fastem._kernels.graph import FUNCTIONS, Graph
from fastem._kernels.hashing import hash_texts
from fastem._kernels.pieces import cut_tokens
from fastem._kernels.words import ATTRIBUTES
from fastem.arrays import Hashes, Ints, ints, owners, rows_of
from fastem.document import Document, Entity
from fastem.events.schema import Schema
from fastem.syntax.analyser import Analyser
from fastem.syntax.batch import Batch

_KEY, _FAMILY = ATTRIBUTES.index("key"), ATTRIBUTES.index("family")
_FUNCTIONS = {
    label: FUNCTIONS.index(function)
    for function, labels in {
        "marker": "case mark",
        "subject": "nsubj nsubjpass nsubj:pass",
        "punctuation": "punct",
        "conjunct": "conj",
        "apposition": "appos",
        "part": "compound nn dep flat nummod",
    }.items()
    for label in labels.split()
}


@lru_cache(maxsize=8)
def _meanings(tags: tuple[str, ...], labels: tuple[str, ...]) -> tuple[Hashes, Hashes, Ints]:
    """The hash of each tag and label, and each label's function."""
    return hash_texts(tags), hash_texts(labels), ints([_FUNCTIONS.get(label, 0) for label in labels])


class Pieces:
    """Documents' tokens, cut at hyphens, slashes and the edges of their given entities.

    ``names`` renames entity types. Entities whose type the schema lacks take no part.
    """

    def __init__(
        self, documents: Sequence[Document], batch: Batch, schema: Schema, names: Mapping[str, str]
    ) -> None:
        self.batch = batch
        numbers: dict[str, int | None] = {}
        entities: list[Entity] = []
        spans: list[int] = []
        for offset, document in zip(batch.documents.tolist(), documents, strict=False):
            for entity in (entity for entity in document.entities if entity.given):
                if entity.type not in numbers:
                    numbers[entity.type] = schema.entity_number(entity.type, names)
                if (number := numbers[entity.type]) is not None:
                    entities.append(entity)
                    spans += (offset + entity.start, offset + entity.end, number)
                elif entity.score is None:  # a recogniser may well find more types than events take
                    batch.warnings.append((offset, f"the model does not know the entity type {entity.type}"))
        table = ints(spans).reshape(-1, 3)
        order = np.lexsort((-table[:, 1], table[:, 0]))
        starts, ends, types = table.T.take(order, axis=1)
        batch.keep_together(starts, ends)

        self.starts, self.ends, self.tokens = cut_tokens(
            batch.folded, batch.starts, batch.ends, np.sort(np.concatenate([starts, ends]))
        )
        self.sentences: Ints = self.tokens[batch.sentences]
        self.words = batch.look_up(self.starts, self.ends)
        self.keys: Hashes = batch.vocabulary.table[:, _KEY][self.words]
        self.families: Hashes = batch.vocabulary.table[:, _FAMILY][self.words]

        firsts, lasts = self.locate(starts, ends)
        found = (firsts <= lasts).nonzero()[0]
        self.entities = [entities[i] for i in order.take(found).tolist()]
        self.entity_spans = rows_of(firsts.take(found), lasts.take(found))
        self.entity_types = types.take(found)
        self.entity_hashes = schema.table[:, 0].take(self.entity_types)

    def locate(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Each span's first and last piece, within one sentence. Mere white space ends before it starts."""
        firsts = self.ends.searchsorted(starts, "right")
        limits = self.sentences.take(self.sentences.searchsorted(firsts, "right"), mode="clip")
        return ints(firsts), ints(np.minimum(self.starts.searchsorted(ends), limits) - 1)

    def documents_of(self, pieces: Ints) -> Ints:
        """The number of each piece's document."""
        return owners(self.batch.documents, self.starts[pieces])

    def graph(self, analyser: Analyser, sentences: Ints, beam: Sequence[int] = ()) -> Graph:
        """Parse these sentences. The others' pieces are left unconnected."""
        parse = analyser.parse(self.batch, sentences, beam)
        return Graph(
            self.batch.folded,
            self.batch.vocabulary.table,
            self,
            parse,
            *_meanings(tuple(parse.tag_names), tuple(parse.label_names)),
            self.entity_spans,
            self.entity_hashes,
        )

    def warn(self, pieces: Ints, message: str) -> None:
        """Record that a limit was hit at these pieces."""
        self.batch.warnings += [(int(self.starts[piece]), message) for piece in pieces.tolist()]
