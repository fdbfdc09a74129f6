"""Documents and their annotations. Offsets are Python string indices into ``Document.text``."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

LAYOUT = "layout"
"""The key in ``Document.metadata`` by which a text says how it is already segmented."""
SENTENCE_LINES = "sentences"
"""Each line is one sentence."""
TOKEN_LINES = "tokens"
"""Each line is one sentence, and white space parts its tokens."""
ALTERNATIVES = "alternatives"
"""The key in ``Document.metadata`` of ``[start, end]`` spans that may stand for the entities they overlap."""


@dataclass(slots=True)
class Entity:
    """A typed span of text."""

    id: str
    type: str
    start: int
    end: int
    text: str
    given: bool = True
    """Whether it is input to event extraction (``.a1``) or part of the answer (``.a2``)."""
    score: float | None = None
    fragments: tuple[tuple[int, int], ...] = ()
    """The parts of a discontinuous span; empty for a continuous one."""

    def __repr__(self) -> str:
        return f"<Entity {self.id} {self.type} {self.text!r} {self.start}-{self.end}>"


@dataclass(slots=True)
class Trigger:
    """The words that state an event. Events of one type on one span share it."""

    start: int
    end: int
    text: str
    id: str = ""
    fragments: tuple[tuple[int, int], ...] = ()


@dataclass(slots=True)
class Argument:
    """A participant of an event. ``role`` keeps its number, as in ``Theme2``."""

    role: str
    target: Entity | Event


@dataclass(slots=True)
class Event:
    """A typed trigger with its arguments, and modifiers such as ``Negation``."""

    id: str
    type: str
    trigger: Trigger
    arguments: list[Argument] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)
    score: float | None = None

    def __str__(self) -> str:
        from fastem.render.expressions import expression

        return expression(self)

    def __repr__(self) -> str:
        score = "" if self.score is None else f" {self.score:.2f}"
        return f"<Event {self.id} {self}{score}>"


@dataclass(slots=True)
class Relation:
    """A typed link with no trigger, such as coreference."""

    id: str
    type: str
    arguments: list[tuple[str, str]]
    """Pairs of a role and an id. The roles are empty in a symmetric relation."""


@dataclass(slots=True)
class Attribute:
    """A property of the annotation whose id is ``target``. An event's flags are its ``modifiers`` instead."""

    id: str
    type: str
    target: str
    value: str = ""


@dataclass(slots=True)
class Normalisation:
    """A link from the annotation whose id is ``target`` to a database entry, such as ``UniProt:P05112``."""

    id: str
    type: str
    target: str
    reference: str
    text: str = ""


@dataclass(slots=True)
class Note:
    """A comment on the annotation whose id is ``target``."""

    id: str
    type: str
    target: str
    text: str = ""


@dataclass(slots=True)
class Document:
    """A text, which is never rewritten, and what is known about it."""

    id: str
    text: str
    entities: list[Entity] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    equivalences: list[list[str]] = field(default_factory=list)
    """Groups of ids of entities that name the same thing."""
    entities_given: bool = False
    """Whether the input said which entities the text has, even if that is none."""
    metadata: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    """What extraction had to leave out, such as the work past a limit."""
    relations: list[Relation] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    normalisations: list[Normalisation] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def summary(self) -> str:
        """How many entities and events it has, in words."""
        entities, events = len(self.entities), len(self.events)
        return f"{entities} {'entity' if entities == 1 else 'entities'}, {events} event{'s' * (events != 1)}"

    def __repr__(self) -> str:
        text = self.text if len(self.text) <= 60 else self.text[:59] + "…"
        return f"<Document {self.id + ' ' if self.id else ''}{text!r}: {self.summary()}>"

    def _repr_html_(self) -> str:
        """The picture that a notebook shows."""
        from fastem.render.page import fragment

        return fragment(self)


def base_role(role: str) -> str:
    """A role without its number.

    >>> base_role("Theme2")
    'Theme'
    """
    return role.rstrip("0123456789") or role
