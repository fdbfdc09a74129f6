"""Parquet: a row for each document, or the edge table. It needs the extra ``parquet``."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

from fastem.document import Document
from fastem.formats.articles import FACTS, facts_of
from fastem.formats.edges import COLUMNS, edges
from fastem.formats.extras import require
from fastem.formats.jsonl import encode
from fastem.formats.record_writer import Record, to_record

_GROUP = 2000
"""Rows held in memory."""
_TYPES = {"score": "double"}
_TYPES |= dict.fromkeys(("year", "start", "end"), "int32")
_TYPES |= dict.fromkeys(("retracted", "negated", "speculated", "given"), "bool")
_SURROGATE = re.compile("[\ud800-\udfff]")
_KEPT = ("id", "text", "entities", "events", "normalisations", "warnings", "model")


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    require("parquet", "pyarrow")
    import pyarrow as pa

    span = [*_fields("start", "end", "text"), ("fragments", pa.list_(pa.list_(pa.int32())))]
    event = [
        *_fields("id", "type", "score"),
        ("trigger", pa.struct([*_fields("id"), *span])),
        ("arguments", pa.list_(pa.struct(_fields("role", "ref")))),
        ("modifiers", pa.list_(pa.string())),
    ]
    fields = [
        *_fields("id", *FACTS, "text"),
        ("entities", pa.list_(pa.struct([*_fields("id", "type", "given", "score"), *span]))),
        ("events", pa.list_(pa.struct(event))),
        ("normalisations", pa.list_(pa.struct(_fields("id", "type", "ref", "reference", "text")))),
        ("warnings", pa.list_(pa.string())),
        *_fields("model", "rest"),
    ]
    _write(map(_row, documents), fields, stream)


def write_edges(documents: Iterable[Document], stream: BinaryIO) -> None:
    require("parquet", "pyarrow")
    _write((row for document in documents for row in edges(document)), _fields(*COLUMNS), stream)


def _row(document: Document) -> Record:
    record = to_record(document)
    for entity in record["entities"]:
        entity.setdefault("given", True)
    rest = {key: value for key, value in record.items() if key not in _KEPT}
    return record | facts_of(document) | {"rest": encode(rest, document.id).decode()}


def _fields(*names: str) -> list[tuple[str, Any]]:
    import pyarrow as pa

    return [(name, pa.type_for_alias(_TYPES.get(name, "string"))) for name in names]


def _write(rows: Iterator[Record], fields: list[tuple[str, Any]], stream: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    schema = pa.schema(fields)
    with ParquetWriter(stream, schema, compression="zstd") as writer:
        while group := list(islice(rows, _GROUP)):
            try:
                table = pa.Table.from_pylist(group, schema)
            except UnicodeEncodeError:  # one character for another keeps the offsets
                mended = _SURROGATE.sub("\ufffd", json.dumps(group, ensure_ascii=False))
                table = pa.Table.from_pylist(json.loads(mended), schema)
            writer.write_table(table)
