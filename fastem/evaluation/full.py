"""The FULL and CORE criteria: arguments by role, gold duplicates kept, and every entity by its span."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable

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

SECONDARY_ROLES = frozenset({"site", "csite", "sidechain", "contextgene", "atloc", "toloc", "fromloc"})
"""The roles that CORE deletes, in lower case because corpora differ in how they write them."""

_EXTENSION = Extension(lambda letter: letter in PUNCTUATION or letter.isspace(), first_step_is_free=False)
_SITE = "Site"


def score(review: Review, strict: bool, core: bool) -> dict[str, Counts]:
    """One document's counts by type."""
    gold, predicted = review.gold, review.predicted
    gold_nodes, nodes = _nodes(gold, core), _nodes(predicted, core)
    groups = _equivalent_spans(gold)
    used = {
        part
        for node in gold_nodes
        for part in (node.trigger, *(filler for slot in node.slots for filler in slot[1:]))
        if isinstance(part, tuple)
    }.union(groups)
    annotated = used.union(entity_span(entity) for entity in gold.entities if entity.given or not core)
    index = SpanIndex(gold.text, used, annotated, None if strict else _EXTENSION)

    def entities(span: Hashable) -> Collection[Hashable]:
        assert isinstance(span, tuple)
        return {member for found in index.matches(span) for member in groups.get(found, (found,))}

    def equivalents(span: Hashable) -> Collection[Hashable]:
        assert isinstance(span, tuple)
        return groups.get(span, (span,))

    matches = match(gold_nodes, nodes, index.matches, entities, ordered=False, strict=strict)
    twins = match(nodes, nodes, lambda span: (span,), equivalents, ordered=False, strict=True)
    earlier: set[Node] = set()
    claims: Counter[frozenset[Node]] = Counter()
    for node in nodes:
        if not earlier.isdisjoint(twins[node]):
            del matches[node]
        elif found := frozenset(matches[node]):
            claims[found] += 1
            if claims[found] > len(found):
                del matches[node]
        earlier.add(node)
    return count(gold_nodes, matches, review)


def _equivalent_spans(gold: Document) -> dict[Span, set[Span]]:
    """The spans that each span in an equivalence stands for."""
    heads = equivalence_heads(gold)
    members = defaultdict(set)
    for entity in gold.entities if heads else ():
        if entity.id in heads:
            members[heads[entity.id]].add(entity_span(entity))
    return {span: group for group in members.values() for span in group}


def _nodes(document: Document, core: bool) -> list[Node]:
    """The events children first, then the modifiers."""
    events = children_first(document.events)
    if core:
        deleted = _deleted_by_core([*document.events, *events])
        events = [event for event in events if id(event) not in deleted]
    node_of = {id(event): Node(event.type, trigger_span(event), [], event) for event in events}
    modifiers = []
    for event in events:
        node = node_of[id(event)]
        node.slots = _slots(_primary(event) if core else event.arguments, node_of)
        if event.modifiers and not core:
            modifiers += [modifier_node(modifier, node) for modifier in event.modifiers]
    return [*node_of.values(), *modifiers]


def _slots(arguments: list[Argument], node_of: dict[int, Node]) -> list[Slot]:
    """Each Theme with the Site of its number, then the other roles. A repeated argument counts once."""
    rows = []
    for argument in arguments:
        role, target = base_role(argument.role), argument.target
        filler = entity_span(target) if isinstance(target, Entity) else node_of[id(target)]
        rows.append((role, argument.role[len(role) :] or "1", filler))
    if len(rows) == 1:
        return [(rows[0][0], rows[0][2], None)]
    rows = list(dict.fromkeys(rows))
    sites = defaultdict(list)
    for role, number, filler in rows:
        if role == _SITE:
            sites[number].append(filler)
    slots: list[Slot] = [
        (role, filler, sites[number].pop(0) if role == THEME and sites.get(number) else None)
        for role, number, filler in rows
        if role != _SITE
    ]
    slots += [(_SITE, site, None) for unpaired in sites.values() for site in unpaired]
    return list(dict.fromkeys(slots))


def _primary(event: Event) -> list[Argument]:
    return [a for a in event.arguments if base_role(a.role).lower() not in SECONDARY_ROLES]


def _deleted_by_core(events: list[Event]) -> set[int]:
    """The identities of events that repeat an earlier one in their primary roles, and of all above them."""
    first: dict[Hashable, Event] = {}
    parents = defaultdict(list)
    pending = []
    for event in {id(event): event for event in events}.values():
        arguments = set()
        for argument in _primary(event):
            target = argument.target
            parents[id(target)].append(id(event))
            filler = (target.id, entity_span(target)) if isinstance(target, Entity) else id(target)
            arguments.add((base_role(argument.role), filler))
        if (
            first.setdefault((trigger_span(event), event.trigger.id, frozenset(arguments)), event)
            is not event
        ):
            pending.append(id(event))
    deleted = set()
    while pending:
        deleted.add(identity := pending.pop())
        pending += parents.pop(identity, ())
    return deleted
