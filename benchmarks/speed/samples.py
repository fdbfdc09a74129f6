"""A file in each readable format, of any size."""

from __future__ import annotations

import csv
import shutil
import textwrap
from copy import deepcopy
from pathlib import Path

from lxml import etree

import fastem
from benchmarks.speed import inputs
from benchmarks.speed.inputs import Bench
from fastem import Document
from fastem.formats.registry import FORMATS


def place_for(bench: Bench, format: str) -> Path:
    entry = FORMATS[format]
    return bench.place("sample" + (entry.endings[0] if entry.endings and not entry.files else ""))


def sample(bench: Bench, format: str, documents: list[Document], times: int) -> Path:
    """The documents so many times over, or where the format cannot hold them, about as much real text."""
    path, documents = place_for(bench, format), inputs.copies(documents, times)
    match format:
        case "text":
            path.write_text("\n\n".join(document.text for document in documents), "utf-8")
        case "csv" | "tsv":
            with path.open("w", encoding="utf-8", newline="") as file:
                rows = [("id", "text"), *((document.id, document.text) for document in documents)]
                csv.writer(file, delimiter="," if format == "csv" else "\t").writerows(rows)
        case "medline":
            path.write_text("".join(map(_medline, documents)), "utf-8")
        case "pubmed":
            records = inputs.spread(inputs.pubmed_records(bench.pubmed), 2 * len(documents) // times)
            return inputs.write_pubmed(records * times, bench.place("sample.xml.gz"))
        case "jats":
            articles = bench.sample(sorted(inputs.data("formats/jats").glob("*.nxml")), 2)
            for number, article in enumerate(articles * times):
                shutil.copyfile(article, path.with_stem(str(number)))
            return path.parent
        case "ppi":
            tree = etree.parse(inputs.data("ner/AIMed/AIMed-train.xml"))
            first = tree.getroot()[: bench.size(16)]
            tree.getroot()[:] = [deepcopy(document) for document in first * times]
            tree.write(path)
        case "genetag":
            return _first_lines("ner/GENETAG/train", "*TAGGED*", 16 * len(documents), path)
        case "biocreative":
            return _first_lines("ner/BC2GM/train", "*.in", 8 * len(documents), path)
        case _:
            fastem.write(documents, path, format)
    return path


def _medline(document: Document) -> str:
    title, _, rest = document.text.strip().partition("\n")
    title, rest = ("\n      ".join(textwrap.wrap(part, 80)) for part in (title, rest))
    return f"PMID- {document.id}\nTI  - {title}\nAB  - {rest}\n\n"


def _first_lines(corpus: str, pattern: str, count: int, path: Path) -> Path:
    """The start of a file of sentences, with their lines of the mention files beside it."""
    source = min(inputs.data(corpus).glob(pattern))
    lines = source.read_bytes().splitlines(keepends=True)[:count]
    ids = {line.split()[0] for line in lines}
    for mentions in source.parent.iterdir():
        kept = (line for line in mentions.read_bytes().splitlines(True) if line.split(b"|")[0] in ids)
        path.with_name(mentions.name).write_bytes(b"".join(lines if mentions == source else kept))
    return path.with_name(source.name)
