"""What a configuration says about corpora and their types."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from fastem.corpora.harmonising import harmonise
from fastem.corpora.rules import Rule
from fastem.document import Document


@dataclass(frozen=True)
class Section:
    """All that applies to one corpus, the top-level rules included."""

    rules: tuple[Rule, ...] = ()
    scope: frozenset[str] | None = None
    partial_scope: frozenset[str] = frozenset()
    domains: dict[str, re.Pattern[str]] = field(default_factory=dict)
    licence: str = ""
    credit: str = ""
    entity_scope: frozenset[str] | None = None
    conventions: str = ""

    def domain(self, document_id: str) -> str | None:
        """The first domain whose pattern occurs in the id."""
        return next((name for name, pattern in self.domains.items() if pattern.search(document_id)), None)


@dataclass(frozen=True)
class Config:
    """A vocabulary, and the rules that bring corpora into it. ``Config()`` changes nothing."""

    groups: dict[str, str] = field(default_factory=dict)
    """From an event type to the group that stands for it after the trigger stage."""
    parents: dict[str, str] = field(default_factory=dict)
    """From a type to the wider type that it is a kind of."""
    overlaps: list[tuple[str, str]] = field(default_factory=list)
    """Types that are never each other's negatives. The first wins when both fire."""
    min_structure_count: int | None = None
    entity_names: dict[str, str] = field(default_factory=dict)
    """Every section's renamings of entity types, each leading to a final name."""
    sections: dict[str, Section] = field(default_factory=dict, repr=False)
    default: Section = field(default_factory=Section, repr=False)
    """For a corpus that has no section."""

    def section(self, corpus_name: str) -> Section:
        return self.sections.get(corpus_name, self.default)

    def harmonise(self, document: Document, corpus_name: str = "") -> Document:
        """A copy in this vocabulary. Harmonising the copy again changes nothing."""
        return harmonise(document, self.section(corpus_name).rules)
