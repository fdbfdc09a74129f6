"""From one format to another."""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import chain

from fastem.formats.originals import Originals
from fastem.formats.reading import read
from fastem.formats.writing import write
from fastem.progress import track

Place = str | os.PathLike[str]


def convert(
    inputs: Place | Iterable[Place],
    output: Place,
    *,
    format: str | None = None,
    to: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
    id_column: str | None = None,
    overwrite: bool = False,
) -> int:
    """Write the inputs' documents, with their annotations, in the format ``to``. Returns their number."""
    paths = places(inputs)
    readers = [
        read(path, format, encoding=encoding, text_column=text_column, id_column=id_column) for path in paths
    ]
    documents = track(chain(*readers), "Documents")
    return write(documents, output, to, overwrite=overwrite, originals=Originals(paths, format))


def places(inputs: Place | Iterable[Place]) -> list[Place]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
