"""A named set of documents, and how a path or documents become one."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from fastem.document import Document
from fastem.formats import read
from fastem.formats.registry import split_name

SPLITS = ("train", "devel", "dev", "test")


@dataclass
class Corpus:
    """Documents that were annotated by one set of conventions."""

    name: str
    documents: list[Document] = field(repr=False)
    scope: frozenset[str] | None = None
    """The event types that it annotates wherever they occur; ``None`` if they are to be inferred."""
    domains: list[str] = field(default_factory=list, repr=False)
    """Each document's domain, which is the corpus's name unless the configuration splits it."""
    licence: str = ""
    credit: str = ""
    excluded: int = 0
    """How many documents an exclusion took out."""
    partial_scope: frozenset[str] = frozenset()
    """The event types that it annotates only in some structures, so that its silence on them says nothing."""
    entity_scope: frozenset[str] | None = None
    """The entity types that it annotates wherever they occur; ``None`` if they are to be inferred."""
    conventions: str = ""
    """A name that it shares with the corpora that draw entities' boundaries as it does."""

    def __post_init__(self) -> None:
        self.domains = self.domains or [self.name] * len(self.documents)

    def describe(self) -> dict[str, object]:
        """What a model records of it."""
        return {
            "name": self.name,
            "documents": len(self.documents),
            "licence": self.licence,
            "credit": self.credit,
        }


CorpusSource = str | os.PathLike[str] | Iterable[Document] | Corpus


def corpus_home(path: str | os.PathLike[str]) -> Path:
    """The folder or file that stands for the whole corpus of which ``path`` may be a split."""
    # Links are not followed, since the name that the user gave a link is the one that they mean.
    place = Path(os.path.normpath(Path(path).absolute()))
    stem = place.name if place.is_dir() else split_name(place.name)[0]
    return place.parent if stem.lower() in SPLITS else place.parent / stem


def corpus_name(source: CorpusSource) -> str:
    """The name that a configuration's sections go by. Bare documents have none.

    >>> corpus_name("events/GE11/train"), corpus_name("events/mine.jsonl")
    ('GE11', 'mine')
    """
    if isinstance(source, Corpus):
        return source.name
    return corpus_home(source).name if isinstance(source, str | os.PathLike) else ""


def free_name(name: str, taken: Container[str]) -> str:
    """The name, with a number if it is taken."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}-{number}"
    return free


def documents_of(source: CorpusSource, encoding: str, answers: bool = True) -> Iterator[Document]:
    """A source's documents as they are."""
    if isinstance(source, str | os.PathLike):
        source = read(source, encoding=encoding, answers=answers)
    for document in source.documents if isinstance(source, Corpus) else source:
        if not isinstance(document, Document):
            raise TypeError(
                f"a corpus is a path or an iterable of documents, not of {type(document).__name__}"
            )
        yield document


def listed(sources: Iterable[CorpusSource] | CorpusSource) -> list[CorpusSource]:
    """Several sources, where a caller may have given one by itself."""
    if isinstance(sources, str | os.PathLike | Corpus):
        return [sources]
    items = list(sources)
    documents = [item for item in items if isinstance(item, Document)]
    others: list[CorpusSource] = [item for item in items if not isinstance(item, Document)]
    return [*others, documents] if documents else others
