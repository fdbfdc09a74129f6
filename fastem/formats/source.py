"""One input of a reader, and the only place where bytes become text."""

from __future__ import annotations

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from fastem.document import Document
from fastem.errors import FormatError

BOM = "\ufeff"
STANDARD_STREAM = "-"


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
    _started: Iterator[str] | None = None

    @property
    def label(self) -> str:
        """What a message calls it."""
        return "<stdin>" if self.path == STANDARD_STREAM else self.path

    def lines(self) -> Iterator[str]:
        """The lines with their own endings, lazily, less a byte-order mark."""
        return self._started or self._decode()

    def first_line(self) -> str:
        """The first line that is not blank. ``lines`` still yields it, because a pipe cannot be reopened."""
        lines, head, line = self.lines(), [], ""
        for line in lines:
            head.append(line)
            if not line.isspace():
                break
        self._started = chain(head, lines)
        return line

    def _decode(self) -> Iterator[str]:
        try:
            if self.path == STANDARD_STREAM:
                stream = io.TextIOWrapper(sys.stdin.buffer, self.encoding, newline="")
            else:
                opener = gzip.open if self.path.lower().endswith(".gz") else open
                stream = opener(self.path, "rt", encoding=self.encoding, newline="")
            try:
                yield stream.readline().removeprefix(BOM)
                # Delegating to the stream itself would close it when the caller stops early.
                yield from iter(stream.readline, "")
            finally:
                if self.path != STANDARD_STREAM:
                    stream.close()
                elif not stream.closed:
                    stream.detach()
        except (OSError, UnicodeError, EOFError, zlib.error) as error:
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
