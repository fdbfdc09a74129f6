"""The ``events`` part of a model: one extractor, or one for each domain."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from fastem.errors import FastemError
from fastem.events.detection import Detected
from fastem.events.extractor import Extractor
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser


class EventModel:
    """Runs what any of the five methods trained."""

    def __init__(self, stored: Tree) -> None:
        self.stored = stored
        self.domains: list[str] = stored.get("domains", [])
        advisers = [Extractor(adviser) for adviser in stored.get("advisers", [])]
        self._extractors = [
            Extractor(extractor, advisers[:i] + advisers[i + 1 :])
            for i, extractor in enumerate(stored["extractors"])
        ]
        self.types = sorted({name for extractor in self._extractors for name in extractor.schema.event_types})

    @property
    def entity_types(self) -> list[str]:
        return sorted({name for extractor in self._extractors for name in extractor.schema.given})

    def takes(self, entity_type: str) -> bool:
        """Whether entities of a type can be arguments."""
        names = self.stored["entity_names"]
        return any(own.schema.entity_number(entity_type, names) is not None for own in self._extractors)

    def detector(self, analyser: Analyser, domain: str | None) -> Callable[..., Detected]:
        """``Extractor.detect`` for a domain, which still needs some documents and their batch."""
        extractor, adapted = self.extractor(domain), self.stored["method"] == "easyadapt"
        domain = (domain or self.domains[0]) if adapted else None
        return partial(extractor.detect, analyser=analyser, names=self.stored["entity_names"], domain=domain)

    def extractor(self, domain: str | None) -> Extractor:
        """The one that serves a domain."""
        if domain is None and len(self.domains) == 1:
            domain = self.domains[0]
        if domain is not None and not self.domains:
            raise FastemError("this model is the same for every domain; leave --domain (domain=) out")
        if self.domains and domain not in self.domains:
            problem = (
                "this model depends on the domain" if domain is None else f"there is no domain {domain!r}"
            )
            raise FastemError(f"{problem}; give --domain (domain=) one of: {', '.join(self.domains)}")
        return self._extractors[
            0 if domain is None or len(self._extractors) == 1 else self.domains.index(domain)
        ]

    def info(self) -> Tree:
        """The method, the corpora, and the vocabulary, with each event type's number of training examples."""
        schemas = [extractor["schema"] for extractor in self.stored["extractors"]]
        return {
            "method": self.stored["method"],
            "domains": self.domains,
            "corpora": self.stored["corpora"],
            "entity_types": self.entity_types,
            "entity_names": self.stored["entity_names"],
            "event_types": {
                name: sum(schema["events"].get(name, 0) for schema in schemas) for name in self.types
            },
            "roles": sorted({role for extractor in self._extractors for role in extractor.schema.roles}),
            "modifiers": sorted({name for schema in schemas for name in schema["modifiers"]}),
            "estimate": self.stored.get("estimate", {}),
        }


def with_settings(part: Tree, **settings: object) -> Tree:
    """An ``events`` part with some settings changed in each of its extractors."""
    return part | {
        "extractors": [own | {"settings": own["settings"] | settings} for own in part["extractors"]]
    }
