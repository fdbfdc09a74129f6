"""Loading, saving and running a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from fastem import storage
from fastem.document import Document
from fastem.entities.lexicon import Lexicon, Names, store_lexicon
from fastem.entities.recogniser import Recogniser
from fastem.errors import FastemError, ModelError
from fastem.events.model import EventModel
from fastem.inputs import Given, batches, prepare
from fastem.pipeline import Pipeline
from fastem.storage import Tree
from fastem.syntax.loading import load_analyser
from fastem.workers import check_workers, in_threads

BUNDLED = Path(__file__).parent / "models" / "default"

Place = str | os.PathLike[str]


def load(
    path: Place | None = None, *, ner: Place | Model | None = None, lexicon: Names | None = None
) -> Model:
    """The model in a folder, or the bundled one. ``ner`` and ``lexicon`` are as for ``Model.using``."""
    folder = BUNDLED if path is None else Path(path)
    try:
        name, parts = storage.load(folder)
        model = Model(parts)
    except FastemError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise ModelError(f"the model in {folder} is damaged: {type(error).__name__}: {error}") from error
    model.name, model.folder = name, folder.resolve()
    return model.using(ner=ner, lexicon=lexicon)


@lru_cache(maxsize=4)
def _reload(folder: Path, name: str) -> Model:
    """A pool sends its model with every task, and a process should load it only once."""
    model = load(folder)
    if model.name != name:
        raise ModelError(f"the model in {folder} has been replaced since it was loaded; load it again")
    return model


class Model:
    """Extracts entities and events from text. Threads may share one."""

    folder: Path | None = None
    """The folder that holds exactly this model, if it was loaded from one."""

    def __init__(self, parts: dict[str, Tree]) -> None:
        self.parts = parts
        self.analyser = load_analyser(parts["syntax"])
        self.events = EventModel(parts["events"]) if "events" in parts else None
        self.lexicon = Lexicon(parts["lexicon"]) if "lexicon" in parts else None
        self.recogniser = None
        if entities := parts.get("entities"):
            analyser = load_analyser(entities["syntax"]) if "syntax" in entities else self.analyser
            self.recogniser = Recogniser(entities, analyser)

    @cached_property
    def name(self) -> str:
        """A digest of the model's content, which each of its results carries."""
        return storage.name_of(storage.encode(self.parts)[storage.MANIFEST])

    def __call__(
        self,
        text: str | Document,
        entities: Given | str | None = None,
        *,
        domain: str | None = None,
        types: Collection[str] | None = None,
        min_score: float = 0.0,
    ) -> Document:
        """A new document with a text's entities and events.

        ``entities`` are ``(start, end, type)``, in place of the recogniser's, or a mode as for ``pipe``.
        """
        mode, given = (entities, None) if isinstance(entities, str) else ("auto", entities)
        return Pipeline(self, mode, domain, types, min_score)([prepare(text, given)])[0]

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        workers: int = 1,
        entities: str = "auto",
        domain: str | None = None,
        types: Collection[str] | None = None,
        min_score: float = 0.0,
    ) -> Iterator[Document]:
        """One new document for each input, lazily and in order, the same for any number of workers.

        ``entities`` is ``given`` to use the input's, ``predict`` to find them, or ``auto`` to find them
        where the input does not say. ``domain`` is for models that depend on the corpus. ``types`` keeps only
        events of those types, and ``min_score`` only the events and found entities that score at least that.
        Whatever a kept event refers to stays too.
        """
        if isinstance(texts, str | Document):
            raise TypeError("pipe takes several texts; for one, call the model")
        check_workers(workers)
        run, work = Pipeline(self, entities, domain, types, min_score), batches(map(prepare, texts))
        results = map(run, work) if workers == 1 else in_threads(run, work, workers)
        return (document for batch in results for document in batch)

    def using(self, *, ner: Place | Model | None = None, lexicon: Names | None = None) -> Model:
        """This model with another's recogniser, or a lexicon: a file, or rows of name, type and id."""
        parts: dict[str, Tree] = {}
        if ner is not None:
            other = ner if isinstance(ner, Model) else load(ner)
            if other.recogniser is None:
                raise FastemError("the model named by --ner (ner=) has no entity recogniser")
            if self.events and not any(map(self.events.takes, other.recogniser.types)):
                raise FastemError(
                    f"the recogniser finds {', '.join(other.recogniser.types)}, "
                    f"but the events need {', '.join(self.events.entity_types)}"
                )
            own_syntax = {"syntax": other.parts["syntax"]} if other.recogniser.needs_tags else {}
            parts["entities"] = own_syntax | other.parts["entities"]
        if lexicon is not None:
            parts["lexicon"] = store_lexicon(lexicon)
        return Model(self.parts | parts) if parts else self

    def __reduce__(self) -> tuple[Callable[..., Model], tuple[object, ...]]:
        """A loaded model is pickled as its folder, so that worker processes map the same files."""
        return (_reload, (self.folder, self.name)) if self.folder else (Model, (self.parts,))

    def save(self, path: Place, *, overwrite: bool = False) -> None:
        """Write the model to a folder. Only a model is ever overwritten."""
        storage.save(Path(path), self.parts, overwrite)

    def info(self) -> Tree:
        """What the model can say, and what it was trained on."""
        syntax = self.parts["syntax"]
        analyser = "builtin" if syntax["analyser"] == "builtin" else f"spacy:{syntax['pipeline']}"
        facts: Tree = {"name": self.name, "syntax": analyser}
        if self.events is None:
            return facts | (self.recogniser.info() if self.recogniser else {})
        found = self.recogniser.info() if self.recogniser else {}
        return facts | self.events.info() | {f"recogniser_{key}": value for key, value in found.items()}
