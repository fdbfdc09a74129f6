"""Corpus statistics: sizes, the types that each corpus has, and the events that it could lend another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from fastem.document import Document
from fastem.evaluation.tables import format_table


@dataclass(slots=True)
class CorpusCounts:
    """One corpus's size, and its annotations by type."""

    documents: int
    sentences: int
    words: int
    entities: Counter[str]
    """The given ones."""
    events: Counter[str]
    hedges: Counter[str]

    @classmethod
    def of(cls, documents: Sequence[Document], sentences: int, words: int) -> CorpusCounts:
        """The caller counts the sentences and words, since they depend on a tokenizer."""
        events = [event for document in documents for event in document.events]
        return cls(
            len(documents),
            sentences,
            words,
            Counter(entity.type for document in documents for entity in document.entities if entity.given),
            Counter(event.type for event in events),
            Counter(modifier for event in events for modifier in event.modifiers),
        )

    def sizes(self) -> dict[str, int]:
        return {
            "documents": self.documents,
            "entities": self.entities.total(),
            "events": self.events.total(),
            "hedges": self.hedges.total(),
            "sentences": self.sentences,
            "words": self.words,
        }


@dataclass(slots=True)
class Statistics:
    """Several corpora's counts. ``str(statistics)`` is their tables."""

    corpora: dict[str, CorpusCounts]
    notes: list[str] = field(default_factory=list)

    def transferable(self, source: str, target: str) -> int:
        """How many of the source's events have a type that the target has too."""
        events = self.corpora[source].events
        return sum(events[name] for name in self.corpora[target].events)

    def received(self, target: str) -> int:
        """The events that all the other corpora can transfer to the target."""
        return sum(self.transferable(source, target) for source in self.corpora if source != target)

    def ratio(self, target: str) -> float:
        """Received events for each of the target's own."""
        return self.received(target) / max(self.corpora[target].events.total(), 1)

    def to_json(self) -> dict[str, Any]:
        return {
            name: {
                **counts.sizes(),
                "entity_types": dict(sorted(counts.entities.items())),
                "event_types": dict(sorted(counts.events.items())),
                "hedge_types": dict(sorted(counts.hedges.items())),
                "transferable_to": {t: self.transferable(name, t) for t in self.corpora if t != name},
                "received": self.received(name),
                "ratio": self.ratio(name),
            }
            for name, counts in self.corpora.items()
        }

    def __str__(self) -> str:
        counts = self.corpora.values()
        tables = [
            self._matrix("Size", [corpus.sizes() for corpus in counts], ordered=False),
            self._matrix("Entity type", [corpus.entities for corpus in counts]),
            self._matrix("Event type", [corpus.events for corpus in counts]),
        ]
        return "\n\n".join([*tables, self._transfers()] if len(counts) > 1 else tables)

    def _matrix(self, heading: str, columns: Sequence[dict[str, int]], ordered: bool = True) -> str:
        names: Iterable[str] = dict.fromkeys(name for column in columns for name in column)
        rows = [
            [name, *(c.get(name, "-") for c in columns)] for name in (sorted(names) if ordered else names)
        ]
        return format_table([[heading, *self.corpora], *rows])

    def _transfers(self) -> str:
        names = list(self.corpora)
        return format_table(
            [
                ["Transferable to", *names],
                *([f"from {s}", *("-" if s == t else self.transferable(s, t) for t in names)] for s in names),
                ["SUM", *map(self.received, names)],
                ["RATIO", *(f"{self.ratio(name):.3g}" for name in names)],
            ]
        )
