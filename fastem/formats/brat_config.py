"""brat's ``annotation.conf``, which declares the types that a folder uses."""

from __future__ import annotations

from collections import defaultdict

from fastem.document import Document, base_role

NAME = "annotation.conf"


class Config:
    """Gathers types from documents as they pass."""

    def __init__(self) -> None:
        self._entities: set[str] = set()
        self._events: dict[str, dict[str, set[str]]] = {}
        self._relations = {"<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"}
        self._attributes: dict[str, set[str]] = defaultdict(set)

    def add(self, document: Document) -> None:
        self._entities.update(entity.type for entity in document.entities)
        for event in document.events:
            roles = self._events.setdefault(event.type, defaultdict(set))
            for argument in event.arguments:
                roles[base_role(argument.role)].add(argument.target.type)
            for modifier in event.modifiers:
                self._attributes[modifier].add("")
        for attribute in document.attributes:
            self._attributes[attribute.type].add(attribute.value)
        links = [(relation.type, [role for role, _ in relation.arguments]) for relation in document.relations]
        for name, ends in links + [("Equiv", [])] * bool(document.equivalences):
            symmetric = "Arg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive"
            self._relations.add(
                f"{name}\t{', '.join(f'{end}:<ANY>' for end in ends) if any(ends) else symmetric}"
            )

    def text(self) -> str:
        events = [
            f"{name}\t" + ", ".join(f"{role}*:{'|'.join(sorted(roles[role]))}" for role in sorted(roles))
            for name, roles in self._events.items()
        ]
        attributes = [
            f"{name}\tArg:<ANY>" + (f", Value:{'|'.join(sorted(values - {''}))}" if any(values) else "")
            for name, values in self._attributes.items()
        ]
        parts = {
            "entities": self._entities,
            "relations": self._relations,
            "events": events,
            "attributes": attributes,
        }
        return "\n".join(
            f"[{title}]\n" + "".join(f"{line.rstrip()}\n" for line in sorted(lines))
            for title, lines in parts.items()
        )
