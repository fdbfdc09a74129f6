"""The files that a command reads, which its output must never replace."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from fastem.errors import FastemError
from fastem.formats.reading import find
from fastem.formats.registry import FORMATS, split_name
from fastem.formats.source import STANDARD_STREAM

_COMPANIONS = [suffix for entry in FORMATS.values() for suffix in entry.companions]


class Originals:
    """Inputs, and the annotations beside them, known by their identity on the disk so that no link hides one.

    ``format`` is the name of the format that they are read in, if one was chosen.
    """

    def __init__(
        self, paths: Iterable[str | os.PathLike[str] | None] = (), format: str | None = None
    ) -> None:
        self._paths, self._format = [path for path in paths if path is not None], format

    def spare(self, path: Path) -> None:
        """Refuse a path that leads to one of them."""
        if self._paths and path.is_file() and _identity(path.stat()) in self._identities:
            raise FastemError(f"{path} already exists, and an input is never replaced; write somewhere else")

    @cached_property
    def _identities(self) -> set[tuple[int, int]]:
        identities = set()
        for file in self._files():
            with suppress(OSError):
                identities.add(_identity(os.fstat(sys.stdin.fileno()) if file is None else file.stat()))
        return identities

    def _files(self) -> Iterator[Path | None]:
        """The paths that may be theirs, and None for standard input."""
        for path in self._paths:
            if path == STANDARD_STREAM:
                yield None
                continue
            for source in find(path, FORMATS.get(self._format or ""), "utf-8", answers=False):
                file = Path(source.path or min(source.companions.values()))
                stem, suffix = split_name(file.name)
                yield file
                yield from map(Path, source.companions.values())
                if suffix == ".txt":
                    yield from (file.with_name(stem + companion) for companion in _COMPANIONS)


def _identity(state: os.stat_result) -> tuple[int, int]:
    return state.st_dev, state.st_ino
