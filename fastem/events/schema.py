"""What a model can say: its types, roles, event structures and modifiers, all learned from the corpus."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from fastem._kernels.hashing import Index, hash_text, hash_texts
from fastem.arrays import Hashes, ints
from fastem.document import Document, Entity, Event, base_role
from fastem.storage import Tree

GIVEN, SPAN, TRIGGER = range(3)
"""The kinds of node: an entity of the input, one that is predicted (such as a site), and a trigger."""
MAX_ARGUMENTS = 8
_LEADING_ROLES = ("Theme", "Cause")

# What the event corpora, PubTator and the entity corpora call the same things.
_SYNONYMS = (
    ("protein", "gene_or_gene_product", "gene"),
    ("simple_chemical", "chemical", "drug_or_compound"),
    ("organism", "species"),
    ("cell", "cell_type", "cell_line", "cellline"),
)


def learn_schema(
    documents: Sequence[Document],
    groups: Mapping[str, str],
    rivals: Iterable[tuple[str, str]],
    min_structure_count: int,
    rarest_structure: float,
) -> Tree:
    """The stored form of a corpus's schema. A type's commonest structure is kept however rare it is.

    ``rivals`` are pairs of types that can describe the same event, of which the second is preferred.
    """
    events = [event for document in documents for event in document.events]
    entities = [a.target for event in events for a in event.arguments if isinstance(a.target, Entity)]
    structures: dict[str, Counter[tuple[str, ...]]] = {}
    links = set()
    for event in events:
        group = groups.get(event.type, event.type)
        slots = []
        for argument in event.arguments:
            role, target = base_role(argument.role), argument.target
            slots.append(slot(role, isinstance(target, Event)))
            links.add((group, role, groups.get(target.type, target.type)))
        if len(slots) <= MAX_ARGUMENTS:
            structures.setdefault(group, Counter())[tuple(sorted(slots))] += 1
    types = Counter(event.type for event in events)
    return {
        "entities": sorted({e.type for document in documents for e in document.entities if e.given}),
        "spans": sorted({entity.type for entity in entities if not entity.given}),
        "events": dict(sorted(types.items())),
        "groups": {name: groups[name] for name in sorted(types) if name in groups},
        "rivals": [list(pair) for pair in rivals if set(pair) <= set(types)],
        "companions": _companions(documents),
        "links": [list(link) for link in sorted(links)],
        "structures": {
            group: [
                list(slots)
                for slots, count in sorted(counts.items())
                if count
                >= min(max(min_structure_count, rarest_structure * counts.total()), max(counts.values()))
            ]
            for group, counts in sorted(structures.items())
        },
        "modifiers": sorted({modifier for event in events for modifier in event.modifiers}),
    }


def _companions(documents: Sequence[Document]) -> list[list[str]]:
    """The pairs of event types that share a trigger more than once."""
    types = defaultdict(set)
    for number, document in enumerate(documents):
        for event in document.events:
            types[number, event.trigger.end].add(event.type)
    pairs = Counter(pair for names in types.values() for pair in combinations(sorted(names), 2))
    return [list(pair) for pair, count in sorted(pairs.items()) if count > 1]


def slot(role: str, nested: bool) -> str:
    """What a structure says of one argument."""
    return f"{role}:{'event' if nested else 'entity'}"


class Schema:
    """A stored schema as the tables that the detectors use. Types are numbered: given, spans, then events."""

    def __init__(self, stored: Tree) -> None:
        kinds = {GIVEN: stored["entities"], SPAN: stored["spans"], TRIGGER: list(stored["events"])}
        self.numbers = {
            (kind, name): i for i, (kind, name) in enumerate((k, n) for k in kinds for n in kinds[k])
        }
        self.given = {name: number for number, name in enumerate(stored["entities"])}
        self._known = {name.lower(): number for name, number in self.given.items()} | self.given
        self.names: list[str] = [name for _, name in self.numbers]
        self.kinds = ints([kind for kind, _ in self.numbers])
        self.event_types: list[str] = kinds[TRIGGER]
        self.modifiers: list[str] = stored["modifiers"]
        groups = [stored["groups"].get(name, name) for name in self.names]
        self.table: Hashes = np.column_stack(
            [hash_texts(self.names), hash_texts(groups), self.kinds.astype(np.uint64)]
        )

        wide = list(dict.fromkeys(general for general, _ in stored["rivals"]))
        rivals = sorted(stored["rivals"], key=lambda pair: wide.index(pair[0]))
        self.rivals = ints([list(map(self.label, pair)) for pair in rivals]).reshape(-1, 2)
        """Rows of a wide type and a narrower one that can describe the same event."""
        is_span = self.kinds[len(self.given) :] == SPAN
        self.companions = np.eye(len(is_span), dtype=bool) | (is_span[:, None] != is_span)
        """For two of the trigger detector's labels, whether one word can have both."""
        for one, other in (map(self.label, pair) for pair in stored["companions"]):
            self.companions[one, other] = self.companions[other, one] = True

        self.event_groups = sorted(
            {group for group, kind in zip(groups, self.kinds, strict=True) if kind == TRIGGER}
        )
        self.membership = np.array(groups, str)[:, None] == np.array(self.event_groups, str)
        """For each type and event group, whether the one is in the other."""

        links = stored["links"]
        self.roles = sorted({role for _, role, _ in links})
        self.role_hashes = hash_texts(self.roles)
        order = [*(role for role in _LEADING_ROLES if role in self.roles), *self.roles]
        self.role_ranks = ints([order.index(role) for role in self.roles])
        """The order in which an event lists its arguments."""
        distinct, group_numbers = np.unique(groups, return_inverse=True)
        numbers = {name: number for number, name in enumerate(distinct.tolist())}
        allowed = np.zeros((len(distinct), len(distinct), len(self.roles)), bool)
        for source, role, target in links:
            allowed[numbers[source], numbers[target], self.roles.index(role)] = True
        self.allowed_roles = allowed[group_numbers][:, group_numbers]
        """For a trigger's type, a node's type and a role, whether the corpus has such a link."""
        self.allowed_pairs = np.ascontiguousarray(self.allowed_roles.any(axis=2), np.uint8)

        slots = [slot(role, nested) for role in self.roles for nested in (False, True)]
        self.slot_keys = hash_texts(slots).reshape(-1, 2)
        parts: dict[int, bool] = {}
        for group, structures in stored["structures"].items():
            for structure in structures:
                keys = [hash_text(name) for name in structure]
                for part in _subsets(keys):
                    signature = (hash_text(group) + sum(part)) % 2**64
                    parts[signature] = parts.get(signature, False) or len(part) == len(keys)
        self.signatures = Index(np.array(list(parts), np.uint64))
        self.complete = np.array(list(parts.values()), np.uint8)
        self.width = max([1, *(len(s) for structures in stored["structures"].values() for s in structures)])

    def entity_number(self, name: str, names: Mapping[str, str]) -> int | None:
        """The number of an input's entity type: as it is, as ``names`` renames it, or by a common synonym."""
        known = self._known
        if name in known:
            return known[name]
        renamed = names.get(name, name)
        synonyms = next((group for group in _SYNONYMS if renamed.lower() in group), ())
        return next((known[n] for n in (renamed, renamed.lower(), *synonyms) if n in known), None)

    def label(self, event_type: str) -> int:
        """An event type's place among the trigger detector's labels."""
        return self.numbers[TRIGGER, event_type] - len(self.given)

    @property
    def predicted(self) -> list[str]:
        """The trigger detector's labels: every type that is not given."""
        return self.names[len(self.given) :]


def _subsets(items: list[int]) -> Iterable[tuple[int, ...]]:
    return (subset for size in range(len(items) + 1) for subset in combinations(items, size))
