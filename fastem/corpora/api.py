"""``fastem.evaluate``, ``compare`` and ``stats``: evaluation over paths and configurations.

This module sits above ``evaluation`` and ``syntax``, so the rest of the package does not import it.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

from fastem import evaluation
from fastem.corpora.config import Config
from fastem.corpora.config_file import ConfigSource, load_config
from fastem.corpora.corpus import Corpus, CorpusSource, corpus_name, documents_of, free_name, listed
from fastem.corpora.exclusion import Exclusion
from fastem.corpora.loading import load_corpora
from fastem.document import Document
from fastem.errors import FastemError
from fastem.evaluation import TRIALS, Comparison, CorpusCounts, Report, Scope, Statistics
from fastem.formats import read_predictions
from fastem.formats.originals import Originals
from fastem.formats.writing import write_bytes
from fastem.render.mistakes import mistakes_page
from fastem.render.page import encoded

Sources = CorpusSource | Iterable[CorpusSource]
"""One corpus, or a list of them."""

_TEXTS_AT_ONCE = 1000


def evaluate(
    gold: Sources,
    predicted: Sources,
    criteria: str = "full",
    strict: bool = False,
    *,
    config: ConfigSource = None,
    scope: Sources | None = None,
    encoding: str = "utf-8",
    html: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Report:
    """Score predictions against gold. Each is a path or documents, or a list of those for a pooled report.

    ``config`` harmonises both sides first. ``scope`` is the corpus outside whose scope predictions are
    dropped, or one for each gold corpus. ``Corpus(name, documents)`` gives documents a name for ``config``.
    ``html`` is a file for a page of the mistakes, which replaces another only with ``overwrite``.
    """
    gold, predicted = listed(gold), listed(predicted)
    report = _Judge(gold, criteria, strict, config, scope, encoding).score(predicted)
    if html is not None:
        total = report.total
        scores = f"recall {total.recall:.2f}, precision {total.precision:.2f}, F1 {total.f1:.2f}"
        summary = [f"Criteria {criteria}{', strict' * strict}: {scores}", *report.notes]
        originals = Originals(s for s in [*gold, *predicted] if isinstance(s, str | os.PathLike))
        write_bytes(encoded(mistakes_page(report.reviews, summary)), html, overwrite, originals)
    return report


def compare(
    gold: Sources,
    first: Sources,
    second: Sources,
    criteria: str = "full",
    strict: bool = False,
    *,
    config: ConfigSource = None,
    scope: Sources | None = None,
    trials: int = TRIALS,
    seed: int = 0,
    encoding: str = "utf-8",
) -> Comparison:
    """Score two systems as ``evaluate`` does, and test their difference in F by approximate randomisation."""
    judge = _Judge(gold, criteria, strict, config, scope, encoding)
    return evaluation.randomisation_test(judge.score(first), judge.score(second), trials=trials, seed=seed)


def stats(
    corpora: Sources, *, config: ConfigSource = None, exclude: Sources = (), encoding: str = "utf-8"
) -> Statistics:
    """The sizes and types of corpora as training would see them. The splits of a corpus count as one."""
    loaded = load_corpora(
        corpora, load_config(config), Exclusion(exclude, encoding=encoding), encoding=encoding
    )
    return Statistics(
        {corpus.name: _count(corpus.documents) for corpus in loaded},
        [f"{corpus.name}: documents excluded: {corpus.excluded}" for corpus in loaded if corpus.excluded],
    )


def _count(documents: list[Document]) -> CorpusCounts:
    from fastem.syntax.batch import Batch

    sentences = words = 0
    for start in range(0, len(documents), _TEXTS_AT_ONCE):
        batch = Batch.from_texts([document.text for document in documents[start : start + _TEXTS_AT_ONCE]])
        sentences += len(batch.sentences) - 1
        words += len(batch.starts)
    return CorpusCounts.of(documents, sentences, words)


@dataclass
class _Gold:
    name: str
    """Of its section in the configuration; empty for bare documents."""
    raw: list[Document]
    documents: list[Document]
    scope: Scope | None


class _Judge:
    """Gold corpora, read and harmonised once, that can score several systems."""

    def __init__(
        self,
        gold: Sources,
        criteria: str,
        strict: bool,
        config: ConfigSource,
        scope: Sources | None,
        encoding: str,
    ) -> None:
        self._criteria, self._strict, self._encoding = criteria, strict, encoding
        self._config = None if config is None else load_config(config)
        sources = listed(gold) or [[]]
        scopes: list[CorpusSource | None] = [None] * len(sources) if scope is None else [*listed(scope)]
        if len(scopes) != len(sources):
            raise FastemError(f"{len(scopes)} scopes for {len(sources)} gold corpora; give one for each")
        self._golds = [self._load(*pair) for pair in zip(sources, scopes, strict=True)]

    def score(self, predicted: Sources) -> Report:
        sources = listed(predicted) or [[]]
        if len(sources) != len(self._golds):
            raise FastemError(
                f"{len(sources)} sets of predictions for {len(self._golds)} gold corpora; give one for each"
            )
        if len(sources) == 1:
            return self._score(self._golds[0], sources[0])
        reports: dict[str, Report] = {}
        types: dict[str, set[str]] = {}
        for place, (gold, source) in enumerate(zip(self._golds, sources, strict=True), 1):
            name = gold.name or f"corpus{place}"
            reports[free_name(name, reports)] = self._score(gold, source)
            types.setdefault(name, set()).update(
                (gold.scope or self._scope(gold.documents, gold.name)).event_types
            )
        return evaluation.pool(reports, types.values(), self._config.groups if self._config else ())

    def _load(self, source: CorpusSource, scope_source: CorpusSource | None) -> _Gold:
        name = corpus_name(source)
        raw = list(documents_of(source, self._encoding))
        scope = None
        if scope_source is not None:
            scope_name = corpus_name(scope_source) or name
            name = name or scope_name
            examples = self._harmonise(documents_of(scope_source, self._encoding), scope_name)
            scope = self._scope(examples, scope_name, scope_source)
            if not scope.event_types:
                raise FastemError(
                    f"the scope's corpus {scope_name} has no events, so nothing would be scored"
                )
        return _Gold(name, raw, self._harmonise(raw, name), scope)

    def _scope(self, documents: list[Document], name: str, source: CorpusSource = ()) -> Scope:
        config = self._config or Config()
        declaring = (
            source if isinstance(source, Corpus) and source.scope is not None else config.section(name)
        )
        return Scope.of(documents, declaring.scope, partial=declaring.partial_scope, groups=config.groups)

    def _score(self, gold: _Gold, source: CorpusSource) -> Report:
        if isinstance(source, str | os.PathLike):
            # Predictions may borrow what they lack from the gold, but not the very thing that is scored.
            lenders = [Document(d.id, d.text) for d in gold.raw] if self._criteria == "entities" else gold.raw
            source = read_predictions(source, lenders, encoding=self._encoding)
        predicted = self._harmonise(documents_of(source, self._encoding), gold.name)
        report = evaluation.evaluate(
            gold.documents, predicted, self._criteria, self._strict, scope=gold.scope
        )
        if self._config and self._config.sections and gold.name not in self._config.sections:
            name = gold.name or "unnamed documents"
            report.notes.append(f"The configuration has no section for {name}, so only its top level applies")
        return report

    def _harmonise(self, documents: Iterable[Document], name: str) -> list[Document]:
        config = self._config
        return [config.harmonise(document, name) if config else document for document in documents]
