"""What the formats of entity corpora share."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fastem.document import Document, Entity
from fastem.errors import FormatError
from fastem.formats.source import BOM, Source
from fastem.formats.spans import excerpt

GENE = "Gene"
"""The one type of the BioCreative tasks, whose files do not name it."""

_MENTION = re.compile(r"([^|\s]+)\|\s*([0-9]{1,9})\s+([0-9]{1,9})\s*(?:\|.*)?")


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line with its number, less its ending and the byte-order mark of a file that was joined on."""
    return ((number, line.removeprefix(BOM).rstrip("\r\n")) for number, line in enumerate(source.lines(), 1))


def add_entity(document: Document, label: str, start: int, end: int) -> Entity:
    entity = Entity(f"T{len(document.entities) + 1}", label, start, end, document.text[start:end])
    document.entities.append(entity)
    return entity


class MentionFile:
    """The ``ID|FIRST LAST|TEXT`` lines of a file that may stand beside a source."""

    def __init__(self, source: Source, name: str, wanted: bool = True) -> None:
        self._source, self._path = source, Path(source.path).with_name(name)
        self.exists = wanted and source.label == source.path and self._path.is_file()
        self._by_id: dict[str, list[tuple[int, int, int]]] = {}
        beside = replace(source, path=str(self._path), _started=None, _taken=None)
        for number, line in numbered_lines(beside) if self.exists else ():
            if match := _MENTION.fullmatch(line.strip()):
                self._by_id.setdefault(match[1], []).append((number, int(match[2]), int(match[3])))
            elif line.strip():
                cause = f"expected ID|FIRST LAST|TEXT, found {excerpt(line)}"
                source.flag(FormatError(self._path, number, cause))

    def spans(self, sentence: str, items: list[tuple[int, int]], noun: str) -> list[list[int]]:
        """A sentence's spans, given the offsets of the items that this file counts."""
        found = []
        for number, first, last in self._by_id.get(sentence, ()):
            if not first <= last < len(items):
                cause = f"{first} to {last} is no span of {sentence}, which has {len(items)} {noun}"
                self._source.flag(FormatError(self._path, number, cause))
                continue
            found.append([items[first][0], items[last][1]])
        return found
