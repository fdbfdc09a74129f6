"""One input of a reader, and the only place where bytes become text."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

from isal import igzip, isal_zlib

from fastem.document import Document
from fastem.errors import FormatError

BOM = "\ufeff"
STANDARD_STREAM = "-"
_BLOCK = 1 << 16
_GZIP = b"\x1f\x8b"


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
    position: int = 0
    """The bytes of the file that have been read."""
    _started: tuple[str, Iterator[str]] | None = None

    @property
    def label(self) -> str:
        """What a message calls it."""
        return "<stdin>" if self.path == STANDARD_STREAM else self.path

    def reject(self, fault: FormatError) -> None:
        """Report a bad record, after which a reader can go on."""
        if self.on_fault is None:
            raise fault from None
        self.on_fault(fault)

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
                    yield block
        except (OSError, UnicodeError, EOFError, isal_zlib.error) as error:
            raise _unreadable(self.label, self.encoding, error) from None


def read_file(path: str, encoding: str) -> str:
    """A whole file, with its line endings and any byte-order mark as they are."""
    try:
        with io.FileIO(path) as file:
            return file.readall().decode(encoding)
    except (OSError, UnicodeError) as error:
        raise _unreadable(path, encoding, error) from None


def _unreadable(path: str, encoding: str, error: Exception) -> FormatError:
    if isinstance(error, UnicodeError):
        return FormatError(path, None, f"not {encoding} text; name its encoding with --encoding")
    return FormatError(path, None, f"cannot be read: {getattr(error, 'strerror', None) or error}")
