"""Reading corpora thoroughly, and giving each finding its file and line."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fastem.checking.findings import ERROR, Finding, Findings
from fastem.checking.omissions import Omission, omissions
from fastem.corpora import ConfigSource, Corpus, CorpusSource, corpus_name, load_config
from fastem.corpora.corpus import documents_of, listed
from fastem.document import Document
from fastem.errors import FastemError, FormatError
from fastem.formats.reading import documents_in, find
from fastem.formats.registry import READABLE, Format, named


class _Origin(NamedTuple):
    """Where a document and its annotations were read."""

    path: str
    line: int | None
    places: dict[object, tuple[str, int]]

    def finding(self, document: Document, omission: Omission) -> Finding:
        if omission.key in self.places:
            return Finding(*self.places[omission.key], omission.kind, omission.message)
        return Finding(self.path, self.line, omission.kind, f"in {document.id!r}, {omission.message}")


def check(
    corpora: CorpusSource | Iterable[CorpusSource],
    *,
    format: str | None = None,
    config: ConfigSource = None,
    encoding: str = "utf-8",
) -> Findings:
    """Every fault in some corpora, and what ``train`` would leave out if it were given them together.

    A fault is listed and not raised. ``format`` names the format of the corpora that are paths, and
    ``config`` harmonises them first.
    """
    rules, chosen = load_config(config), named(format, READABLE, "read") if format else None
    result, loaded, origins = Findings(), [], {}
    for number, source in enumerate(listed(corpora), 1):
        corpus = Corpus(corpus_name(source) or f"corpus{number}", [])
        label = os.fspath(source) if isinstance(source, str | os.PathLike) else corpus.name
        earlier = len(result.errors)
        for raw, origin in _read(source, label, chosen, encoding, result.errors):
            result.documents += 1
            try:
                document = rules.harmonise(raw, corpus.name)
            except FastemError as error:
                result.errors.append(Finding(origin.path, origin.line, ERROR, str(error)))
                continue
            corpus.documents.append(document)
            origins[id(document)] = origin
        loaded.append(corpus)
        if len(result.errors) > earlier:
            continue
        if not any(document.entities or document.events for document in corpus.documents):
            result.errors.append(Finding(label, None, ERROR, "it has no annotations to learn from"))
        elif not any(document.events for document in corpus.documents):
            result.warnings.append(Finding(label, None, "no-events", "by itself, it serves only train-ner"))
    result.warnings += [origins[id(d)].finding(d, omission) for d, omission in omissions(loaded, rules)]
    for findings in (result.errors, result.warnings):
        findings.sort(key=lambda finding: (finding.path, finding.line or 0))
    return result


def _read(
    corpus: CorpusSource, label: str, chosen: Format | None, encoding: str, errors: list[Finding]
) -> Iterator[tuple[Document, _Origin]]:
    def note(error: FastemError) -> None:
        if isinstance(error, FormatError):
            errors.append(Finding(error.path, error.line, ERROR, error.cause))
        else:
            errors.append(Finding(label, None, ERROR, str(error).removeprefix(f"{label}: ")))

    if not isinstance(corpus, str | os.PathLike):
        yield from ((document, _Origin(label, None, {})) for document in documents_of(corpus, encoding))
        return
    try:
        sources = find(corpus, chosen, encoding, answers=True)
    except FastemError as error:
        note(error)
        return
    for source in sources:
        source.on_fault, source.thorough = note, True
        try:
            for document in documents_in([source], chosen):
                yield document, _Origin(source.label, source.line, source.places)
        except FastemError as error:
            note(error)
