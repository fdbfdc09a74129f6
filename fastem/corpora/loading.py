"""From sources to harmonised corpora."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path

from fastem.corpora.config import Config
from fastem.corpora.corpus import (
    Corpus,
    CorpusSource,
    corpus_home,
    corpus_name,
    documents_of,
    free_name,
    listed,
)
from fastem.corpora.exclusion import Exclusion
from fastem.errors import FastemError


def load_corpora(
    sources: Iterable[CorpusSource] | CorpusSource,
    config: Config | None = None,
    exclusion: Exclusion | None = None,
    *,
    encoding: str = "utf-8",
) -> list[Corpus]:
    """Harmonised copies of the sources, in order, less the excluded documents.

    Splits of one corpus, such as ``GE11/train`` and ``GE11/devel``, become one corpus. Bare documents are
    named by their place (``corpus1``), and a name that is taken gains a number (``data-2``).
    """
    corpora: dict[str, Corpus] = {}
    for raw in _gather(listed(sources), encoding):
        corpus = _prepare(raw, config or Config(), exclusion or Exclusion())
        name = free_name(corpus.name, corpora)
        domains = [name if domain == corpus.name else domain for domain in corpus.domains]
        corpora[name] = replace(corpus, name=name, domains=domains)
    return list(corpora.values())


def _gather(sources: list[CorpusSource], encoding: str) -> list[Corpus]:
    corpora: dict[Hashable, Corpus] = {}
    paths = set()
    for place, source in enumerate(sources, 1):
        key: Hashable = place
        if isinstance(source, str | os.PathLike):
            if (path := Path(source).resolve()) in paths:
                raise FastemError(f"{source}: this corpus is listed twice")
            paths.add(path)
            key = corpus_home(source)
        if isinstance(source, Corpus):
            corpora[key] = source
        else:
            earlier = corpora[key].documents if key in corpora else []
            name = corpus_name(source) or f"corpus{place}"
            corpora[key] = Corpus(name, [*earlier, *documents_of(source, encoding)])
    return list(corpora.values())


def _prepare(raw: Corpus, config: Config, exclusion: Exclusion) -> Corpus:
    """What a ``Corpus`` already declares is kept over what the configuration says."""
    section = config.section(raw.name)
    documents, domains = [], []
    for document, domain in zip(raw.documents, raw.domains, strict=True):
        if not exclusion.covers(document.id, document.text):
            documents.append(config.harmonise(document, raw.name))
            domains.append(section.domain(document.id) or domain)
    if not documents:
        cause = f"all its {len(raw.documents)} documents are excluded" if raw.documents else "it is empty"
        raise FastemError(f"the corpus {raw.name} cannot be used: {cause}")
    return Corpus(
        raw.name,
        documents,
        section.scope if raw.scope is None else raw.scope,
        domains,
        raw.licence or section.licence,
        raw.credit or section.credit,
        raw.excluded + len(raw.documents) - len(documents),
        raw.partial_scope or section.partial_scope,
        section.entity_scope if raw.entity_scope is None else raw.entity_scope,
        raw.conventions or section.conventions,
    )
