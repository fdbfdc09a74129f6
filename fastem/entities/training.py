"""Training a recogniser: one CRF, or an ensemble and the weights of its vote."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np

from fastem.arrays import Floats, Ints
from fastem.corpora import Corpus
from fastem.entities.atoms import attributes
from fastem.entities.crf import train_crf
from fastem.entities.examples import Examples
from fastem.entities.genetic import Fitness, Reals, search
from fastem.entities.members import Member
from fastem.entities.nesting import Nesting
from fastem.entities.scopes import METHODS, Setting
from fastem.entities.svm import train_svm
from fastem.entities.tuning import can_tune, tune
from fastem.entities.units import NUMBERS
from fastem.errors import FastemError
from fastem.progress import track
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser

TRAINERS = {"crf": train_crf, "svm": train_svm}


def member_recipe(recipe: Tree, name: str) -> Tree:
    """A member's settings, and its groups' templates."""
    own = recipe["members"][name]
    templates = [text for group in own["groups"] for text in recipe["groups"][group]]
    templates = [text for text in templates if text not in own.get("without", ())]
    return {**recipe[own["kind"]], **own, "name": name, "templates": list(dict.fromkeys(templates))}


def train_recogniser(
    corpora: Sequence[Corpus],
    analyser: Analyser,
    recipe: Tree,
    ensemble: bool = False,
    workers: int = 1,
    method: str = "multiple",
    overlaps: Sequence[tuple[str, str]] = (),
) -> Tree:
    """The stored form of a recogniser. Of two types in ``overlaps``, the first wins where both fit."""
    setting = Setting(METHODS[method], Nesting(corpora, recipe["nesting"]), overlaps)
    if not setting.nesting.layers:
        raise FastemError("there are no entities to learn from")
    members = [
        member_recipe(recipe, name) for name in (recipe["ensemble"] if ensemble else [recipe["single"]])
    ]
    wanted, layers = attributes(text for member in members for text in member["templates"]), []
    for types in setting.nesting.layers:
        own = [corpus for corpus in corpora if not setting.method.partial or _speaks_of(corpus, types)]
        examples = Examples(own or corpora, analyser, recipe, wanted, types, setting)
        layers.append(_train_layer(examples, members, recipe, workers))
        members = [member | member.get("inner", {}) for member in members]
    return {"layers": layers}


def _speaks_of(corpus: Corpus, types: Sequence[str]) -> bool:
    if corpus.entity_scope is not None:
        return not corpus.entity_scope.isdisjoint(types)
    marked = {e.type for document in corpus.documents for e in document.entities if e.given}
    return not marked.isdisjoint(types)


def _train_layer(examples: Examples, members: list[Tree], recipe: Tree, workers: int) -> Tree:
    gold, units, ensemble = examples.gold, examples.units, len(members) > 1
    if not ensemble:
        held_out = [0] if recipe["tune"] and can_tune(examples, 0) else []
    elif len(np.unique(examples.unit_folds[gold.tags > 0])) > 1:
        held_out = np.unique(examples.folds).tolist()
    else:
        raise FastemError(
            "an ensemble is weighted by cross-validation, so it needs more documents with entities"
        )
    stored: Tree = {"types": gold.types, "words": examples.words, "lists": examples.lists, "members": []}
    votes, scores = [np.zeros(len(units), np.int32) for _ in members], np.zeros(len(units), np.float32)
    for own, member in zip(votes, track(members, "Members", len(members)), strict=True):
        head = {key: member[key] for key in ("name", "kind", "templates", "floors") if key in member}
        examples.sheet.set_labels(NUMBERS[gold.tags])  # decoding overwrites them
        whole, *partial = TRAINERS[member["kind"]](examples, member, [None, *held_out], workers)
        stored["members"].append(head | whole)
        for fold, weights in zip(held_out, partial, strict=True):
            tagger = Member(head | weights, gold.lanes)
            own[:] += tagger.tag(examples.sheet, units, examples.inside(fold), None if ensemble else scores)
    if ensemble:
        stored |= weigh(np.column_stack(votes), examples, examples.unit_folds, recipe["genetic"])
    if held_out:
        choices = [{}, *({"spread": least} for least in ([] if ensemble else recipe["spread"]))]
        stored |= tune(stored, examples, held_out, votes, scores, choices)
    return stored


def weigh(votes: Ints, examples: Examples, folds: Ints, recipe: Tree) -> Tree:
    """The weights of the vote, and the cross-validated F of each member and of the whole."""
    gold, judged = copy(examples.gold), examples.scopes.judged
    gold.tags, gold.allowed = gold.tags * judged(gold.tags), gold.allowed * judged(gold.tags)
    fitness = Fitness(np.column_stack([tags * judged(tags) for tags in votes.T]), gold, folds)
    scores, lanes = fitness.members(), examples.gold.lanes
    classes = np.r_[0, 4:lanes]

    def weights(chromosome: Reals) -> Floats:
        table = np.zeros((len(scores), lanes), np.float32)
        table[:, classes] = chromosome.reshape(len(scores), -1) * scores[:, None]
        return table

    best = weights(search(lambda genes: fitness(weights(genes)), len(scores) * len(classes), recipe))
    return {"weights": best, "member_scores": scores.tolist(), "fitness": fitness(best)}
