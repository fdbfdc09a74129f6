"""Recursive event matching, shared by both families of criteria.

Nothing here recurses, so neither deep nesting nor a cycle among events can overflow the stack.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass

from fastem.document import Event
from fastem.evaluation.report import Counts, Review
from fastem.evaluation.spans import Span

THEME = "Theme"

Slot = tuple[str, Hashable, Hashable]
"""A role, its filler and the filler's site or ``None``. A filler is a node, or a key for an entity."""


@dataclass(slots=True, eq=False)
class Node:
    """An event as a family of criteria sees it, or a modifier as an event whose Theme is what it modifies."""

    type: str
    trigger: Span
    slots: list[Slot]
    event: Event


def modifier_node(modifier: str, event: Node) -> Node:
    return Node(modifier, event.trigger, [(THEME, event, None)], event.event)


def children_first(events: Iterable[Event]) -> list[Event]:
    """Each event once, after the events that fill its arguments, as far as cycles allow."""
    order = []
    seen = set()
    stack = [(event, False) for event in events][::-1]
    while stack:
        event, expanded = stack.pop()
        if expanded:
            order.append(event)
        elif id(event) not in seen:
            seen.add(id(event))
            stack.append((event, True))
            for argument in event.arguments:
                if isinstance(argument.target, Event):
                    stack.append((argument.target, False))
    return order


def match(
    gold: list[Node],
    predicted: list[Node],
    triggers: Callable[[Span], Iterable[Span]],
    entities: Callable[[Hashable], Collection[Hashable]],
    *,
    ordered: bool,
    strict: bool,
) -> dict[Node, set[Node]]:
    """The gold nodes that each predicted node matches.

    ``triggers`` and ``entities`` give the gold spans and keys that a predicted one matches. Listing the
    predictions children first lets one pass settle them all.
    """
    index = defaultdict(list)
    for node in gold:
        index[node.type, node.trigger].append(node)
    # Every pair starts as a match and is struck out when its arguments disagree, so equal cycles match.
    as_filler = {
        node: {other for span in triggers(node.trigger) for other in index.get((node.type, span), ())}
        for node in predicted
    }

    def accepted(filler: Hashable) -> Collection[Hashable]:
        if filler is None:
            return (None,)
        return as_filler[filler] if isinstance(filler, Node) else entities(filler)

    agree = _agree_in_order if ordered else _agree_in_any_order

    def agreeing(node: Node, slots: Callable[[Node], list[Slot]]) -> set[Node]:
        if not as_filler[node]:
            return set()
        wanted = [(role, accepted(filler), accepted(site)) for role, filler, site in slots(node)]
        return {other for other in as_filler[node] if agree(slots(other), wanted)}

    cyclic = _refers_forwards(predicted)
    changed = True
    while changed:
        changed = False
        for node in predicted:
            kept = agreeing(node, _all_slots if strict else _themes)
            changed |= cyclic and len(kept) < len(as_filler[node])
            as_filler[node] = kept
    return as_filler if strict else {node: agreeing(node, _all_slots) for node in predicted}


def count(gold: Iterable[Node], matches: dict[Node, set[Node]], review: Review) -> dict[str, Counts]:
    """The counts by type, where the predictions are the keys of ``matches``. Mistakes go to ``review``."""
    counts: defaultdict[str, Counts] = defaultdict(Counts)
    found = set().union(*matches.values())
    for node in gold:
        row = counts[node.type]
        row.gold += 1
        row.gold_matched += node in found
        if node not in found:
            review.missed.append((node.type, node.event))
    for node, matched in matches.items():
        row = counts[node.type]
        row.predicted += 1
        row.predicted_matched += bool(matched)
        (review.right if matched else review.spurious).append((node.type, node.event))
    return dict(counts)


_Wanted = list[tuple[str, Collection[Hashable], Collection[Hashable]]]
"""A prediction's slots, with each filler and site replaced by the gold ones that it matches."""


def _refers_forwards(nodes: list[Node]) -> bool:
    later: set[Hashable] = set(nodes)
    for node in nodes:
        for _, filler, site in node.slots:
            if filler in later or site in later:
                return True
        later.remove(node)
    return False


def _all_slots(node: Node) -> list[Slot]:
    return node.slots


def _themes(node: Node) -> list[Slot]:
    return [(role, filler, None) for role, filler, _ in node.slots if role == THEME]


def _agree_in_order(gold: list[Slot], wanted: _Wanted) -> bool:
    if len(gold) != len(wanted):
        return False
    for (role, filler, site), (wanted_role, fillers, sites) in zip(gold, wanted, strict=True):
        if role != wanted_role or filler not in fillers or site not in sites:
            return False
    return True


def _agree_in_any_order(gold: list[Slot], wanted: _Wanted) -> bool:
    """Each predicted slot takes the first unused gold slot that it matches, with no backtracking."""
    if len(gold) != len(wanted):
        return False
    unused = gold.copy()
    for wanted_role, fillers, sites in wanted:
        for number, (role, filler, site) in enumerate(unused):
            if role == wanted_role and filler in fillers and site in sites:
                del unused[number]
                break
        else:
            return False
    return True
