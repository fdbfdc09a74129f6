"""Phrase-structure trees in Penn Treebank brackets, flattened to chunks."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fastem.errors import FormatError
from fastem.formats.registry import split_name
from fastem.formats.source import Source

SUFFIXES = (".trees", ".mrg", ".ptb")
CHUNKS = ("NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP")

_ITEM = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|(\S)")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_JOINS = {"NP": {"ADJP", "ADVP", "QP", "NX", "NAC"}, "ADJP": {"ADJP", "ADVP", "QP"}, "VP": {"VP"}}
"""The phrases that belong to their parent's chunk."""
_SEPARATORS = {"CC", ",", ":", ".", "-LRB-", "-RRB-"}


@dataclass
class Chunked:
    """A sentence, with an IOB2 chunk tag for each word."""

    document: str
    words: list[str]
    chunks: list[str]


@dataclass
class _Phrase:
    label: str


def is_tree_file(path: str | os.PathLike[str]) -> bool:
    return split_name(Path(path).name)[1] in SUFFIXES


def read_chunks(path: str | os.PathLike[str]) -> list[Chunked]:
    """The sentences of a file. One of the same name that ends in ``.pmids`` gives each tree's document."""
    stem = split_name(Path(path).name)[0]
    sentences = list(_sentences(Source(stem, str(path), "", "utf-8", True)))
    listing = Path(path).with_name(f"{stem}.pmids")
    if listing.is_file():
        names = "".join(Source(stem, str(listing), "", "utf-8", True).lines()).split()
        if len(names) != len(sentences):
            raise FormatError(listing, None, f"it has {len(names)} ids for {len(sentences)} trees")
        for sentence, name in zip(sentences, names, strict=True):
            sentence.document = name
    return sentences


def _sentences(source: Source) -> Iterator[Chunked]:
    """A word's chunk is the phrase just above it, or the one which that phrase joins."""
    stack: list[_Phrase] = []
    sentence, previous, number = Chunked(source.name, [], []), None, 0
    for number, line in enumerate(source.lines(), 1):
        for match in _ITEM.finditer(line):
            tag, word, label, other = match.groups()
            if label is not None:
                label = re.split("[-=]", label)[0].removeprefix("WH")
                joins = stack and label in _JOINS.get(stack[-1].label, ())
                stack.append(stack[-1] if joins else _Phrase(label))
            elif not stack or other not in (None, ")"):
                raise FormatError(source.label, number, f"{match[0]!r} is out of place in a bracketed tree")
            elif other:
                stack.pop()
                if not stack and sentence.words:
                    yield sentence
                    sentence = Chunked(source.name, [], [])
            elif tag != "-NONE-":
                phrase = stack[-1]
                inside = phrase.label in CHUNKS and (phrase is previous or tag not in _SEPARATORS)
                sentence.words.append(_ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], word))
                sentence.chunks.append(
                    f"{'I' if phrase is previous else 'B'}-{phrase.label}" if inside else "O"
                )
                previous = phrase if inside else None
    if stack:
        raise FormatError(source.label, number, "the last tree is not closed")
