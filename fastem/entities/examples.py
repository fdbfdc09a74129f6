"""Annotated documents as the arrays that members learn from."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np

from fastem._kernels.crf import MAX_TYPES
from fastem._kernels.hashing import hash_texts
from fastem.arrays import Ints, ints
from fastem.corpora import Corpus
from fastem.entities.atoms import Atoms
from fastem.entities.lists import Lists, learn_lists
from fastem.entities.scopes import Scopes, Setting
from fastem.entities.tags import Gold
from fastem.entities.units import Units
from fastem.errors import FastemError
from fastem.learning.folds import deal
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser
from fastem.syntax.layout import segment


class Examples:
    """Units, their gold tags, and their atoms. ``wanted`` are the attributes that templates will read.

    Documents are dealt into folds, and each reads lists that were drawn from the other folds alone. So a
    member meets unknown words and names in training about as often as it will in use.
    """

    def __init__(
        self,
        corpora: Sequence[Corpus],
        analyser: Analyser,
        recipe: Tree,
        wanted: set[str],
        types: Sequence[str] = (),
        setting: Setting | None = None,
    ) -> None:
        documents = [document for corpus in corpora for document in corpus.documents]
        self.units = units = Units(documents, segment(documents))
        self.gold = Gold(documents, units, types)
        if not self.gold.tags.any():
            raise FastemError("there are no entities to learn from")
        if len(self.gold.types) > MAX_TYPES:
            raise FastemError(
                f"a model can have at most {MAX_TYPES} entity types, not {len(self.gold.types)}"
            )
        dealt = np.argmax([np.concatenate(fold) for fold in deal(corpora, recipe["folds"])], axis=0)
        self.folds = ints(dealt[units.documents[units.sentences[:-1]]])
        """Of each sentence."""
        self.unit_folds = ints(dealt[units.documents])
        self.words = {name: hash_texts(words.split()) for name, words in recipe["words"].items()}
        atoms = Atoms(units, analyser, self.words)

        words = atoms.column("word")
        owners = np.repeat(np.arange(len(corpora)), [len(corpus.documents) for corpus in corpora])
        self.scopes = Scopes(corpora, self.gold, ints(owners[units.documents]), words, setting)
        self.partial = copy(self.gold)
        """The gold, with the types allowed on which a corpus is silent."""
        self.partial.widen(self.scopes.doubtful, self.scopes.unlikely)
        letters = np.char.isalpha(units.batch.codes[units.starts].view("U1"))
        content, counts = np.unique(
            words[letters & (atoms.listed("StopWord", words) < 0)], return_counts=True
        )
        self.words["content"] = content[np.argsort(-counts, kind="stable")[: recipe["lists"]["content"]]]
        verbs = atoms.verbs() if "trigger" in wanted else np.zeros(len(units), bool)
        keys, tags = atoms.column("key"), self.gold.tags

        def lists(fold: int | None) -> Tree:
            own = units.of_sentences(self.outside(fold))
            return learn_lists(words[own], keys[own], letters[own], verbs[own], tags[own], recipe["lists"])

        self.lists = lists(None)
        others = [Lists(lists(fold)) for fold in range(recipe["folds"])]
        self.sheet = atoms.sheet(wanted, others, self.folds)

    def inside(self, fold: int) -> Ints:
        """The sentences of a fold."""
        return ints(np.flatnonzero(self.folds == fold))

    def outside(self, fold: int | None) -> Ints:
        """The sentences of the other folds, which with ``None`` are all."""
        return ints(np.flatnonzero(self.folds != fold))
