"""Cutting an input into slices, in a way that depends on nothing but the input and the shard size."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import pubmed
from fastem.formats.reading import detect
from fastem.formats.registry import Format
from fastem.formats.source import Source

MAX_CHARACTERS = 8_000_000
"""A slice of long records ends early, to bound a worker's memory."""


@dataclass(slots=True)
class Slice:
    """Consecutive records of one input."""

    input: str
    label: str
    number: int
    records: list[str] = field(default_factory=list)
    """PubMed XML, which the worker parses."""
    documents: list[Document] = field(default_factory=list)
    citations: bool = False
    """Whether these are PubMed's own records, of which a later one replaces an earlier."""
    faults: list[str] = field(default_factory=list)
    work: int = 0
    """The bytes of the input that it stands for."""
    last: bool = False
    broken: bool = False
    """Whether reading failed here, so that the next run must try again."""

    @property
    def name(self) -> str:
        return shard_name(self.input, self.number)


def shard_name(input: str, number: int) -> str:
    return f"{input}-{number:05}"


def slices(name: str, source: Source, chosen: Format | None, size: int, total: int) -> Iterator[Slice]:
    """At least one slice. ``total`` is the size of the input in bytes."""
    current, characters, position = Slice(name, source.label, 0), 0, 0
    source.on_fault = lambda fault: current.faults.append(str(fault))
    try:
        entry = chosen or detect(source)
        assert entry.read is not None
        for item in pubmed.cut(source) if entry.name == "pubmed" else entry.read(source):
            if len(current.records) + len(current.documents) >= size or characters >= MAX_CHARACTERS:
                current.work, position = source.position - position, source.position
                yield current
                current, characters = Slice(name, source.label, current.number + 1), 0
            current.citations = entry.name in ("pubmed", "medline")
            if isinstance(item, str):
                current.records.append(item)
                characters += len(item)
            else:
                current.documents.append(item)
                characters += len(item.text)
    except FastemError as error:
        current.faults.append(str(error))
        current.broken = True
    current.work, current.last = total - position, True
    yield current
