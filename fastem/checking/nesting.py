"""How a document's events and spans lie within each other."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fastem.document import Entity, Event


def depths(events: Sequence[Event]) -> list[int | None]:
    """Each event's depth, which is 1 if no argument is an event, and ``None`` if it leads to a cycle."""
    known = set(map(id, events))
    below = {id(event): {id(a.target) for a in event.arguments} & known for event in events}
    above = defaultdict(list)
    for event, targets in below.items():
        for target in targets:
            above[target].append(event)
    found = {event: 1 for event, targets in below.items() if not targets}
    settled = list(found)
    for target in settled:  # it grows, in the order of depth
        for event in above[target]:
            below[event].remove(target)
            if not below[event]:
                found[event] = found[target] + 1
                settled.append(event)
    return [found.get(id(event)) for event in events]


def overlapped(entities: Sequence[Entity]) -> Iterator[tuple[Entity, Entity]]:
    """Each entity that yields when the longest are kept first, and one that it yields to."""
    kept: list[Entity] = []
    for entity in sorted(entities, key=lambda e: (e.start - e.end, e.start, e.type)):
        at = bisect_right(kept, entity.start, key=lambda e: e.end)
        if at < len(kept) and kept[at].start < entity.end:
            yield entity, kept[at]
        else:
            kept.insert(at, entity)
