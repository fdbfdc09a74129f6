"""Training models from corpora and treebanks."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Mapping

from fastem.corpora import Config, CorpusSource, Exclusion, load_config, load_corpora
from fastem.corpora.corpus import listed
from fastem.errors import FastemError
from fastem.events.dictionary import read_word_list
from fastem.events.methods import METHODS
from fastem.events.training import Setup
from fastem.model import Model, load
from fastem.recipes import read_recipe
from fastem.syntax.analyser import Analyser
from fastem.syntax.batch import RULES
from fastem.syntax.loading import load_analyser
from fastem.syntax.training import train_analyser
from fastem.syntax.treebank import read_treebank

Place = str | os.PathLike[str]
Sources = CorpusSource | Iterable[CorpusSource]
Words = Place | Mapping[str, str]

_log = logging.getLogger("fastem")


def train(
    corpora: Sources,
    method: str = "multiple",
    *,
    syntax: Place | Model = "builtin",
    config: Place | Config | None = None,
    exclude: Sources = (),
    triggers: Words | None = None,
    cues: Words | None = None,
    workers: int = 1,
    encoding: str = "utf-8",
) -> Model:
    """An event model learned from one corpus or several, each a path or some documents.

    ``syntax`` is ``builtin``, ``spacy:NAME``, or a model whose analyser to use. ``exclude`` names corpora, or
    files of PMIDs, whose articles are left out. ``triggers`` and ``cues`` are further trigger candidates and
    hedge cues: a word list's path, or words mapped to classes. The result is the same for any ``workers``.
    """
    if method not in METHODS:
        raise FastemError(f"there is no method {method!r}; choose from: {', '.join(METHODS)}")
    if workers < 1:
        raise FastemError(f"there must be at least one worker, not {workers}")
    rules, analyser, excluded = load_config(config), choose_analyser(syntax), listed(exclude)
    setup = Setup(
        analyser,
        read_recipe("fastem.events"),
        rules,
        workers,
        _words(triggers, encoding),
        _words(cues, encoding),
    )
    loaded = load_corpora(listed(corpora), rules, Exclusion(excluded, encoding=encoding), encoding=encoding)
    if not loaded:
        raise FastemError("there is no corpus to train on")
    for corpus in loaded if excluded else ():
        _log.info(
            "%s: left out %d of %d documents",
            corpus.name,
            corpus.excluded,
            corpus.excluded + len(corpus.documents),
        )
    events = {
        "method": method,
        "corpora": [
            {"name": c.name, "documents": len(c.documents), "licence": c.licence, "credit": c.credit}
            for c in loaded
        ],
        "entity_names": rules.entity_names,
        **METHODS[method](loaded, setup),
    }
    return Model({"syntax": analyser.stored, "events": events})


def train_syntax(treebanks: Place | Iterable[Place], *, exclude: Sources = ()) -> Model:
    """A tagger and parser learned from CoNLL-U files, for ``train(syntax=...)``."""
    excluded = listed(exclude)
    exclusion = Exclusion(excluded)
    paths = [treebanks] if isinstance(treebanks, str | os.PathLike) else treebanks
    sentences = [sentence for path in paths for sentence in read_treebank(path)]
    documents = {sentence.document for sentence in sentences}
    dropped = {name for name in documents if exclusion.covers(name)}
    if excluded:
        _log.info("left out %d of %d documents", len(dropped), len(documents))
    return Model({"syntax": train_analyser([s for s in sentences if s.document not in dropped]).stored})


def choose_analyser(syntax: Place | Model) -> Analyser:
    """The analyser that ``--syntax`` names."""
    if isinstance(syntax, str) and syntax.startswith("spacy:"):
        name = syntax.removeprefix("spacy:")
        # A folder must still be found when the model is used from elsewhere.
        pipeline = os.path.realpath(name) if os.path.isdir(name) else name  # noqa: PTH112
        return load_analyser({"analyser": "spacy", **RULES, "pipeline": pipeline})
    return (syntax if isinstance(syntax, Model) else load(None if syntax == "builtin" else syntax)).analyser


def _words(words: Words | None, encoding: str) -> Mapping[str, str]:
    return (
        {}
        if words is None
        else words
        if isinstance(words, Mapping)
        else read_word_list(os.fspath(words), encoding)
    )
