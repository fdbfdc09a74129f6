"""Choosing a writer, and putting its output in place without harming what is there."""

from __future__ import annotations

import gzip
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import BinaryIO, cast

from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import brat_config
from fastem.formats.originals import Originals
from fastem.formats.registry import FORMATS, WRITABLE, Format, named, split_name
from fastem.formats.source import STANDARD_STREAM
from fastem.interrupts import tidying


@dataclass(frozen=True, slots=True)
class _Leave:
    """Which existing files may be replaced."""

    overwrite: bool
    originals: Originals

    def check(self, path: Path) -> None:
        self.originals.spare(path)
        if not self.overwrite:
            raise _exists(path)


def write(
    documents: Iterable[Document],
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    overwrite: bool = False,
    originals: Originals | None = None,
) -> int:
    """Write documents as they come, in UTF-8, to a file, a folder or standard output (``-``).

    Returns how many there were. Unless it is named, the format goes by the extension, and a folder gets
    standoff. An existing file is an error without ``overwrite``, and so are two documents with one id.
    Not even ``overwrite`` replaces one of the ``originals``.
    """
    if not os.fspath(path):
        raise FastemError("the output path is empty")
    chosen = named(format, WRITABLE, "write") if format else _detect(path)
    count, leave = 0, _Leave(overwrite, originals or Originals())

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
            _write_file(distinct(), Path(path), chosen.write, leave)
        elif chosen.name == "brat" and chosen.files:
            _write_brat(distinct(), Path(path), chosen.files, leave)
        elif chosen.files:
            _write_folder(distinct(), Path(path), chosen.files, leave)
    except OSError as error:
        raise FastemError(f"cannot write {os.fspath(path)}: {error.strerror or error}") from error
    return count


def write_bytes(
    content: Iterable[bytes],
    path: str | os.PathLike[str],
    overwrite: bool,
    originals: Originals | None = None,
) -> None:
    """Write one file that holds no documents, with the same care."""
    leave = _Leave(overwrite, originals or Originals())
    _write_file((), Path(path), lambda _, stream: stream.writelines(content), leave)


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
    leave: _Leave,
) -> None:
    if path.is_dir():
        raise FastemError(f"{path} is a folder, but this format is written to one file")
    if path.is_file():
        leave.check(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # A pipe or a device has to be written to: renaming a file over it would destroy it.
    special = path.exists() and not path.is_file()
    with path.open("wb") if special else whole_file(Path(os.path.realpath(path)), leave.overwrite) as stream:
        if path.suffix.lower() == ".gz":
            # With no name or time in the header, equal documents give equal bytes.
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                writer(documents, cast(BinaryIO, packed))
        else:
            writer(documents, stream)


def _write_folder(
    documents: Iterable[Document], folder: Path, files: Callable[[Document], dict[str, str]], leave: _Leave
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
        _write_together(contents, leave)


def _write_brat(
    documents: Iterable[Document], folder: Path, files: Callable[[Document], dict[str, str]], leave: _Leave
) -> None:
    config = brat_config.Config()

    def noting(document: Document) -> dict[str, str]:
        config.add(document)
        return files(document)

    _write_folder(documents, folder, noting, leave)
    # One that is there may be the user's own work, so even ``overwrite`` spares it.
    if not os.path.lexists(folder / brat_config.NAME):
        write_bytes([config.text().encode(errors="replace")], folder / brat_config.NAME, overwrite=False)


def _write_together(contents: list[tuple[Path, bytes]], leave: _Leave) -> None:
    """Write one document's files, having checked them all. The last holds the answers."""
    new, changed = [], []
    for path, content in contents:
        if not os.path.lexists(path):
            new.append((path, content))
        # Answers may join the very input that they were made from.
        elif path is contents[-1][0] or not path.is_file() or path.read_bytes() != content:
            leave.check(path)
            changed.append((path, content))
    created: list[Path] = []

    def undo() -> None:
        for path in created:
            path.unlink(missing_ok=True)

    with tidying(undo):
        for path, content in new:
            created.append(path)  # first, because Ctrl-C can come the moment that the file exists
            try:
                with path.open("xb") as stream:
                    stream.write(content)
            except FileExistsError:
                raise _exists(created.pop()) from None
        with ExitStack() as replacements:  # none replaces its file until all are written
            for path, content in changed:
                replacement = replacements.enter_context(whole_file(path, overwrite=True))
                replacement.write(content)
                replacement.flush()
        created.clear()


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
    with tidying(lambda: partial.unlink(missing_ok=True)):
        with partial.open("xb") as stream:
            yield stream
        if not overwrite and path.exists():
            raise _exists(path)
        partial.replace(path)


def _exists(path: Path) -> FastemError:
    return FastemError(f"{path} already exists; write somewhere else, or allow it with --overwrite")
