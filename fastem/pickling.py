"""A loaded model is pickled as a reference to its folder, so that worker processes map the same files."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from fastem.errors import ModelError
from fastem.storage import MANIFEST

T = TypeVar("T")


class Origin(NamedTuple):
    """A model's folder, and the checksum of its manifest, which in turn covers the weights."""

    folder: Path
    checksum: int

    @classmethod
    def of(cls, folder: Path) -> Origin:
        return cls(folder.resolve(), zlib.crc32((folder / MANIFEST).read_bytes()))


@lru_cache(maxsize=4)
def reload(load: Callable[[Path], T], origin: Origin) -> T:
    """The model again. A pool sends it with every task, so a process loads it only once."""
    model = load(origin.folder)
    if Origin.of(origin.folder).checksum != origin.checksum:
        raise ModelError(f"the model in {origin.folder} has been replaced since it was loaded; load it again")
    return model
