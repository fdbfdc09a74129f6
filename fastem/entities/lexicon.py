"""A user's list of names, each with a type and perhaps a database id."""

from __future__ import annotations

import csv
import os
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from fastem._kernels.hashing import Index
from fastem._kernels.units import find_phrases, phrase_prefixes
from fastem._kernels.words import ATTRIBUTES
from fastem.arrays import Hashes, Ints, ints, offsets
from fastem.document import Document
from fastem.entities.mentions import identify, impose
from fastem.entities.units import Units
from fastem.errors import FastemError, FormatError
from fastem.storage import Tree
from fastem.syntax.batch import Batch
from fastem.syntax.characters import normalise

SHORT = 4
"""A name of this many characters or fewer matches only in its own case, so that WAS is not "was"."""
MAX_NAME = 200
"""Characters."""
_NAMES_AT_ONCE = 20_000

Names = str | os.PathLike[str] | Iterable[Sequence[str]]


def read_lexicon(path: str | os.PathLike[str], encoding: str = "utf-8") -> Iterator[Sequence[str]]:
    """The rows of a file whose columns are parted by tabs or, if its first row has none, as in CSV."""
    from fastem.formats.source import Source

    lines = list(Source("", os.fspath(path), "", encoding, answers=False).lines())
    lines = ["" if line.startswith("#") else line for line in lines]
    first = next((line for line in lines if line.strip()), "")
    rows = csv.reader(lines, delimiter="\t" if "\t" in first else max(",;", key=first.count), strict=True)
    heading: list[str] = []
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if len({"name", "type", "id"}.intersection(lower := [cell.lower() for cell in cells])) > 1:
                heading = lower
            elif any(cells):
                yield _checked(_by_heading(heading, cells) if heading else cells)
    except (csv.Error, ValueError) as error:
        raise FormatError(path, rows.line_num, str(error)) from None


def _by_heading(heading: list[str], cells: list[str]) -> list[str]:
    """With no column called id, a single further column is taken for it."""
    if any(cells[len(heading) :]):
        raise ValueError("the row has more cells than the heading; quote a name that holds the separator")
    row = dict(zip(heading, cells, strict=False))
    name, kind = row.pop("name", ""), row.pop("type", "")
    return [name, kind, row["id"]] if "id" in row else [name, kind, *row.values()]


def _checked(row: Sequence[str]) -> tuple[str, str, str]:
    if isinstance(row, str) or len(row) < 2 or not (row[0].strip() and row[1].strip()) or any(row[3:]):
        raise ValueError(f"expected a name, a type and perhaps an id, not {str(row)[:80]}")
    if len(row[0]) > MAX_NAME or len(row[1].split()) > 1:
        raise ValueError(f"a name has at most {MAX_NAME} characters and a type is one word: {str(row)[:80]}")
    return row[0].strip(), row[1].strip(), str(row[2] or "").strip() if len(row) > 2 else ""


def store_lexicon(names: Names) -> Tree:
    """The ``lexicon`` part of a model."""
    try:
        rows = list(map(_checked, read_lexicon(names) if isinstance(names, str | os.PathLike) else names))
    except FastemError:
        raise
    except (ValueError, AttributeError, TypeError) as error:
        raise FastemError(f"a row of the lexicon is wrong: {error}") from None
    if not rows:
        raise FastemError("the lexicon holds no names")
    prefixes, wholes, lines = [], [], []
    for start in range(0, len(rows), _NAMES_AT_ONCE):
        part = rows[start : start + _NAMES_AT_ONCE]
        documents = [Document("", name) for name, _, _ in part]
        words, _, owners = _words(Units(documents, Batch.from_texts([d.text for d in documents])))
        bounds = ints(owners.searchsorted(np.arange(len(part) + 1)))
        if not (sizes := np.diff(bounds)).all():
            raise FastemError(f"the lexicon's name {part[sizes.argmin()][0]!r} has no word in it")
        prefixes.append(phrase_prefixes(words, bounds[:-1], bounds[1:]))
        wholes.append(prefixes[-1][bounds[1:] - 1])
        lines += ["\t".join([normalise(name), kind, reference]).encode() for name, kind, reference in part]
    keys, whole = np.unique(np.concatenate(prefixes)), np.concatenate(wholes)
    order = np.argsort(whole, kind="stable")
    return {
        "prefixes": keys,
        "entries": ints(np.append(whole[order].searchsorted(keys), len(order))),
        "bounds": offsets([len(lines[i]) for i in order]),
        "lines": np.frombuffer(b"".join(lines[i] for i in order), np.uint8),
    }


def _words(units: Units) -> tuple[Hashes, Ints, Ints]:
    """The lower-case word, the number and the document of each unit that is not a hyphen."""
    kept = ints(np.flatnonzero(np.frombuffer(units.batch.folded, np.uint8)[units.starts] != ord("-")))
    return (
        units.batch.vocabulary.table[units.words[kept], ATTRIBUTES.index("word")],
        kept,
        units.documents[kept],
    )


class Lexicon:
    """Finds the leftmost longest names. Case, and a hyphen for a space, make no difference to a long one."""

    def __init__(self, stored: Tree) -> None:
        self._stored, self._prefixes = stored, Index(stored["prefixes"])
        self._whole = (np.diff(stored["entries"]) > 0).view(np.uint8)
        if len(self._whole) != len(self._prefixes):
            raise ValueError("the lexicon is inconsistent")

    def apply(self, documents: Sequence[Document], batch: Batch, open_ids: Container[int]) -> None:
        """Put ids on the entities that match, and add the other names to the documents of ``open_ids``."""
        units = Units(documents, batch)
        words, kept, owners = _words(units)
        bounds = ints(kept.searchsorted(units.sentences))
        firsts, lasts, numbers = find_phrases(words, bounds, self._prefixes, self._whole).T
        origins = batch.documents[owners[firsts]]
        places = [owners[firsts], units.starts[kept[firsts]] - origins, units.ends[kept[lasts]] - origins]
        found: dict[int, dict[tuple[int, int], list[list[str]]]] = defaultdict(dict)
        for owner, start, end, number in np.column_stack([*places, numbers]).tolist():
            if entries := self._entries(number, documents[owner].text[start:end]):
                found[owner][start, end] = entries
        for owner, matches in found.items():
            document = documents[owner]
            if id(document) in open_ids:
                impose(document, ((*span, entries[0][1], 1.0) for span, entries in matches.items()))
            pairs = (
                (e.id, entry[2]) for e in document.entities for entry in matches.get((e.start, e.end), ())
            )
            identify(document, [pair for pair in pairs if pair[1]])

    def _entries(self, number: int, text: str) -> list[list[str]]:
        """The name, type and id of each entry that fits the text, if its type is that of the first."""
        bounds, lines, first = self._stored["bounds"], self._stored["lines"], self._stored["entries"]
        rows = (
            lines[bounds[i] : bounds[i + 1]].tobytes().decode() for i in range(*first[number : number + 2])
        )
        plain = normalise(text).replace("-", "")
        entries = [row.split("\t", 2) for row in rows]
        entries = [entry for entry in entries if len(plain) > SHORT or entry[0].replace("-", "") == plain]
        return [entry for entry in entries if entry[1] == entries[0][1]]
