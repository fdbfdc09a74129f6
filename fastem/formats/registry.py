"""The formats, by name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import biocreative, brat, genetag, html, iob2, jsonl, ppi, pubtator, standoff, text
from fastem.formats.source import Source


@dataclass(frozen=True, slots=True)
class Format:
    """What a format's files are called, and the functions that read and write them."""

    name: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Iterator[Document]] | None = None
    recognises: Callable[[str], bool] | None = None
    """Whether a file's first line that is not blank shows it to be in this format."""
    companions: tuple[str, ...] = ()
    """The suffixes of the annotation files that stand beside a text."""
    write: Callable[[Iterable[Document], BinaryIO], None] | None = None
    """Writes all the documents to one stream."""
    files: Callable[[Document], dict[str, str]] | None = None
    """The content of one document's files, by suffix. The answers come last."""
    file_names: tuple[str, ...] = ()
    """What its files are called, where they have no suffix."""


FORMATS = {
    entry.name: entry
    for entry in (
        Format("text", (".txt",), text.read, write=text.write),
        Format("jsonl", (".jsonl", ".ndjson"), jsonl.read, jsonl.recognises, write=jsonl.write),
        Format("standoff", (".txt",), standoff.read, companions=(".a1", ".a2"), files=standoff.files),
        Format("brat", (".txt",), brat.read, companions=(".ann",), files=brat.files),
        Format("iob2", (".iob2", ".iob", ".bio", ".conll"), iob2.read, iob2.recognises, write=iob2.write),
        Format("pubtator", (".pubtator",), pubtator.read, pubtator.recognises, write=pubtator.write),
        Format("genetag", (), genetag.read, genetag.recognises, file_names=(genetag.CORPUS,)),
        Format("biocreative", (".in",), biocreative.read),
        Format("html", (".html", ".htm"), write=html.write),
        Format("ppi", (".xml",), ppi.read),
    )
}
READABLE = tuple(name for name, entry in FORMATS.items() if entry.read)
WRITABLE = tuple(name for name, entry in FORMATS.items() if entry.write or entry.files)


def named(name: str, choices: tuple[str, ...], verb: str) -> Format:
    if name not in choices:
        raise FastemError(f"cannot {verb} the format {name!r}; choose from {', '.join(choices)}")
    return FORMATS[name]


def split_name(file_name: str) -> tuple[str, str]:
    """A file's stem and lower-case suffix, seen through compression.

    >>> split_name("pubmed.2021.JSONL.gz")
    ('pubmed.2021', '.jsonl')
    """
    if file_name.lower().endswith(".gz"):
        file_name = file_name[:-3]
    stem, dot, suffix = file_name.rpartition(".")
    return (stem, dot + suffix.lower()) if stem else (file_name, "")
