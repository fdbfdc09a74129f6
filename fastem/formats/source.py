"""One input of a reader, and the only place where bytes become text."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, cast

from isal import igzip, isal_zlib

from fastem.document import Document
from fastem.errors import FormatError

BOM = "\ufeff"
STANDARD_STREAM = "-"
MAX_RECORD = 50_000_000
"""Characters of a file, once unpacked, that a reader may take for one document."""
_BLOCK = 1 << 16
_GZIP = b"\x1f\x8b"

T = TypeVar("T")


@dataclass(slots=True)
class Source:
    """A file or standard input, with the annotation files that share its name."""

    name: str
    """The path below the folder being read, less its extension: the id of a file that is one document."""
    path: str
    """Empty when annotation files have no text beside them."""
    suffix: str
    encoding: str
    answers: bool
    companions: dict[str, str] = field(default_factory=dict)
    """Paths of the annotation files, by suffix."""
    gold: Document | None = None
    """The document that lends its text and given entities when their files are missing."""
    text_column: str | None = None
    id_column: str | None = None
    on_fault: Callable[[FormatError], None] | None = None
    """Takes the faults of single records, which are otherwise raised."""
    thorough: bool = False
    """Whether ``on_fault`` also takes the faults within a document, which is then read in part."""
    line: int | None = None
    """Where the latest document starts, in the formats that can tell."""
    places: dict[object, tuple[str, int]] = field(default_factory=dict)
    """When thorough, the file and line of each annotation by its id, or else by the ids that it links."""
    position: int = 0
    """The bytes of the file that have been read."""
    _started: tuple[str, Iterator[str]] | None = None
    _taken: int | None = None
    """The characters since the last record, if they are limited."""

    @property
    def label(self) -> str:
        """What a message calls it."""
        return "<stdin>" if self.path == STANDARD_STREAM else self.path

    def reject(self, fault: FormatError) -> None:
        """Report a bad record, after which a reader can go on."""
        if self.on_fault is None:
            raise fault from None
        self.on_fault(fault)

    def flag(self, fault: FormatError) -> None:
        """Report a bad part of a document, after which only a thorough reading goes on."""
        if not self.thorough:
            raise fault from None
        self.reject(fault)

    def blocks(self) -> Iterator[str]:
        """The text in pieces of any length, lazily, less a byte-order mark."""
        started, self._started = self._started, None
        return chain(started[:1], started[1]) if started else self._decode()

    def lines(self) -> Iterator[str]:
        """The lines with their own endings."""
        held: list[str] = []
        for block in self.blocks():
            held.append(block)
            if "\n" in block or "\r" in block:
                # The last line may go on in the next block, if only with the LF of a CRLF.
                *whole, last = io.StringIO("".join(held), newline="")
                held = [last]
                yield from whole
        yield from io.StringIO("".join(held), newline="")

    def head(self) -> str:
        """The first block. ``blocks`` still yields it, because a pipe cannot be reopened."""
        if self._started is None:
            blocks = self._decode()
            self._started = next(blocks), blocks
        return self._started[0]

    def first_line(self) -> str:
        """The first line that is not blank."""
        return next((line for line in io.StringIO(self.head(), newline="") if not line.isspace()), "")

    def _decode(self) -> Iterator[str]:
        try:
            with ExitStack() as stack:
                raw: io.BufferedReader[Any]
                if self.path == STANDARD_STREAM:
                    raw = io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer))
                    stack.callback(lambda: raw.closed or raw.detach())
                else:
                    raw = stack.enter_context(Path(self.path).open("rb"))
                packed = self.path.lower().endswith(".gz") or raw.peek(2).startswith(_GZIP)
                binary = stack.enter_context(igzip.IGzipFile(fileobj=raw, mode="rb")) if packed else raw
                stream = io.TextIOWrapper(cast(BinaryIO, binary), self.encoding, newline="")
                stack.callback(lambda: stream.closed or stream.detach())
                seekable = raw.seekable()
                yield stream.read(_BLOCK).removeprefix(BOM)
                while block := stream.read(_BLOCK):
                    self.position = raw.tell() if seekable else 0
                    if self._taken is not None:
                        if self._taken > MAX_RECORD:
                            raise too_long(self.label)
                        self._taken += len(block)
                    yield block
        except (OSError, UnicodeError, EOFError, isal_zlib.error) as error:
            raise _unreadable(self.label, self.encoding, error) from None


def bounded(read: Callable[[Source], Iterator[T]]) -> Callable[[Source], Iterator[T]]:
    """A reader that is stopped if a record outgrows ``MAX_RECORD``, as a small gzip file can make it."""

    @wraps(read)
    def records(source: Source) -> Iterator[T]:
        source._taken = 0
        for record in read(source):
            source._taken = 0
            yield record

    return records


def too_long(path: str) -> FormatError:
    return FormatError(path, None, f"a record is longer than {MAX_RECORD:,} characters; split it")


def read_file(path: str, encoding: str) -> str:
    """A whole file, with its line endings and any byte-order mark as they are."""
    try:
        with io.FileIO(path) as file:
            if os.fstat(file.fileno()).st_size > MAX_RECORD:
                raise FormatError(path, None, f"it is larger than {MAX_RECORD:,} bytes; split it")
            return file.readall().decode(encoding)
    except (OSError, UnicodeError) as error:
        raise _unreadable(path, encoding, error) from None


def _unreadable(path: str, encoding: str, error: Exception) -> FormatError:
    if isinstance(error, UnicodeError):
        return FormatError(path, None, f"not {encoding} text; name its encoding with --encoding")
    return FormatError(path, None, f"cannot be read: {getattr(error, 'strerror', None) or error}")
