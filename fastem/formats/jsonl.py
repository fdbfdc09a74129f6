"""JSON Lines: one record a line, one document a record."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from fastem.document import Document
from fastem.errors import FastemError, FormatError
from fastem.formats.record_parser import from_record
from fastem.formats.record_writer import to_record
from fastem.formats.source import BOM, Source, bounded

_OPENING = re.compile(r'\s*(\[\s*)?\{\s*("|$)')
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode


def recognises(first_line: str) -> bool:
    return _OPENING.match(first_line) is not None


@bounded
def read(source: Source) -> Iterator[Document]:
    for number, line in enumerate(source.lines(), 1):
        # Files joined end to end have a byte-order mark at each seam.
        line = line.removeprefix(BOM)
        if not line or line.isspace():
            continue
        source.line = number
        try:
            yield from_record(json.loads(line), f"{source.name}-{number}", source.answers)
        except json.JSONDecodeError as error:
            cause = f"expected one whole JSON record on the line ({error.msg}: column {error.pos + 1})"
            source.reject(FormatError(source.label, number, cause))
        except RecursionError:
            source.reject(FormatError(source.label, number, "the JSON is nested too deeply"))
        except ValueError as error:
            source.reject(FormatError(source.label, number, str(error)))


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    for document in documents:
        stream.write(encode(to_record(document), document.id) + b"\n")


def encode(content: object, name: str) -> bytes:
    """JSON on one line, for the document with a name."""
    try:
        # UTF-8 cannot hold a lone surrogate, and its backslash form is also its JSON escape.
        return _encode(content).encode(errors="backslashreplace")
    except (TypeError, ValueError, RecursionError) as error:
        raise FastemError(f"cannot write the document {name!r} as JSON: {error}") from None
