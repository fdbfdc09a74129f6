"""Training the built-in analyser on a treebank."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from fastem._kernels.labeller import Labeller
from fastem._kernels.parser import ACTIONS
from fastem._kernels.perceptron import Perceptron, Table, pack_table
from fastem._kernels.window import hash_tags
from fastem._kernels.words import ATTRIBUTES
from fastem.arrays import Ints, ints
from fastem.errors import FastemError
from fastem.progress import track
from fastem.recipes import read_recipe
from fastem.storage import Tree
from fastem.syntax.batch import RULES, Batch
from fastem.syntax.builtin import BuiltinAnalyser, make_parser, make_tagger, window
from fastem.syntax.chunker import chunk_tagger, chunk_window
from fastem.syntax.phrase_trees import Chunked
from fastem.syntax.treebank import Sentence, gold_parse

MAX_CLASSES = 255
NO_MARGIN = 1 << 30
_SENTENCES_AT_ONCE = 1000


def train_analyser(sentences: Sequence[Sentence], recipe: Tree | None = None) -> BuiltinAnalyser:
    """Learn a tagger, a parser and a labeller."""
    if not sentences:
        raise FastemError("there are no sentences to train on")
    recipe = recipe or read_recipe("fastem.syntax")
    trainer = Trainer(sentences)
    tags = trainer.out_of_fold_tags(recipe["tagger"])
    return BuiltinAnalyser(
        {
            "analyser": "builtin",
            **RULES,
            "sentences": len(sentences),
            "tags": trainer.gold.tag_names,
            "labels": trainer.gold.label_names,
            "tagger": trainer.tagger(recipe["tagger"], trainer.everything),
            "parser": trainer.parser(recipe["parser"], tags),
            "labeller": trainer.labeller(recipe["labeller"], tags),
        }
    )


def train_chunker(sentences: Sequence[Chunked], analyser: BuiltinAnalyser) -> Tree:
    """The ``chunker`` of a syntax part, which learns from the analyser's own tags."""
    recipe = read_recipe("fastem.syntax")["chunker"]
    batch = Batch.from_words([sentence.words for sentence in sentences])
    names, gold = np.unique([tag for sentence in sentences for tag in sentence.chunks], return_inverse=True)
    view = chunk_window(batch, analyser.tag(batch, batch.every_sentence), names.tolist())
    tagger, model = chunk_tagger(recipe["templates"]), Perceptron(len(names))
    for order in _epochs(recipe, batch.every_sentence, "Chunker"):
        tagger.train(model, view, order, np.zeros(len(gold), np.int32), ints(gold))
    return {"tags": names.tolist(), "templates": recipe["templates"]} | _packed(model, recipe)


class Trainer:
    """A treebank as arrays, and how each part learns from it."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.batch, self.gold = gold_parse(sentences)
        if max(len(self.gold.tag_names), len(self.gold.label_names)) > MAX_CLASSES:
            raise FastemError(f"a treebank can have at most {MAX_CLASSES} tags and {MAX_CLASSES} labels")
        self.window = window(self.batch, hash_tags(self.gold.tag_names))
        self.everything = ints(np.arange(len(sentences)))

    def tagger(self, recipe: Tree, sentences: Ints) -> Tree:
        stored = {"templates": recipe["templates"], **self._lexicon(recipe, sentences)}
        tagger, model = make_tagger(stored), Perceptron(len(self.gold.tag_names))
        for order in _epochs(recipe, sentences, "Tagger"):
            tagger.train(model, self.window, order, np.zeros_like(self.gold.tags), self.gold.tags)
        return stored | _packed(model, recipe)

    def out_of_fold_tags(self, recipe: Tree) -> Ints:
        """Tags with as many errors as they will have on new text."""
        tags = np.zeros_like(self.gold.tags)
        for held_out in np.array_split(self.everything, recipe["folds"]):
            stored = self.tagger(recipe, ints(np.setdiff1d(self.everything, held_out)))
            make_tagger(stored).tag(
                Table(stored["weights"], len(self.gold.tag_names)), self.window, held_out, tags
            )
        return tags

    def parser(self, recipe: Tree, tags: Ints) -> Tree:
        stored = {key: recipe[key] for key in ("templates", "landmarks", "beam", "margin")}
        parser = make_parser(stored | {"beam": recipe["training_beam"], "margin": NO_MARGIN})
        model = Perceptron(ACTIONS)
        for order in _epochs(recipe, self.everything, "Parser"):
            parser.train(model, self.window, order, tags, self.gold.heads, recipe["dropout"])
        return stored | _packed(model, recipe)

    def labeller(self, recipe: Tree, tags: Ints) -> Tree:
        labeller, model = Labeller(recipe["templates"]), Perceptron(len(self.gold.label_names))
        for order in _epochs(recipe, self.everything, "Labeller"):
            labeller.label(
                model, self.window, order, tags, self.gold.heads, np.zeros_like(tags), self.gold.labels
            )
        return {"templates": recipe["templates"]} | _packed(model, recipe)

    def _lexicon(self, recipe: Tree, sentences: Ints) -> Tree:
        """The tagger's table of common words."""
        chosen = np.repeat(np.isin(self.everything, sentences), np.diff(self.batch.sentences))
        column = self.batch.vocabulary.table[self.batch.words[chosen], ATTRIBUTES.index("form")]
        forms, rows = np.unique(column, return_inverse=True)
        counts = np.zeros((len(forms), len(self.gold.tag_names)), np.int32)
        np.add.at(counts, (rows, self.gold.tags[chosen]), 1)
        common = counts.sum(axis=1) >= recipe["common"]
        forms, counts = forms[common], counts[common]
        totals, best = counts.sum(axis=1), counts.argmax(axis=1)
        usual = np.unique(counts * 10 >= totals[:, None], axis=0, return_inverse=True)[1].ravel()
        certain = (totals >= recipe["certain"]) & (counts.max(axis=1) == totals)
        return {"forms": forms, "lexicon": ints(np.column_stack([usual, np.where(certain, best, -1)]))}


def _epochs(recipe: Tree, sentences: Ints, name: str) -> Iterator[Ints]:
    """Each epoch's order of sentences, in short runs, because Ctrl-C is seen only between kernel calls."""
    random = np.random.RandomState(0)  # the one generator whose stream NumPy has frozen
    for _ in track(range(recipe["epochs"]), name, recipe["epochs"]):
        yield from np.array_split(random.permutation(sentences), len(sentences) // _SENTENCES_AT_ONCE + 1)


def _packed(model: Perceptron, recipe: Tree) -> Tree:
    return {"weights": pack_table(*model.averaged(), recipe["bits"], recipe["step"])}
