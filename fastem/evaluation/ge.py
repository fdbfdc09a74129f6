"""The three tasks of the GE family: ordered arguments, merged duplicates, and given entities by id."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable
from functools import lru_cache

from fastem.document import Argument, Document, Entity, Event, base_role
from fastem.evaluation.matching import THEME, Node, Slot, children_first, count, match, modifier_node
from fastem.evaluation.report import Counts, Review
from fastem.evaluation.spans import (
    PUNCTUATION,
    Extension,
    Span,
    SpanIndex,
    entity_span,
    equivalence_heads,
    trigger_span,
)

EVENT_TYPES = frozenset(
    {
        "Gene_expression",
        "Transcription",
        "Protein_catabolism",
        "Phosphorylation",
        "Localization",
        "Binding",
        "Regulation",
        "Positive_regulation",
        "Negative_regulation",
    }
)
LATER_EVENT_TYPES = frozenset({"Protein_modification", "Ubiquitination", "Acetylation", "Deacetylation"})
"""The types that the task gained in 2013."""
MODIFIERS = frozenset({"Negation", "Speculation"})

_EXTENSION = Extension(frozenset(" " + PUNCTUATION).__contains__, first_step_is_free=True)
_ROLE_ORDER = (THEME, "Cause", "Site", "CSite", "AtLoc", "ToLoc")
_SORTED_TYPE = "Binding"
_NUMBER = re.compile(r"\d{1,18}")


def own_types(gold_types: set[str], task: int) -> frozenset[str]:
    """The types that count: the task's, and any other that the gold documents use."""
    if task == 3:
        return MODIFIERS | gold_types
    return EVENT_TYPES | gold_types | (LATER_EVENT_TYPES if gold_types & LATER_EVENT_TYPES else frozenset())


def skips(gold: Document) -> bool:
    """The official scorer passes over a document with no given entities, predictions and all."""
    return not any(entity.given for entity in gold.entities)


def is_disordered(gold: Document) -> bool:
    """Whether an event's arguments are out of the task's order, which only predictions are put into."""
    return any(
        before.target is not after.target
        for event in gold.events
        if len(event.arguments) > 1
        for before, after in zip(event.arguments, _normalised(event, lambda entity: entity.id), strict=True)
    )


def score(review: Review, strict: bool, task: int) -> dict[str, Counts]:
    """One document's counts by type."""
    gold, predicted = review.gold, review.predicted
    given = {entity.id: entity_span(entity) for entity in gold.entities if entity.given}
    by_span = {span: name for name, span in reversed(given.items())}
    heads = equivalence_heads(gold)

    def gold_id(entity: Entity) -> str | None:
        # A prediction may number the same entities differently, as when it found them itself.
        span = entity_span(entity)
        return entity.id if given.get(entity.id) == span else by_span.get(span)

    gold_nodes, gold_counted = _nodes(gold, gold_id, heads, task, normalise=False)
    nodes, counted = _nodes(predicted, gold_id, heads, task, normalise=True)
    answers: dict[Span, list[Hashable]] = {}
    for entity in gold.entities:
        if not entity.given:
            answers.setdefault(entity_span(entity), []).append(_answer_key(entity))
    triggers = {node.trigger for node in gold_nodes}
    annotated = [*given.values(), *answers, *triggers]
    index = SpanIndex(gold.text, triggers.union(answers), annotated, None if strict else _EXTENSION)

    def entities(key: Hashable) -> Collection[Hashable]:
        if isinstance(key, tuple):
            return [other for span in index.matches(key[1]) for other in answers.get(span, ())]
        return (key,)

    matches = match(gold_nodes, nodes, index.matches, entities, ordered=True, strict=strict)
    counts = count(gold_counted, {node: matches[node] for node in counted}, review)
    for row in counts.values():
        surplus = max(row.predicted_matched - row.gold_matched, 0)
        row.predicted -= surplus
        row.predicted_matched -= surplus
    return counts


def _answer_key(entity: Entity) -> tuple[str, Span]:
    return entity.id, entity_span(entity)


def _nodes(
    document: Document,
    gold_id: Callable[[Entity], str | None],
    heads: dict[str, str],
    task: int,
    normalise: bool,
) -> tuple[list[Node], list[Node]]:
    """All the nodes, children first and with duplicates merged, and those of them that the task counts."""
    events = children_first(document.events)
    node_of = {id(event): Node(event.type, trigger_span(event), [], event) for event in events}
    merged: dict[Hashable, Node] = {}
    referred = set()
    modifiers: dict[tuple[str, Node], None] = {}
    for event in events:
        node = node_of[id(event)]
        for argument in _normalised(event, gold_id) if normalise else event.arguments:
            role, target = argument.role, argument.target
            if task != 2 and ("Site" in role or "Loc" in role):
                continue
            filler: Hashable
            if isinstance(target, Event):
                filler = node_of[id(target)]
                referred.add(filler)
            elif target.given and (name := gold_id(target)) is not None:
                filler = heads.get(name, name)
            else:
                filler = _answer_key(target)
            slot: Slot = (THEME if base_role(role) == THEME else role, filler, None)
            node.slots.append(slot)
        # In a cycle an earlier node already points to this one, so it cannot give way to a twin.
        key = node if node in referred else (node.trigger, event.trigger.id, *node.slots)
        node = node_of[id(event)] = merged.setdefault(key, node)
        for modifier in event.modifiers:
            modifiers[modifier, node] = None
    nodes = list(merged.values())
    if task != 3:
        return nodes, nodes
    counted = [modifier_node(modifier, node) for modifier, node in modifiers]
    return nodes + counted, counted


def _normalised(event: Event, gold_id: Callable[[Entity], str | None]) -> list[Argument]:
    """The arguments in the task's order, a Binding's Themes going by the numbers in their ids."""
    if len(event.arguments) < 2:
        return event.arguments
    arguments = sorted(event.arguments, key=lambda argument: _rank(argument.role))
    if event.type != _SORTED_TYPE:
        return arguments

    def id_number(theme: Argument) -> int:
        target = theme.target
        number = _NUMBER.search((gold_id(target) if isinstance(target, Entity) else None) or target.id)
        return int(number[0]) if number else 0

    themes = [argument for argument in arguments if base_role(argument.role) == THEME]
    rest = [argument for argument in arguments if base_role(argument.role) != THEME]
    renumbered = []
    for place, theme in enumerate(sorted(themes, key=id_number), 1):
        suffix, site_rank = str(place) if place > 1 else "", _rank("Site" + theme.role.removeprefix(THEME))
        renumbered.append(Argument(THEME + suffix, theme.target))
        for number, argument in enumerate(rest):
            if _rank(argument.role) == site_rank:
                renumbered.append(Argument("Site" + suffix, rest.pop(number).target))
                break
    return sorted(renumbered + rest, key=lambda argument: _rank(argument.role))


@lru_cache(maxsize=256)
def _rank(role: str) -> tuple[int, str, int]:
    base = base_role(role)
    place = _ROLE_ORDER.index(base) if base in _ROLE_ORDER else len(_ROLE_ORDER)
    return place, base, int(role[len(base) :][:18] or 1)
