"""One batch of documents through a model's stages."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from fastem.arrays import owners
from fastem.document import Document, Entity, Event
from fastem.entities.abbreviations import follow_definitions
from fastem.errors import FastemError
from fastem.events.assembly import Assembler
from fastem.syntax.batch import Batch
from fastem.syntax.layout import segment

if TYPE_CHECKING:
    from fastem.model import Model

MODES = ("auto", "given", "predict")
NO_ENTITIES = "the input gives no entities and none were looked for, so the events that need them are missing"


class Pipeline:
    """A model and the choices of one call, checked before any text is read."""

    def __init__(
        self, model: Model, mode: str, domain: str | None, types: Collection[str] | None, min_score: float
    ) -> None:
        if not 0 <= min_score <= 1:
            raise FastemError(f"--min-score (min_score=) lies between 0 and 1, not at {min_score}")
        if mode not in MODES:
            raise FastemError(f"entities are a list or one of {', '.join(MODES)}, not {mode!r}")
        self._can_find = model.recogniser is not None or model.lexicon is not None
        if mode == "predict" and not self._can_find:
            raise FastemError("this model has no entity recogniser; name one with --ner (ner=)")
        self._model, self._name, self._mode, self._min_score = model, model.name, mode, min_score
        self._types = None if types is None else {types} if isinstance(types, str) else set(types)
        if model.events is not None:
            self._detect = model.events.detector(model.analyser, domain)
            if unknown := (self._types or set()) - set(model.events.types):
                raise FastemError(
                    f"the model has no event type {min(unknown)!r}; it has: {', '.join(model.events.types)}"
                )
        elif not self._can_find:
            raise FastemError(
                "this model only parses; train an event model on it with: fastem train --syntax MODEL"
            )
        elif domain is not None or types is not None:
            raise FastemError("this model finds entities alone, so it takes no domain or event types")
        elif mode == "auto":  # or there would be nothing for it to do
            self._mode = "predict"

    def __call__(self, documents: list[Document]) -> list[Document]:
        model, batch = self._model, segment(documents)
        bare = [document for document in documents if self._lacks_entities(document)]
        if bare:
            self._find_entities(bare, batch if len(bare) == len(documents) else segment(bare))
        if model.lexicon is not None:
            model.lexicon.apply(documents, batch, {id(document) for document in bare})
        if model.recogniser is not None or model.lexicon is not None:
            for document in bare:
                follow_definitions(document)
        if model.events is not None:
            Assembler(self._detect(documents, batch), documents).assemble()
        _report(documents, batch)
        for document in documents:
            document.model = self._name
            if not document.entities_given and document.text.strip():
                document.warnings.append(NO_ENTITIES)
        if self._types is not None or self._min_score:
            found = {id(document) for document in bare}
            for document in documents:
                _narrow(document, self._types, self._min_score, id(document) in found)
        return documents

    def _lacks_entities(self, document: Document) -> bool:
        return self._mode == "predict" or (
            self._mode == "auto" and self._can_find and not document.entities_given
        )

    def _find_entities(self, documents: list[Document], batch: Batch) -> None:
        for document in documents:
            document.entities, document.entities_given, document.equivalences = [], True, []
            document.attributes, document.normalisations, document.notes = [], [], []
        if self._model.recogniser is not None:
            self._model.recogniser.annotate(documents, batch)
            _report(documents, batch)


def _report(documents: list[Document], batch: Batch) -> None:
    for offset, message in batch.warnings:
        warnings = documents[owners(batch.documents, offset).item()].warnings
        if message not in warnings:
            warnings.append(message)


def _narrow(document: Document, types: set[str] | None, min_score: float, found: bool) -> None:
    """Keep the events that are wanted, what they refer to, and the entities that were given or are sure."""

    def sure(item: Entity | Event) -> bool:
        return item.score is None or item.score >= min_score

    needed: set[int] = set()
    for event in reversed(document.events):  # an event comes after its arguments
        if (sure(event) and (types is None or event.type in types)) or id(event) in needed:
            needed.update([id(event), *(id(argument.target) for argument in event.arguments)])
    document.events = [event for event in document.events if id(event) in needed]
    kept = [e for e in document.entities if id(e) in needed or (e.given and (not found or sure(e)))]
    dropped = {entity.id for entity in document.entities} - {entity.id for entity in kept}
    groups = ([member for member in group if member not in dropped] for group in document.equivalences)
    document.entities, document.equivalences = kept, [group for group in groups if len(group) > 1]
    document.normalisations = [link for link in document.normalisations if link.target not in dropped]
