"""Recognising the articles that must stay out of training, however their files are named."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from fastem.corpora.corpus import CorpusSource, documents_of, listed
from fastem.errors import FastemError, FormatError
from fastem.formats.registry import FORMATS, split_name
from fastem.formats.source import Source
from fastem.formats.spans import excerpt

SERIAL_DIGITS = 5
"""A bare number this short may be a corpus's own serial number, so two of them prove nothing."""

_LABELLED = re.compile(r"(?:^|[/\\])(PMID|PMC)[-_: ]?0*([0-9]+)", re.IGNORECASE)
_BARE = re.compile(r"(?:^|[/\\])([1-9][0-9]*)$")
_SEPARATORS = re.compile(r"[\s,;\"']+")
_HEADING = re.compile(r"(PMID|PMCID)s?:?", re.IGNORECASE)
_PMID, _UNLABELLED = "PMID", ""

_Article = tuple[str, str]
"""``PMID``, ``PMC`` or no label, and the number."""


def text_key(text: str) -> Hashable:
    """Equal for the same text, whatever its white space.

    >>> text_key("IL-4 binds.") == text_key(" IL-4\\nbinds .")
    True
    """
    return hashlib.blake2b("".join(text.split()).encode(errors="surrogatepass"), digest_size=16).digest()


class Exclusion:
    """The articles and texts of some corpora, and the articles in some files of PMIDs.

    >>> from fastem.document import Document
    >>> exclusion = Exclusion([[Document("PMC-1310901-00-TIAB", "Title"), Document("7", "Seven")]])
    >>> exclusion.covers("train/PMC1310901-03-Results"), exclusion.covers("7"), exclusion.covers("x", "Seven")
    (True, False, True)
    """

    def __init__(
        self, sources: Iterable[CorpusSource] | CorpusSource = (), *, encoding: str = "utf-8"
    ) -> None:
        self._articles: set[_Article] = set()
        self._texts: set[Hashable] = set()
        for source in listed(sources):
            if isinstance(source, str | os.PathLike) and _is_list(Path(source)):
                self._articles.update(_read_list(os.fspath(source), encoding))
                continue
            for document in documents_of(source, encoding, answers=False):
                if article := article_of(document.id):
                    self._articles.add(article)
                if document.text.strip():
                    self._texts.add(text_key(document.text))

    def covers(self, document_id: str, text: str = "") -> bool:
        """Whether a document is part of an excluded article, or has an excluded text."""
        if article := article_of(document_id):
            label, number = article
            if label == _UNLABELLED:
                labels = [_PMID, _UNLABELLED] if len(number) > SERIAL_DIGITS else [_PMID]
            else:
                labels = [_PMID, _UNLABELLED] if label == _PMID else [label]
            if any((other, number) in self._articles for other in labels):
                return True
        return bool(self._texts) and text_key(text) in self._texts


def article_of(document_id: str) -> _Article | None:
    if labelled := _LABELLED.findall(document_id):
        label, number = labelled[-1]
        return label.upper(), number
    bare = _BARE.search(document_id)
    return (_UNLABELLED, bare[1]) if bare else None


def _is_list(path: Path) -> bool:
    """A ``.txt`` with no annotations counts as a list: taken for a text, it would exclude nothing."""
    if not path.is_file():
        return False
    stem, suffix = split_name(path.name)
    companions = {companion for entry in FORMATS.values() for companion in entry.companions}
    if suffix in FORMATS["text"].suffixes:
        return not any(path.with_name(stem + companion).exists() for companion in companions)
    known = {name for entry in FORMATS.values() for name in entry.suffixes + entry.file_names}
    return (suffix or stem) not in companions | known


def _read_list(path: str, encoding: str) -> list[_Article]:
    articles = [
        article
        for number, line in enumerate(Source("", path, "", encoding, answers=False).lines(), 1)
        for article in _parse_line(line, path, number)
    ]
    if not articles:
        raise FastemError(f"{path}: no PMIDs in this file")
    return articles


def _parse_line(line: str, path: str, number: int) -> Iterator[_Article]:
    for word in _SEPARATORS.split(line.partition("#")[0]):
        if not word or _HEADING.fullmatch(word):
            continue
        article = article_of(word.lstrip("0"))
        if article is None:
            raise FormatError(
                path, number, f"{excerpt(word)} is no PMID or PMC number; comments start with #"
            )
        yield article[0] or _PMID, article[1]
