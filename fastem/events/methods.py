"""The five ways to learn from several corpora that the paper compares."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

from fastem.corpora import Corpus
from fastem.events.extractor import Extractor
from fastem.events.training import Setup, Trainer
from fastem.storage import Tree


def single(corpora: Sequence[Corpus], setup: Setup) -> Tree:
    """A separate extractor for each corpus."""
    extractors = [Trainer([corpus], setup).train() for corpus in corpora]
    return {"domains": [corpus.name for corpus in corpora], "extractors": extractors}


def merge(corpora: Sequence[Corpus], setup: Setup) -> Tree:
    """One extractor, which takes each corpus's silence for a negative example."""
    return {"extractors": [Trainer(corpora, setup).train()]}


def stacking(corpora: Sequence[Corpus], setup: Setup) -> Tree:
    """An extractor for each corpus, with the decisions of the other corpora's own extractors as features."""
    stored = single(corpora, setup)
    advisers = [Extractor(extractor) for extractor in stored["extractors"]]
    extractors = [
        Trainer([corpus], setup, advisers=advisers[:i] + advisers[i + 1 :]).train()
        for i, corpus in enumerate(corpora)
    ]
    return stored | {"extractors": extractors, "advisers": stored["extractors"]}


def easyadapt(corpora: Sequence[Corpus], setup: Setup) -> Tree:
    """One extractor in which each feature has a shared weight and one for each domain."""
    domains = list(dict.fromkeys(name for corpus in corpora for name in corpus.domains))
    return {"domains": domains, "extractors": [Trainer(corpora, setup, adapted=True).train()]}


def multiple(corpora: Sequence[Corpus], setup: Setup) -> Tree:
    """One extractor, with the negative examples that a corpus cannot vouch for filtered out."""
    trainer = Trainer(corpora, setup, filtered=len(corpora) > 1)
    stored: Tree = {"extractors": [trainer.train()]}
    if trainer.scopes is not None:
        schema, stored["scopes"] = trainer.context.schema, {}
        for corpus, scope in zip(corpora, trainer.scopes.types, strict=True):
            types = list(compress(schema.event_types, scope[-len(schema.event_types) :]))
            stored["scopes"][corpus.name] = types
    return stored


METHODS = {method.__name__: method for method in (multiple, single, merge, stacking, easyadapt)}


def train_events(corpora: Sequence[Corpus], method: str, setup: Setup) -> Tree:
    """The ``events`` part of a model, untuned."""
    facts = {"method": method, "corpora": [corpus.describe() for corpus in corpora]}
    return facts | {"entity_names": setup.config.entity_names} | METHODS[method](corpora, setup)
