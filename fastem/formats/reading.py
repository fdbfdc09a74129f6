"""Finding the inputs under a path, and choosing a reader for each."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fastem.document import Document
from fastem.errors import FastemError, FormatError
from fastem.formats.articles import number_repeats
from fastem.formats.markup import root_of
from fastem.formats.registry import FORMATS, READABLE, Format, named, split_name
from fastem.formats.source import STANDARD_STREAM, Source

_TEXT = ".txt"
_BY_COMPANION = {suffix: entry for entry in FORMATS.values() for suffix in entry.companions}


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    answers: bool = True,
    text_column: str | None = None,
    id_column: str | None = None,
) -> Iterator[Document]:
    """The documents in a file, a folder and its subfolders, or standard input (``-``), lazily.

    The format goes by extension and content unless it is named. With ``answers=False`` a document has only
    its text and given entities, and faults in the rest go unseen. A bad line raises ``FormatError``.
    ``text_column`` and ``id_column`` are for CSV and TSV.
    """
    chosen = named(format, READABLE, "read") if format else None
    sources = find(path, chosen, encoding, answers)
    for source in sources:
        source.text_column, source.id_column = text_column, id_column
    return documents_in(sources, chosen)


def read_predictions(
    path: str | os.PathLike[str],
    gold: Iterable[Document],
    format: str | None = None,
    *,
    encoding: str = "utf-8",
) -> Iterator[Document]:
    """Like ``read``, but a missing ``.txt`` or ``.a1`` is borrowed from the gold document with the same id.

    Annotations with neither a text nor a gold document yield an empty document, so that a scorer can say so.
    """
    chosen = named(format, READABLE, "read") if format else None
    by_id = {document.id: document for document in gold}
    sources = find(path, chosen, encoding, answers=True)
    for source in sources:
        source.gold = by_id.get(source.name)
    return (
        document
        for source in sources
        for document in (documents_in([source], chosen) if source.path or source.gold else [_empty(source)])
    )


def _empty(source: Source) -> Document:
    return Document(source.name, "", warnings=["its annotations have no text, and were not read"])


def documents_in(sources: list[Source], chosen: Format | None) -> Iterator[Document]:
    for source in sources:
        entry = chosen or detect(source)
        assert entry.read is not None
        yield from number_repeats(entry.read(source)) if entry.repeats else entry.read(source)


def detect(source: Source) -> Format:
    if source.companions:
        names = sorted({_BY_COMPANION[suffix].name for suffix in source.companions})
        if len(names) > 1:
            place = source.path or min(source.companions.values())
            raise FormatError(place, None, f"it has both {' and '.join(names)} files; choose with --from")
        return FORMATS[names[0]]
    readers = [FORMATS[name] for name in READABLE if not FORMATS[name].companions]
    by_suffix = [entry for entry in readers if source.suffix in entry.endings]
    if len(by_suffix) == 1 and not (by_suffix[0].roots or by_suffix[0].opens):
        return by_suffix[0]
    root = root_of(source.head())
    for entry in readers:
        if root in entry.roots or (entry.opens and entry.opens(source.head())):
            return entry
    if any(entry.roots for entry in by_suffix):
        known = ", ".join(f"<{entry.roots[0]}>" for entry in readers if entry.roots)
        raise FormatError(
            source.label, 1, f"expected one of {known}; found {f'<{root}>' if root else 'no XML'}"
        )
    line = source.first_line()
    for entry in readers:
        if entry.recognises and entry.recognises(line):
            return entry
    if source.suffix in (_TEXT, "") and source.text_column:
        return FORMATS["csv"]
    if source.suffix in (_TEXT, ""):
        return FORMATS["text"]
    raise FormatError(source.label, None, f"unknown format; name one of {', '.join(READABLE)} with --from")


def find(path: str | os.PathLike[str], chosen: Format | None, encoding: str, answers: bool) -> list[Source]:
    """Every input, listed before any is read, so that output written beside it is never taken for input."""
    try:
        "".encode(encoding)
    except LookupError:
        raise FastemError(f"unknown text encoding {encoding!r}") from None
    if path == STANDARD_STREAM:
        if chosen and chosen.companions:
            raise FastemError(f"{chosen.name} has several files a document, so standard input cannot hold it")
        return [Source("stdin", STANDARD_STREAM, "", encoding, answers)]
    if not os.fspath(path):
        raise FastemError("the input path is empty")
    root = Path(path)
    try:
        root.stat()
        if not root.is_dir():
            return [_single(root, chosen, encoding, answers)]
        main, beside = _suffixes(chosen)
        loose = {s for e in ([chosen] if chosen else FORMATS.values()) if e.read for s in e.loose_suffixes}
        sources = _walk(root, main, beside, encoding, answers) or _walk(root, loose, set(), encoding, answers)
    except OSError as error:
        raise FastemError(f"{error.filename or root}: {error.strerror}") from None
    if not sources:
        wanted = ", ".join(sorted(main | loose))
        raise FastemError(f"{root}: no documents in this folder (looked for {wanted} files)")
    if chosen is None and any(source.companions for source in sources):
        return [source for source in sources if not _is_stray(source)]
    return sources


def _is_stray(source: Source) -> bool:
    """Whether a file among annotated texts is JSON or XML of some other kind, such as a tool's settings."""
    if source.suffix not in (".json", ".xml"):
        return False
    probe = replace(source)
    probe.head()  # a file that cannot be read is still an error
    with suppress(FormatError):
        if detect(probe).name != "jsonl" or '"text"' in probe.first_line():
            return False
    logging.getLogger("fastem").warning("%s: passed over, as it is in no known format", source.path)
    return True


def _suffixes(chosen: Format | None) -> tuple[set[str], set[str]]:
    """The suffixes or names of the files that hold text, and the suffixes of those beside them."""
    entries = [chosen] if chosen else [FORMATS[name] for name in READABLE]
    return {s for e in entries for s in e.suffixes + e.file_names}, {s for e in entries for s in e.companions}


def _single(file: Path, chosen: Format | None, encoding: str, answers: bool) -> Source:
    stem, suffix = split_name(file.name)
    beside = _suffixes(chosen)[1]
    # A file that is really called "-" must not be taken for standard input.
    path = str(file.absolute() if file.name == STANDARD_STREAM else file)
    source = Source(stem, path, suffix, encoding, answers)
    if suffix in beside:
        beside = set(_BY_COMPANION[suffix].companions)
        text = file.with_name(stem + _TEXT)
        source.path, source.companions = str(text) if text.exists() else "", {suffix: path}
    elif suffix != _TEXT and not chosen:
        return source
    for suffix in sorted(beside):
        if (companion := file.with_name(stem + suffix)).exists():
            source.companions.setdefault(suffix, str(companion))
    return source


def _walk(root: Path, main: set[str], beside: set[str], encoding: str, answers: bool) -> list[Source]:
    sources: dict[tuple[str, str], Source] = {}
    visited: set[Path] = set()
    folders = [(root, "")]
    while folders:
        folder, prefix = folders.pop()
        # Links can lead back to a folder above.
        if (real := folder.resolve()) in visited:
            continue
        visited.add(real)
        with os.scandir(folder) as listing:
            entries = sorted((entry for entry in listing if entry.name[0] != "."), key=lambda e: e.name)
        folders += [(Path(e.path), f"{prefix}{e.name}/") for e in reversed(entries) if e.is_dir()]
        for entry in entries:
            stem, suffix = split_name(entry.name)
            if entry.is_dir() or ((suffix or stem) not in main and suffix not in beside):
                continue
            key = (prefix + stem, _TEXT if suffix in beside else suffix)
            source = sources.setdefault(key, Source(key[0], "", key[1], encoding, answers))
            if twin := source.companions.get(suffix) if suffix in beside else source.path:
                raise FastemError(f"{twin} and {entry.path} stand for the same input; remove one")
            if suffix in beside:
                source.companions[suffix] = entry.path
            else:
                source.path = entry.path
    return [sources[key] for key in sorted(sources, key=lambda key: (key[0].split("/"), key[1]))]
