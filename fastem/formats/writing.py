"""Choosing a writer, and putting its output in place without harming what is there."""

from __future__ import annotations

import gzip
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import BinaryIO, cast

from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import brat_config
from fastem.formats.registry import FORMATS, WRITABLE, Format, named, split_name
from fastem.formats.source import STANDARD_STREAM


def write(
    documents: Iterable[Document],
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    overwrite: bool = False,
) -> int:
    """Write documents as they come, in UTF-8, to a file, a folder or standard output (``-``).

    Returns how many there were. Unless it is named, the format goes by the extension, and a folder gets
    standoff. An existing file is an error without ``overwrite``, and so are two documents with one id.
    """
    if not os.fspath(path):
        raise FastemError("the output path is empty")
    chosen = named(format, WRITABLE, "write") if format else _detect(path)
    count = 0

    def distinct() -> Iterator[Document]:
        nonlocal count
        seen = set()
        for document in documents:
            if document.id in seen:
                raise FastemError(f"two documents have the id {document.id!r}")
            if document.id:
                seen.add(document.id)
            count += 1
            yield document

    if path == STANDARD_STREAM:
        if not chosen.write:
            raise FastemError(f"{chosen.name} has several files a document; name an output folder")
        sys.stdout.flush()
        chosen.write(distinct(), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return count
    try:
        if chosen.write:
            _write_file(distinct(), Path(path), chosen.write, overwrite)
        elif chosen.name == "brat" and chosen.files:
            _write_brat(distinct(), Path(path), chosen.files, overwrite)
        elif chosen.files:
            _write_folder(distinct(), Path(path), chosen.files, overwrite)
    except OSError as error:
        raise FastemError(f"cannot write {os.fspath(path)}: {error.strerror or error}") from error
    return count


def write_bytes(content: Iterable[bytes], path: str | os.PathLike[str], overwrite: bool) -> None:
    """Write one file that holds no documents, with the same care."""
    _write_file((), Path(path), lambda _, stream: stream.writelines(content), overwrite)


def _detect(path: str | os.PathLike[str]) -> Format:
    if path == STANDARD_STREAM:
        return FORMATS["jsonl"]
    suffix = split_name(Path(path).name)[1]
    if not suffix or os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        return FORMATS["standoff"]
    name = Path(path).name.lower().removesuffix(".gz")
    fitting = {end: e for e in FORMATS.values() if e.write for end in e.endings if f".{name}".endswith(end)}
    if fitting:
        return fitting[max(fitting, key=len)]
    raise FastemError(f"{os.fspath(path)}: unknown format; name one of {', '.join(WRITABLE)} with --to")


def _write_file(
    documents: Iterable[Document],
    path: Path,
    writer: Callable[[Iterable[Document], BinaryIO], None],
    overwrite: bool,
) -> None:
    if path.is_dir():
        raise FastemError(f"{path} is a folder, but this format is written to one file")
    if path.is_file() and not overwrite:
        raise _exists(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # A pipe or a device has to be written to: renaming a file over it would destroy it.
    special = path.exists() and not path.is_file()
    with path.open("wb") if special else whole_file(path.resolve(), overwrite) as stream:
        if path.suffix.lower() == ".gz":
            # With no name or time in the header, equal documents give equal bytes.
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                writer(documents, cast(BinaryIO, packed))
        else:
            writer(documents, stream)


def _write_folder(
    documents: Iterable[Document], folder: Path, files: Callable[[Document], dict[str, str]], overwrite: bool
) -> None:
    if folder.exists() and not folder.is_dir():
        raise FastemError(f"{folder} is a file, but this format is written to a folder")
    folder.mkdir(parents=True, exist_ok=True)
    for document in documents:
        stem = _place(folder, document.id)
        try:
            contents = [(Path(stem + suffix), text.encode()) for suffix, text in files(document).items()]
        except UnicodeEncodeError:
            raise FastemError(f"cannot write the document {document.id!r}: it has a lone surrogate") from None
        _write_together(contents, overwrite)


def _write_brat(
    documents: Iterable[Document], folder: Path, files: Callable[[Document], dict[str, str]], overwrite: bool
) -> None:
    config = brat_config.Config()

    def noting(document: Document) -> dict[str, str]:
        config.add(document)
        return files(document)

    _write_folder(documents, folder, noting, overwrite)
    # One that is there may be the user's own work, so even ``overwrite`` spares it.
    if not (folder / brat_config.NAME).exists():
        write_bytes([config.text().encode(errors="replace")], folder / brat_config.NAME, overwrite=False)


def _write_together(contents: list[tuple[Path, bytes]], overwrite: bool) -> None:
    """Write one document's files, having checked them all. The last holds the answers."""
    new, changed = [], []
    for path, content in contents:
        if not os.path.lexists(path):
            new.append((path, content))
        elif overwrite:
            changed.append((path, content))
        # Answers may join the very input that they were made from.
        elif path is contents[-1][0] or path.read_bytes() != content:
            raise _exists(path)
    created = []
    try:
        for path, content in new:
            with path.open("xb") as stream:
                created.append(path)
                stream.write(content)
        for path, content in changed:
            with whole_file(path, overwrite) as replacement:
                replacement.write(content)
    except BaseException:
        for path in created:
            path.unlink()
        raise


def _place(folder: Path, name: str) -> str:
    """The path of a document's files, less their suffix. A slash in the id makes a subfolder."""
    parts = name.split("/")
    # A part that starts with a dot either climbs out of the folder or is hidden from readers.
    if any(part[:1] in ("", ".") for part in parts) or "\\" in name or "\0" in name or _has_drive(name):
        raise FastemError(f"the document id {name!r} cannot name a file inside {folder}")
    path = folder / name
    if len(parts) > 1:
        if not path.parent.resolve().is_relative_to(folder.resolve()):
            raise FastemError(f"the document id {name!r} follows a link out of {folder}")
        path.parent.mkdir(parents=True, exist_ok=True)
    return str(path)


def _has_drive(name: str) -> bool:
    return ":" in name and (os.name == "nt" or bool(PureWindowsPath(name).drive))


@contextmanager
def whole_file(path: Path, overwrite: bool) -> Iterator[BinaryIO]:
    """A stream whose content appears at ``path`` complete, or not at all."""
    partial = path.with_name(f".fastem-{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as stream:
            yield stream
        if not overwrite and path.exists():
            raise _exists(path)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _exists(path: Path) -> FastemError:
    return FastemError(f"{path} already exists; write somewhere else, or allow it with --overwrite")
