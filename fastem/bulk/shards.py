"""What a worker does, here or on a cluster: turn a slice into a shard.

A slice's results are first stored whole, as compressed JSON Lines. The shard is made from them, less any
superseded records, so a later update file or another output format needs no second extraction.
"""

from __future__ import annotations

import io
import json
import os
import threading
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from isal import igzip, isal_zlib

from fastem.bulk.slices import Slice
from fastem.document import Document
from fastem.errors import FastemError, ModelError
from fastem.formats import jsonl, pubmed
from fastem.formats.record_parser import from_record
from fastem.formats.registry import FORMATS
from fastem.formats.writing import whole_file

if TYPE_CHECKING:
    from fastem.model import Model

STATE = ".fastem"
DELETED = -1
"""Stands for the line of a record in a citation that is a deletion."""

_models: dict[str, Model] = {}
_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Recipe:
    """Where a model's parts are, by absolute path."""

    model: str | None
    ner: str | None
    lexicon: str | None
    encoding: str

    def load(self) -> Model:
        from fastem.entities.lexicon import read_lexicon
        from fastem.model import load

        names = None if self.lexicon is None else read_lexicon(self.lexicon, self.encoding)
        return load(self.model, ner=self.ner, lexicon=names)


@dataclass(frozen=True, slots=True)
class Job:
    """What all the shards of a run share."""

    folder: Path
    to: str
    recipe: Recipe
    model_name: str
    entities: str
    domain: str | None
    types: tuple[str, ...] | None
    min_score: float

    def checked(self) -> Job:
        """This job with its model's name, once the model has loaded and accepted the choices."""
        model = self.recipe.load()
        model.pipe([], entities=self.entities, domain=self.domain, types=self.types, min_score=self.min_score)
        _models.clear()
        _models[model.name] = model
        return replace(self, model_name=model.name)

    def stored(self, name: str) -> Path:
        return self.folder / STATE / f"{name}.gz"

    def shard(self, name: str) -> Path:
        return self.folder / (name + FORMATS[self.to].endings[0])


@dataclass(slots=True)
class Receipt:
    """What came of a slice."""

    input: str
    number: int
    last: bool
    broken: bool
    work: int
    faults: list[str]
    documents: int = 0
    warnings: Counter[str] = field(default_factory=Counter)
    citations: list[tuple[str, int, int]] = field(default_factory=list)
    """The PMID, version and line of each of PubMed's records and deletions, in order."""
    stored_size: int = 0
    size: int = 0


def _model(recipe: Recipe, name: str) -> Model:
    """A process loads its model once, however many threads it has."""
    with _loading:
        if (model := _models.get(name)) is None:
            if (model := recipe.load()).name != name:
                raise ModelError("a worker found another model than the one that this run began with")
            _models.clear()
            _models[name] = model
        return model


def extract(job: Job, piece: Slice) -> Receipt:
    """Extract from a slice, store the results and write the shard. Doing it twice does no harm."""
    from fastem.inputs import prepare

    receipt = Receipt(piece.input, piece.number, piece.last, piece.broken, piece.work, [])
    parsed = pubmed.parse(piece.records, piece.label, lambda fault: receipt.faults.append(str(fault)))
    documents: list[Document] = []
    for item in [*parsed, *piece.documents]:
        if isinstance(item, pubmed.Deletion):
            receipt.citations.append((*item, DELETED))
            continue
        try:
            documents.append(prepare(item))
        except FastemError as error:
            receipt.faults.append(f"{piece.label}: {error}")
            continue
        if piece.citations and "pmid" in item.metadata:
            receipt.citations.append(
                (item.metadata["pmid"], item.metadata.get("version", 1), len(documents) - 1)
            )
    receipt.faults += piece.faults
    model, lines, kept = _model(job.recipe, job.model_name), io.BytesIO(), []
    for document in model.pipe(
        documents, entities=job.entities, domain=job.domain, types=job.types, min_score=job.min_score
    ):
        try:
            jsonl.write([document], lines)
        except FastemError as error:
            receipt.faults.append(f"{piece.label}: {error}")
            continue
        receipt.documents += 1
        receipt.warnings.update(document.warnings)
        if job.to != "jsonl":
            kept.append(document)
    with _durable(job.stored(piece.name)) as stream:
        receipt.stored_size = stream.write(igzip.compress(lines.getbuffer(), 1, mtime=0))
    receipt.size = _write(job, piece.name, lines.getvalue(), kept)
    return receipt


def rewrite(job: Job, name: str, dropped: Collection[int]) -> tuple[str, int]:
    """Write a shard again from the stored results, less some lines. Returns its name and size."""
    try:
        stored = igzip.decompress(job.stored(name).read_bytes())
    except (EOFError, igzip.BadGzipFile, isal_zlib.error):
        raise FastemError(
            f"{job.stored(name)} is damaged; remove it and run the same command again"
        ) from None
    lines = [line for number, line in enumerate(io.BytesIO(stored)) if number not in dropped]
    documents = [] if job.to == "jsonl" else [from_record(json.loads(line)) for line in lines]
    return name, _write(job, name, b"".join(lines), documents)


def _write(job: Job, name: str, lines: bytes, documents: list[Document]) -> int:
    writer = FORMATS[job.to].write
    assert writer is not None
    with _durable(job.shard(name)) as stream:
        if job.to == "jsonl":
            stream.write(lines)
        else:
            writer(documents, stream)
        return stream.tell()


@contextmanager
def _durable(path: Path) -> Iterator[BinaryIO]:
    """A file that is whole and on the disk before the ledger hears of it."""
    with whole_file(path, overwrite=True) as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
