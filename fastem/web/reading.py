"""From the body of a request to documents."""

from __future__ import annotations

import gzip
import json
import os
import re
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO, NamedTuple, cast

from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import read
from fastem.formats.record_parser import from_record
from fastem.formats.registry import FORMATS, split_name
from fastem.web.guard import too_large

MAX_DOCUMENTS = 10_000

_COMPANIONS = {suffix for entry in FORMATS.values() for suffix in entry.companions}
_BESIDE = re.compile(r"\..*|(annotation|visual|tools|kb_shortcuts)\.conf|(ALT)?GENE\.eval|Correct\.Data")
"""The names of the files in a corpus's folder that hold no text."""
_OPTION = re.compile(r"--(from|encoding|text-column|id-column)\b")


class Batch(NamedTuple):
    documents: list[Document]
    is_list: bool
    """Whether to answer with a list, or with one record alone."""


def from_json(body: bytes, answers: bool) -> Batch:
    """The documents in one record or a list of them."""
    try:
        content = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise FastemError(f'the body must be JSON, such as {{"text": "..."}}: {error}') from None
    is_list = isinstance(content, list)
    numbered = enumerate(content if is_list else [content], 1)
    documents = (_document(record, number, is_list, answers) for number, record in numbered)
    return Batch(_limited(documents), is_list)


def from_files(files: Sequence[tuple[str, BinaryIO]], max_bytes: int, **options: Any) -> Batch:
    """The documents in uploaded files, read as if they lay together in a folder, with ``read``'s options."""
    if not files:
        raise FastemError("send one or more files as multipart/form-data, as with curl -F files=@a.txt")
    with tempfile.TemporaryDirectory(prefix="fastem-") as scratch:
        paths, left = [], max_bytes
        for name, stream in files:
            path, size = _store(Path(scratch), name, stream, left)
            if (left := left - size) < 0:
                raise too_large("the unpacked upload", max_bytes)
            paths.append(path)
        inputs = [path for path in paths if not _is_beside(path)] or paths
        try:
            return Batch(_limited(d for path in inputs for d in read(path, answers=False, **options)), True)
        except FastemError as error:
            message = str(error).replace(scratch + os.sep, "")
            raise FastemError(_OPTION.sub(lambda m: f"?{m[1].replace('-', '_')}=", message)) from None


def _is_beside(path: Path) -> bool:
    """Whether a file is no input itself. The reader of a text finds the annotation files beside it."""
    if split_name(path.name)[1] in _COMPANIONS:
        return path.with_suffix(".txt").exists()
    return bool(_BESIDE.fullmatch(path.name))


def _document(record: Any, number: int, is_list: bool, answers: bool) -> Document:
    try:
        if not isinstance(record, dict):
            raise ValueError('expected a JSON object, such as {"text": "..."}')
        if isinstance(entities := record.get("entities"), list):
            record["entities"] = list(map(_entity, entities))
        return from_record(record, str(number), answers)
    except ValueError as error:
        raise FastemError(f"record {number}: {error}" if is_list else str(error)) from None


def _entity(item: object) -> object:
    """An entity may be ``[start, end, type]``, as in Python."""
    if isinstance(item, list) and len(item) == 3:
        return dict(zip(("start", "end", "type"), item, strict=True))
    return item


def _limited(documents: Iterable[Document]) -> list[Document]:
    found = []
    for document in documents:
        found.append(document)
        if len(found) > MAX_DOCUMENTS:
            raise FastemError(f"a request may hold at most {MAX_DOCUMENTS:,} documents")
    return found


def _store(folder: Path, given_name: str, stream: BinaryIO, limit: int) -> tuple[Path, int]:
    """Save an upload under the last part of its name, unpacked, stopping one byte past the limit."""
    name = PureWindowsPath(given_name).name
    if name.lower().endswith(".gz"):
        name, stream = name[:-3], cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb"))
    # A reader would unpack a second layer with no limit.
    if not name.strip(".") or name.lower().endswith(".gz"):
        raise FastemError(f"cannot read a file called {given_name!r}; name it like abstract.txt")
    try:
        content = stream.read(limit + 1)
        if content.startswith(b"\x1f\x8b"):  # a reader would unpack it with no limit
            raise ValueError("gzip is taken in one layer, under a name that ends in .gz")
        with (folder / name).open("xb") as file:
            return folder / name, file.write(content)
    except FileExistsError:
        raise FastemError(f"two files are called {name!r}") from None
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise FastemError(
            f"cannot read {given_name!r}: {getattr(error, 'strerror', None) or error}"
        ) from None
