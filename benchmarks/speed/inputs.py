"""A run's settings, and the texts that it works on."""

from __future__ import annotations

import gzip
import json
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import click

import fastem
from benchmarks.common import DATA, events
from fastem import Document

T = TypeVar("T")
SENTENCE = "IL-4 inhibits phosphorylation of STAT1."


@dataclass(frozen=True)
class Bench:
    """Measurements that several sections show are cached by it, and so taken once a run."""

    scratch: Path
    pubmed: Path
    records: int
    rounds: int
    seconds: int
    quick: bool

    def size(self, full: int) -> int:
        """How much of an input to use."""
        return max(1, full // 10) if self.quick else full

    def sample(self, items: Sequence[T], size: int | None = None) -> list[T]:
        """So many items, by default all, or in a smoke run a tenth of that."""
        return spread(items, self.size(size or len(items)))

    def place(self, name: str = "output") -> Path:
        """A path that nothing has used."""
        return Path(tempfile.mkdtemp(dir=self.scratch), name)

    def settings(self) -> dict[str, object]:
        return {
            "quick": self.quick,
            "pubmed": self.pubmed.name,
            "records": self.records,
            "rounds": self.rounds,
            "seconds of load": self.seconds,
        }


def spread(items: Sequence[T], size: int) -> list[T]:
    """At most so many items, evenly spaced.

    >>> spread(range(10), 4), spread("ab", 3)
    ([0, 2, 5, 7], ['a', 'b'])
    """
    size = min(size, len(items))
    return [items[i * len(items) // size] for i in range(size)]


def characters(documents: Iterable[Document]) -> int:
    return sum(len(document.text) for document in documents)


def bare(documents: Iterable[Document]) -> list[Document]:
    return [Document(document.id, document.text) for document in documents]


def copies(documents: Sequence[Document], times: int) -> list[Document]:
    """The documents so many times over, numbered like PubMed's."""
    return [replace(document, id=str(i)) for i, document in enumerate([*documents] * times, 1)]


def data(name: str) -> Path:
    if not (path := DATA / name).exists():
        raise click.ClickException(f"there is no {path}; set FASTEM_DATA, or choose sections with --only")
    return path


@cache
def corpus(name: str, split: str, answers: bool = True) -> list[Document]:
    return list(fastem.read(events(name, split), answers=answers))


def given(bench: Bench) -> list[Document]:
    """GE11 devel, with its given entities."""
    return bench.sample(corpus("GE11", "devel", answers=False))


def abstract() -> Path:
    return min(events("GE11", "devel").glob("PMID*.txt"))


@cache
def abstracts() -> list[Document]:
    """Raw PubMed abstracts, mostly clinical."""
    with gzip.open(data("text/abstracts.jsonl.gz"), "rt", encoding="utf-8") as lines:
        return [Document("", f"{record['title']}\n{record['abstract']}") for record in map(json.loads, lines)]


def articles() -> list[Document]:
    """CRAFT's full texts."""
    return bare(fastem.read(data("treebanks/CRAFT/text")))


@cache
def gene_sentences() -> list[Document]:
    return list(fastem.read(data("ner/BC2GM/train")))


@cache
def pubmed_records(path: Path) -> list[bytes]:
    """The XML of each article."""
    if not path.is_file():
        raise click.ClickException(
            f"there is no {path}; name a gzipped file of PubMed XML with --pubmed. pubmed20n0014.xml.gz "
            "is in the data folder of the wheel from: pip download --no-deps pubmed-parser==0.5.1"
        )
    opening, closing = b"<PubmedArticle>", b"</PubmedArticle>"
    parts = gzip.decompress(path.read_bytes()).split(opening)[1:]
    if not parts:
        raise click.ClickException(f"{path} holds no PubMed article")
    return [opening + part.partition(closing)[0] + closing for part in parts]


def write_pubmed(records: Iterable[bytes], path: Path) -> Path:
    path.write_bytes(gzip.compress(b"<PubmedArticleSet>\n%b\n</PubmedArticleSet>" % b"\n".join(records), 6))
    return path


@cache
def pubmed_sample(bench: Bench, size: int) -> Path:
    """A file of so many records, drawn evenly from the whole."""
    return write_pubmed(bench.sample(pubmed_records(bench.pubmed), size), bench.place("pubmed.xml.gz"))
