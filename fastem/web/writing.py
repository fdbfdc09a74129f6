"""From documents to the body of an answer, in any format of the registry."""

from __future__ import annotations

import io
import mimetypes
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from starlette.responses import Response

from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import jsonl, write
from fastem.formats.registry import Format
from fastem.web.guard import too_large

GROWTH = 40
"""An answer may be this many times the largest request."""


class _Buffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() > self._limit:
            raise too_large("the answer", self._limit)
        return super().write(data)

    def writelines(self, lines: Iterable[Any]) -> None:
        for line in lines:
            self.write(line)


def answer(documents: Iterable[Document], format: Format | None, is_list: bool, max_bytes: int) -> Response:
    """JSON unless a format is named. A format of several files a document comes as a zip."""
    stream = _Buffer(GROWTH * max_bytes)
    if format is None:
        jsonl.write(documents, stream)
        records = b",".join(stream.getvalue().splitlines())
        return Response(b"[%b]" % records if is_list else records, media_type="application/json")
    if format.write:
        format.write(documents, stream)
        name = "events" + "".join(format.endings[:1])
    else:
        with (
            tempfile.TemporaryDirectory(prefix="fastem-") as scratch,
            zipfile.ZipFile(stream, "w") as archive,
        ):
            try:
                write(documents, scratch, format.name)
            except UnicodeEncodeError:
                raise FastemError("a document id with a lone surrogate cannot name a file") from None
            except FastemError as error:
                raise FastemError(str(error).replace(scratch, "the zip")) from None
            for path in sorted(Path(scratch).rglob("*")):
                archive.write(path, path.relative_to(scratch), zipfile.ZIP_DEFLATED)
        name = f"events-{format.name}.zip"
    media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return Response(
        stream.getvalue(), 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media_type
    )
