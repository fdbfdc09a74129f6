"""Dependency treebanks in CoNLL-U."""

from __future__ import annotations

import gzip
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from fastem.arrays import ints
from fastem.errors import FastemError, FormatError
from fastem.syntax.analyser import Analyser, Parse
from fastem.syntax.batch import Batch


@dataclass
class Sentence:
    """One tree. Heads count from 1, and 0 marks the root."""

    document: str
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


def read_treebank(path: str | os.PathLike[str]) -> Iterator[Sentence]:
    """The sentences of a CoNLL-U file, plain or gzipped, or of all such files in a folder."""
    path = Path(path)
    if not path.exists():
        raise FastemError(f"{path} does not exist")
    files = sorted([*path.rglob("*.conllu"), *path.rglob("*.conllu.gz")]) if path.is_dir() else [path]
    if not files:
        raise FastemError(f"{path} holds no .conllu or .conllu.gz file")
    for file in files:
        try:
            with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
                yield from _sentences(file, [*lines, ""])
        except (UnicodeDecodeError, EOFError, gzip.BadGzipFile) as error:
            raise FormatError(file, None, f"cannot be read as UTF-8 CoNLL-U: {error}") from None


def _sentences(path: Path, lines: Iterable[str]) -> Iterator[Sentence]:
    sentence = Sentence("")
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            if key.strip() == "newdoc id":
                sentence.document = value.strip()
        elif line:
            columns = line.split("\t")
            if len(columns) != 10:
                raise FormatError(path, number, f"expected 10 tab-separated columns, found {len(columns)}")
            if "-" in columns[0] or "." in columns[0]:  # multi-word tokens and empty nodes
                continue
            if columns[0] != str(len(sentence.words) + 1):
                raise FormatError(
                    path, number, f"expected token {len(sentence.words) + 1}, found {columns[0]!r}"
                )
            if not columns[6].isdecimal():
                raise FormatError(path, number, f"the head {columns[6]!r} is not a number")
            sentence.words.append(columns[1])
            sentence.tags.append(columns[3] if columns[4] == "_" else columns[4])
            sentence.heads.append(int(columns[6]))
            sentence.labels.append(columns[7])
        elif sentence.words:
            if max(sentence.heads) > len(sentence.words):
                raise FormatError(path, number - 1, f"head {max(sentence.heads)} lies beyond this sentence")
            yield sentence
            sentence = Sentence(sentence.document)


def gold_parse(sentences: Sequence[Sentence]) -> tuple[Batch, Parse]:
    """The sentences as a batch, and their trees as its parse."""
    batch = Batch.from_words([sentence.words for sentence in sentences])
    tag_names, tags = np.unique([tag for s in sentences for tag in s.tags], return_inverse=True)
    label_names, labels = np.unique([label for s in sentences for label in s.labels], return_inverse=True)
    heads = ints([head for sentence in sentences for head in sentence.heads])
    firsts = np.repeat(batch.sentences[:-1], np.diff(batch.sentences))
    heads = np.where(heads == 0, -1, firsts + heads - 1)
    return batch, Parse(tag_names.tolist(), label_names.tolist(), ints(tags), ints(heads), ints(labels))


def score(analyser: Analyser, sentences: Sequence[Sentence]) -> dict[str, float]:
    """Tag accuracy and attachment scores in percent, on gold tokens, punctuation included."""
    batch, gold = gold_parse(sentences)
    found = analyser.parse(batch, ints(np.arange(len(sentences))))
    tags = np.array(found.tag_names)[found.tags] == np.array(gold.tag_names)[gold.tags]
    labels = np.array(found.label_names)[found.labels] == np.array(gold.label_names)[gold.labels]
    heads = found.heads == gold.heads
    return {
        name: 100 * float(right.mean())
        for name, right in (("tags", tags), ("uas", heads), ("las", heads & labels))
    }
