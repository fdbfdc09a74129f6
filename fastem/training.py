"""Training models from corpora and treebanks."""

from __future__ import annotations

import logging
import os
from collections.abc import Collection, Iterable, Mapping
from functools import partial

from fastem.corpora import Config, Corpus, CorpusSource, Exclusion, corpus_name, load_config, load_corpora
from fastem.corpora.corpus import listed
from fastem.entities.scopes import METHODS as ENTITY_METHODS
from fastem.entities.training import train_recogniser
from fastem.errors import FastemError
from fastem.events.dictionary import read_word_list
from fastem.events.methods import METHODS, train_events
from fastem.events.training import Setup
from fastem.events.tuning import Tuner, choose_folds
from fastem.formats import read
from fastem.model import Model, Place, load
from fastem.progress import track
from fastem.recipes import read_recipe
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser
from fastem.syntax.batch import RULES
from fastem.syntax.loading import load_analyser
from fastem.syntax.phrase_trees import is_tree_file, read_chunks
from fastem.syntax.training import train_analyser, train_chunker
from fastem.syntax.treebank import read_treebank
from fastem.workers import check_workers, in_processes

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
    ner: bool | Place | Model = True,
    tune: bool = True,
    workers: int = 1,
    encoding: str = "utf-8",
) -> Model:
    """An event model learned from one corpus or several, each a path or some documents.

    ``syntax`` is ``builtin``, ``spacy:NAME``, or a model whose analyser to use. ``exclude`` names corpora, or
    files of PMIDs, whose articles are left out. ``triggers`` and ``cues`` are further trigger candidates and
    hedge cues: a word list's path, or words mapped to classes. The model also learns to find its entities,
    unless ``ner`` is ``False`` or a model whose recogniser to take.
    ``tune`` also trains on folds, which set its thresholds, calibrate its scores and estimate its accuracy.
    The result is the same for any ``workers``.
    """
    _check_method(method, METHODS)
    check_workers(workers)
    rules, analyser = load_config(config), choose_analyser(syntax)
    setup = Setup(
        analyser.stored,
        read_recipe("fastem.events"),
        rules,
        1 if tune else workers,  # or whole models are trained side by side
        _words(triggers, encoding),
        _words(cues, encoding),
    )
    loaded = _load(corpora, rules, exclude, encoding)
    folds = choose_folds(loaded, setup.recipe["tuning"]) if tune else []
    jobs = [partial(train_events, own, method, setup) for own in (*(fold.rest for fold in folds), loaded)]
    if ner is True and any(e.given for corpus in loaded for d in corpus.documents for e in d.entities):
        jobs.append(partial(_entities, loaded, analyser.stored, rules, "multiple", False, setup.workers))
    results = track(in_processes(jobs, min(workers, len(jobs)) if tune else 1), "Models", len(jobs))
    # The folds come first, so that this process tunes while the workers train what is left.
    tried = [(next(results), fold) for fold in folds]
    tuning = Tuner(tried, loaded, setup).tune() if folds else None
    parts = {"syntax": analyser.stored, **dict(zip(("events", "entities"), list(results), strict=False))}
    if tuning is not None:
        parts["events"] = tuning.apply(parts["events"])
    _report(parts["events"], loaded, tune)
    return Model(parts).using(ner=None if isinstance(ner, bool) else ner)


def _report(events: Tree, corpora: list[Corpus], tune: bool) -> None:
    for corpus in (corpus for corpus in corpora if "scopes" in events and corpus.scope is None):
        types = events["scopes"][corpus.name]
        strays = sorted({event.type for d in corpus.documents for event in d.events} - set(types))
        note = f" (but not its stray {', '.join(strays)})" if strays else ""
        _log.info("%s: inferred scope: %s%s", corpus.name, ", ".join(types) or "no event type", note)
    if "estimate" in events:
        _log.info(
            "Estimate on %(documents)d held-out documents, with their entities given: "
            "recall %(recall).1f, precision %(precision).1f, F %(f1).1f",
            events["estimate"],
        )
    if tune and not events["extractors"][0]["settings"].get("curves", {}).get("event"):
        _log.info("There are too few events to tune on, so scores rank events but are not probabilities")


def train_ner(
    corpora: Sources,
    method: str = "multiple",
    *,
    ensemble: bool = False,
    format: str | None = None,
    syntax: Place | Model = "builtin",
    config: Place | Config | None = None,
    exclude: Sources = (),
    workers: int = 1,
    encoding: str = "utf-8",
) -> Model:
    """An entity recogniser: one fast CRF, or with ``ensemble`` CRFs and SVMs whose vote is weighted.

    Where corpora disagree on a type, it follows the first that annotates it. ``format`` names the format of
    the corpora that are paths. The rest is as for ``train``.
    """
    _check_method(method, ENTITY_METHODS)
    check_workers(workers)
    analyser, sources = choose_analyser(syntax), listed(corpora)
    for i, source in enumerate(sources):
        if format and isinstance(source, str | os.PathLike):
            sources[i] = Corpus(corpus_name(source), list(read(source, format, encoding=encoding)))
    rules = load_config(config)
    entities = _entities(
        _load(sources, rules, exclude, encoding), analyser.stored, rules, method, ensemble, workers
    )
    return Model({"syntax": analyser.stored, "entities": entities})


def _check_method(method: str, methods: Collection[str]) -> None:
    if method not in methods:
        raise FastemError(f"there is no method {method!r}; choose from: {', '.join(methods)}")


def _entities(
    corpora: list[Corpus], syntax: Tree, rules: Config, method: str, ensemble: bool, workers: int
) -> Tree:
    recipe = read_recipe("fastem.entities")
    entities = train_recogniser(
        corpora, load_analyser(syntax), recipe, ensemble, workers, method, rules.overlaps
    )
    return {"corpora": [corpus.describe() for corpus in corpora], **entities}


def train_syntax(treebanks: Place | Iterable[Place], *, exclude: Sources = ()) -> Model:
    """A tagger and parser learned from CoNLL-U files, and a chunker from any bracketed trees among them."""
    excluded = listed(exclude)
    exclusion = Exclusion(excluded)
    paths = [treebanks] if isinstance(treebanks, str | os.PathLike) else list(treebanks)
    sentences = [sentence for path in paths if not is_tree_file(path) for sentence in read_treebank(path)]
    trees = [tree for path in paths if is_tree_file(path) for tree in read_chunks(path)]
    documents = {sentence.document for sentence in sentences} | {tree.document for tree in trees}
    dropped = {name for name in documents if exclusion.covers(name)}
    if excluded:
        _log.info("left out %d of %d documents", len(dropped), len(documents))
    analyser = train_analyser([s for s in sentences if s.document not in dropped])
    trees = [tree for tree in trees if tree.document not in dropped]
    return Model({"syntax": analyser.stored | ({"chunker": train_chunker(trees, analyser)} if trees else {})})


def choose_analyser(syntax: Place | Model) -> Analyser:
    """The analyser that ``--syntax`` names."""
    if isinstance(syntax, str) and syntax.startswith("spacy:"):
        name = syntax.removeprefix("spacy:")
        # A folder must still be found when the model is used from elsewhere.
        pipeline = os.path.realpath(name) if os.path.isdir(name) else name  # noqa: PTH112
        return load_analyser({"analyser": "spacy", **RULES, "pipeline": pipeline})
    return (syntax if isinstance(syntax, Model) else load(None if syntax == "builtin" else syntax)).analyser


def _load(corpora: Sources, rules: Config, exclude: Sources, encoding: str) -> list[Corpus]:
    excluded = listed(exclude)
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
    return loaded


def _words(words: Words | None, encoding: str) -> Mapping[str, str]:
    if words is None or isinstance(words, Mapping):
        return words or {}
    return read_word_list(os.fspath(words), encoding)
