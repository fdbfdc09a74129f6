"""Which entities lie within others, and so which types are found in a layer of their own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from fastem.corpora import Corpus
from fastem.document import Document, Entity
from fastem.storage import Tree


class Nesting:
    """What the corpora show of one type within another."""

    def __init__(self, corpora: Sequence[Corpus], recipe: Tree) -> None:
        found = [[pair for document in corpus.documents for pair in _nested(document)] for corpus in corpora]
        self.flat = {corpus.name for corpus, own in zip(corpora, found, strict=True) if not own}
        """The corpora that never mark one span within another, and so are silent on what their spans hold."""
        counts = Counter(
            (a.type, b.type) for own in found for a, b in own if a.given and b.given and a.type != b.type
        )
        self.pairs = {pair for pair, count in counts.items() if count >= recipe["pair"]}
        """The types of an inner entity and of one that can hold it."""
        held = Counter(inner for inner, _ in counts.elements())
        least = max(recipe["least"], recipe["share"] * held.total())
        types = {e.type for corpus in corpora for d in corpus.documents for e in d.entities if e.given}
        inner = {name for name, count in held.items() if count >= least}
        self.layers = [sorted(layer) for layer in (types - inner, inner) if layer]
        """The types of each layer, the outer one first."""


def _nested(document: Document) -> Iterator[tuple[Entity, Entity]]:
    """Each entity that lies within a longer one, with the one that reaches furthest."""
    outer = None
    for entity in sorted(document.entities, key=lambda e: (e.start, -e.end)):
        if outer is None or entity.end > outer.end:
            outer = entity
        elif (entity.start, entity.end) != (outer.start, outer.end):
            yield entity, outer
