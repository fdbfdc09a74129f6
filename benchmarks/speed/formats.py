"""Each reader and writer beside extraction from the same documents, and PubMed XML beside lxml."""

from __future__ import annotations

import gzip
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from lxml import etree

import fastem
from benchmarks.speed import inputs
from benchmarks.speed.inputs import Bench, characters
from benchmarks.speed.results import Table, cost, rate
from benchmarks.speed.samples import place_for, sample
from benchmarks.speed.timing import check, warm
from fastem import Document
from fastem.formats.registry import READABLE, WRITABLE

DOCUMENTS = 50
SHARE = "of extraction's time"
FIELDS = (
    "MedlineCitation/PMID",
    "MedlineCitation/Article/ArticleTitle",
    "MedlineCitation/Article/Abstract/AbstractText",
    "MedlineCitation/Article/Journal/JournalIssue/PubDate",
    "MedlineCitation/Article/PublicationTypeList/PublicationType",
    "PubmedData/ArticleIdList/ArticleId",
)
"""Those that fastem reads."""
OTHER_FIELDS = (
    "MedlineCitation/Article/Journal/Title",
    "MedlineCitation/Article/Pagination",
    "MedlineCitation/Article/AuthorList/Author",
    "MedlineCitation/MedlineJournalInfo/*",
    "MedlineCitation/ChemicalList/Chemical/NameOfSubstance",
    "MedlineCitation/MeshHeadingList/MeshHeading/DescriptorName",
    "MedlineCitation/KeywordList/Keyword",
    "PubmedData/ReferenceList/Reference",
)


class Timing(NamedTuple):
    seconds: float
    """A document."""
    share: float
    """Of the time that extraction takes."""
    tenfold: float
    """How many times as long ten times the text takes."""


def read(path: Path, format: str) -> int:
    return characters(fastem.read(path, format))


def write(bench: Bench, documents: list[Document], format: str) -> int:
    path = place_for(bench, format)
    check(fastem.write(documents, path, format) == len(documents), f"the {format} writer lost documents")
    return len(list(path.iterdir())) if path.is_dir() else path.stat().st_size


@cache
def timings(bench: Bench) -> dict[str, Timing]:
    """Readers read the answers too. Extraction takes the entities that a format gives."""
    model, found = fastem.load(), {}
    given = bench.sample(inputs.corpus("GE11", "devel", answers=False), DOCUMENTS)
    results = list(model.pipe(given))

    def timing(documents: list[Document], small: partial[int], large: partial[int], growth: float) -> Timing:
        once, many, extraction = warm(bench.rounds, small, large, lambda: characters(model.pipe(documents)))
        return Timing(many / growth / len(documents), many / growth / extraction, many / once * 10 / growth)

    for format in READABLE:
        paths = [sample(bench, format, results, times) for times in (1, 10)]
        documents, (small, large) = (
            list(fastem.read(paths[0], format)),
            (partial(read, p, format) for p in paths),
        )
        growth = large() / small()
        check(growth > 5, f"the {format} reader left out much of its input")
        found[f"read {format}"] = timing(documents, small, large, growth)
    for format in WRITABLE:
        small, large = (partial(write, bench, inputs.copies(results, times), format) for times in (1, 10))
        found[f"write {format}"] = timing(given, small, large, 10)
    return found


def whole_tree(path: Path, fields: tuple[str, ...]) -> int:
    """Read as pubmed-parser does: the whole tree, then each record's fields. Returns how many have a PMID."""
    with gzip.open(path) as stream:
        tree = etree.parse(stream)
    records = [
        {field: "; ".join("".join(item.itertext()) for item in record.findall(field)) for field in fields}
        for record in tree.iter("PubmedArticle")
    ]
    return sum(bool(record[FIELDS[0]]) for record in records)


def against_lxml(bench: Bench) -> Table:
    path = inputs.pubmed_sample(bench, 4000)
    readers: dict[str, Callable[[], int]] = {
        "fastem": lambda: sum(1 for _ in fastem.read(path)),
        "lxml, whole tree, fastem's fields": partial(whole_tree, path, FIELDS),
        "lxml, whole tree, also authors, MeSH and so on": partial(whole_tree, path, FIELDS + OTHER_FIELDS),
    }
    count, *others = (reader() for reader in readers.values())
    check(set(others) == {count}, "the readers disagree on the number of records")
    taken, figures = dict(zip(readers, warm(bench.rounds, *readers.values()), strict=True)), []
    for name, own in taken.items():
        figures += [
            rate(name, count / own, "records a second"),
            rate(name, own / taken["fastem"], "times fastem's time"),
        ]
    return Table("Reading PubMed XML", figures, "records a second")


def measure(bench: Bench) -> Iterator[Table]:
    figures = []
    for name, timing in timings(bench).items():
        figures += [cost(name, 1e6 * timing.seconds, "CPU µs a document"), cost(name, timing.share, SHARE)]
    yield Table("Readers and writers", figures, SHARE)
    yield against_lxml(bench)
