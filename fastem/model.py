"""Loading, saving and running a model."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from fastem import pickling, storage
from fastem.document import Document
from fastem.entities.recogniser import Recogniser
from fastem.errors import FastemError, ModelError
from fastem.events.model import EventModel
from fastem.inputs import Given, batches, prepare
from fastem.storage import Tree
from fastem.syntax.loading import load_analyser

BUNDLED = Path(__file__).parent / "models" / "default"
NO_ENTITIES = (
    "no entities were given and the model has no recogniser, so events that involve entities were not found"
)

Run = Callable[[list[Document]], list[Document]]


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """The model in a folder, or the bundled one."""
    folder = BUNDLED if path is None else Path(path)
    try:
        model = Model(storage.load(folder))
        model.origin = pickling.Origin.of(folder)
        return model
    except FastemError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise ModelError(f"the model in {folder} is damaged: {type(error).__name__}: {error}") from error


class Model:
    """Extracts events from text. Threads may share one."""

    origin: pickling.Origin | None = None
    """The folder that holds exactly this model, if there is one."""

    def __init__(self, parts: dict[str, Tree]) -> None:
        self.parts = parts
        self.analyser = load_analyser(parts["syntax"])
        self.recogniser = Recogniser(parts["entities"], self.analyser) if "entities" in parts else None
        self.events = EventModel(parts["events"]) if "events" in parts else None

    def __call__(
        self,
        text: str | Document,
        entities: Given | None = None,
        *,
        domain: str | None = None,
        types: Collection[str] | None = None,
    ) -> Document:
        """A new document with the events of a text. ``entities`` are ``(start, end, type)``."""
        return self._runner(domain, types)([prepare(text, entities)])[0]

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        workers: int = 1,
        domain: str | None = None,
        types: Collection[str] | None = None,
    ) -> Iterator[Document]:
        """One new document for each input, lazily and in order, the same for any number of workers.

        ``domain`` is for models that depend on the corpus. ``types`` keeps only events of those types, and
        the events and spans that they refer to.
        """
        if isinstance(texts, str | Document):
            raise TypeError("pipe takes several texts; for one, call the model")
        if workers < 1:
            raise FastemError(f"there must be at least one worker, not {workers}")
        run, work = self._runner(domain, types), batches(map(prepare, texts))
        results = map(run, work) if workers == 1 else _in_threads(run, work, workers)
        return (document for batch in results for document in batch)

    def __reduce__(self) -> tuple[Callable[..., Model], tuple[object, ...]]:
        return (pickling.reload, (load, self.origin)) if self.origin else (Model, (self.parts,))

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the model to a folder. Only a model is ever overwritten."""
        storage.save(Path(path), self.parts, overwrite)

    def info(self) -> Tree:
        """What the model can say, and what it was trained on."""
        syntax = self.parts["syntax"]
        name = "builtin" if syntax["analyser"] == "builtin" else f"spacy:{syntax['pipeline']}"
        described = self.events or self.recogniser
        return {"syntax": name, **(described.info() if described else {})}

    def _runner(self, domain: str | None, types: Collection[str] | None) -> Run:
        if self.events is None and self.recogniser is not None:
            if domain is not None or types is not None:
                raise FastemError("this model finds entities alone, so it takes no domain or event types")
            return self.recogniser.annotate
        if self.events is None:
            raise FastemError(
                "this model only parses; train an event model on it with: fastem train --syntax MODEL"
            )
        annotate = self.events.annotator(self.analyser, domain)
        wanted = None if types is None else {types} if isinstance(types, str) else set(types)
        if wanted and (unknown := wanted - set(self.events.types)):
            raise FastemError(
                f"the model has no event type {min(unknown)!r}; it has: {', '.join(self.events.types)}"
            )

        def run(documents: list[Document]) -> list[Document]:
            annotate(documents)
            for document in documents:
                if not document.entities_given and document.text.strip():
                    document.warnings.append(NO_ENTITIES)
                if wanted is not None:
                    _narrow(document, wanted)
            return documents

        return run


def _in_threads(run: Run, work: Iterator[list[Document]], workers: int) -> Iterator[list[Document]]:
    """The kernels release the GIL, so threads run side by side with no copy of the model or the results."""
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[list[Document]]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        while True:
            try:
                pending.append(pool.submit(run, next(work)))
            except Exception as end:  # of the input, good or bad: first hand over what is under way
                yield from (future.result() for future in pending)
                if isinstance(end, StopIteration):
                    return
                raise
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _narrow(document: Document, types: set[str]) -> None:
    needed: set[int] = set()
    for event in reversed(document.events):  # an event comes after its arguments
        if event.type in types or id(event) in needed:
            needed.update([id(event), *(id(argument.target) for argument in event.arguments)])
    document.events = [event for event in document.events if id(event) in needed]
    document.entities = [entity for entity in document.entities if entity.given or id(entity) in needed]
