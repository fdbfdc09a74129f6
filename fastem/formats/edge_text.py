"""The edge table as CSV or TSV."""

from __future__ import annotations

import codecs
import csv
from collections.abc import Iterable
from typing import BinaryIO

from fastem.document import Document
from fastem.formats.edges import COLUMNS, edges

_FORMULA = ("=", "+", "-", "@")


def write(documents: Iterable[Document], stream: BinaryIO, delimiter: str) -> None:
    table = csv.writer(
        codecs.getwriter("utf-8")(stream, "backslashreplace"), delimiter=delimiter, lineterminator="\n"
    )
    table.writerow(COLUMNS)
    for document in documents:
        table.writerows([_cell(row[column]) for column in COLUMNS] for row in edges(document))


def _cell(value: object) -> object:
    """A value on one line, which a spreadsheet cannot take for a formula."""
    if isinstance(value, str):
        text = " ".join(value.split())
        return "'" + text if text.startswith(_FORMULA) else text
    return str(value).lower() if isinstance(value, bool) else value
