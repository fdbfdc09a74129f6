"""CSV and TSV with a column of text, as spreadsheets export them."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from itertools import islice

from fastem.document import Document
from fastem.errors import FormatError
from fastem.formats.source import Source, bounded
from fastem.formats.spans import excerpt

_TEXT_NAMES, _ID_NAMES = ("text", "abstract"), ("id", "pmid")
_PREAMBLE = 20
"""The lines in which the header is looked for."""
_MAX_CELL = 20_000_000


@bounded
def read(source: Source) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    wanted = (_plain(source.text_column),) if source.text_column else _TEXT_NAMES
    skip, delimiter, header = _header(source, wanted)
    names = list(map(_plain, header))
    text = _column(source, names, wanted)
    assert text is not None
    key = _column(source, names, (_plain(source.id_column),) if source.id_column else _ID_NAMES)
    if key is None and source.id_column:
        cause = f"no column is called {source.id_column!r}; the header has {', '.join(header)}"
        raise FormatError(source.label, skip, cause)
    others = [(i, name.strip()) for i, name in enumerate(header) if name.strip() and i not in (text, key)]
    rows, last = csv.reader(islice(source.lines(), skip, None), delimiter=delimiter, strict=True), skip
    try:
        for row in rows:
            line, last = last + 1, skip + rows.line_num
            if not "".join(row).strip() or row == header:
                continue
            if "".join(row[len(header) :]).strip():
                cause = f"the row has more cells than the header; quote any text that holds {delimiter!r}"
                source.reject(FormatError(source.label, line, cause))
                continue
            row += [""] * (len(header) - len(row))
            name = "" if key is None else row[key].strip()
            metadata = {label: row[i].strip() for i, label in others if row[i].strip()}
            yield Document(name or f"{source.name}-{line}", row[text], metadata=metadata)
    except csv.Error as error:
        raise FormatError(source.label, last + 1, f"a cell is badly quoted or too long: {error}") from None


def _header(source: Source, wanted: tuple[str, ...]) -> tuple[int, str, list[str]]:
    """The header's line, delimiter and cells. It is the first row that names the column of text."""
    delimiters = "\t,;" if source.suffix in (".tsv", ".tab") else ",;\t"
    for number, line in enumerate(source.head().splitlines()[:_PREAMBLE], 1):
        for delimiter in delimiters:
            cells = next(csv.reader([line], delimiter=delimiter), [])
            if any(_plain(cell) in wanted for cell in cells):
                return number, delimiter, cells
    cause = (
        f"no column is called {' or '.join(map(repr, wanted))}; name the text's with --text-column "
        f"(the file starts {excerpt(source.first_line().strip())})"
    )
    raise FormatError(source.label, None, cause)


def _column(source: Source, names: list[str], wanted: tuple[str, ...]) -> int | None:
    for name in wanted:
        if names.count(name) > 1:
            raise FormatError(source.label, None, f"two columns are called {name!r}; rename one")
        if name in names:
            return names.index(name)
    return None


def _plain(name: str) -> str:
    return name.strip().casefold()
