"""The formats, by name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import (
    bioc_json,
    bioc_xml,
    biocreative,
    brat,
    edge_text,
    genetag,
    html,
    iob2,
    jats,
    jsonl,
    medline,
    parquet,
    ppi,
    pubannotation,
    pubmed,
    pubtator,
    spreadsheet,
    standoff,
    text,
)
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
    roots: tuple[str, ...] = ()
    """The root elements that show XML to be in this format."""
    opens: Callable[[str], bool] | None = None
    """Whether a file's start shows it to be in this format, whatever its suffix."""
    loose_suffixes: tuple[str, ...] = ()
    """Endings that other files often have too, so a folder is searched for them as a last resort."""
    repeats: bool = False
    """Whether real files hold an id twice."""

    @property
    def endings(self) -> tuple[str, ...]:
        return self.suffixes + self.loose_suffixes


FORMATS = {
    entry.name: entry
    for entry in (
        Format("text", (".txt",), text.read, write=text.write),
        Format("jsonl", (".jsonl", ".ndjson"), jsonl.read, jsonl.recognises, write=jsonl.write),
        Format("standoff", (".txt",), standoff.read, companions=(".a1", ".a2"), files=standoff.files),
        Format("brat", (".txt",), brat.read, companions=(".ann",), files=brat.files),
        Format("iob2", (".iob2", ".iob", ".bio", ".conll"), iob2.read, iob2.recognises, write=iob2.write),
        Format(
            "pubtator", (".pubtator",), pubtator.read, pubtator.recognises, write=pubtator.write, repeats=True
        ),
        Format("genetag", (), genetag.read, genetag.recognises, file_names=(genetag.CORPUS,)),
        Format("biocreative", (".in",), biocreative.read),
        Format("html", (".html", ".htm"), write=html.write),
        Format("ppi", (".xml",), ppi.read, roots=ppi.ROOTS),
        Format("pubmed", (".xml", ".pxml"), pubmed.read, roots=pubmed.ROOTS, repeats=True),
        Format("medline", (".nbib", ".medline", ".txt"), medline.read, medline.recognises, repeats=True),
        Format("jats", (".nxml", ".xml"), jats.read, roots=jats.ROOTS, repeats=True),
        Format(
            "bioc-xml",
            (".xml", ".bioc"),
            bioc_xml.read,
            write=bioc_xml.write,
            roots=bioc_xml.ROOTS,
            repeats=True,
        ),
        Format(
            "bioc-json",
            (".json",),
            bioc_json.read,
            write=bioc_json.write,
            opens=bioc_json.opens,
            repeats=True,
        ),
        Format("pubannotation", (), write=pubannotation.write, loose_suffixes=(".pubannotation.json",)),
        Format("csv", (), spreadsheet.read, loose_suffixes=(".csv",), repeats=True),
        Format("tsv", (), spreadsheet.read, loose_suffixes=(".tsv", ".tab"), repeats=True),
        Format("parquet", (), write=parquet.write, loose_suffixes=(".parquet",)),
        Format("edges-csv", (), write=partial(edge_text.write, delimiter=","), loose_suffixes=(".csv",)),
        Format("edges-tsv", (), write=partial(edge_text.write, delimiter="\t"), loose_suffixes=(".tsv",)),
        Format("edges-parquet", (), write=parquet.write_edges, loose_suffixes=(".edges.parquet",)),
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
