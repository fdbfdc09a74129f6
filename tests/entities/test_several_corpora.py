from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem import Document, Entity
from fastem.corpora import Config, Corpus
from fastem.entities.examples import Examples
from fastem.entities.nesting import Nesting
from fastem.entities.scopes import METHODS, Setting
from fastem.entities.tags import UNLIKELY, Gold
from fastem.entities.units import Units
from fastem.recipes import read_recipe
from fastem.syntax.layout import segment
from tests.entities import samples
from tests.entities.samples import spans

DEVEL = samples.corpus("devel", 20)


def changed(name, size, change):
    """A corpus in which each entity becomes the list that ``change`` makes of it."""
    documents = samples.corpus(name, size)
    return Corpus(
        name, [replace(d, entities=[new for e in d.entities for new in change(d, e)]) for d in documents]
    )


def whole(document, entity):
    return [entity]


def symbol(document, entity):
    """The protein in "KLM3 gene"."""
    text = entity.text.split()[0]
    return Entity(f"{entity.id}p", "Protein", entity.start, entity.start + len(text), text)


def f1(model, name, gold=DEVEL):
    return fastem.evaluate(gold, model.pipe(gold), "entities").types[name].f1


@pytest.mark.parametrize("ensemble", [False, True])
def test_silence_on_a_type_misleads_only_the_merge(syntax, ensemble):
    corpora = [changed("full", 15, whole), changed("silent", 90, lambda d, e: [e] * (e.type != "Cell"))]
    merged, cured = (
        fastem.train_ner(corpora, method, ensemble=ensemble, syntax=syntax)
        for method in ("merge", "multiple")
    )
    assert f1(merged, "Cell") < 60 and f1(cured, "Cell") > 95
    assert f1(cured, "Protein") > 95


@pytest.mark.parametrize("ensemble", [False, True])
def test_boundaries_follow_the_first_corpus(syntax, ensemble):
    def short(document, entity):
        return [replace(symbol(document, entity), type="DNA") if entity.type == "DNA" else entity]

    corpora = [changed("long", 30, whole), changed("short", 90, short)]
    merged, cured = (
        fastem.train_ner(corpora, method, ensemble=ensemble, syntax=syntax)
        for method in ("merge", "multiple")
    )
    assert f1(merged, "DNA") < 50 and f1(cured, "DNA") > 90
    other = fastem.train_ner(corpora[::-1], syntax=syntax)
    assert f1(other, "DNA", changed("devel", 20, short).documents) > 90


def test_a_declared_scope_overrules_the_inferred_one(syntax):
    patchy = changed("patchy", 90, lambda d, e: [e] * (e.type != "Cell" or d.id.endswith(("0", "1"))))
    full = changed("full", 15, whole)
    assert f1(fastem.train_ner([patchy, full], syntax=syntax), "Cell") < 60
    patchy.entity_scope = frozenset({"Protein", "DNA"})
    assert f1(fastem.train_ner([patchy, full], syntax=syntax), "Cell") > 95


def test_of_two_overlapping_types_the_first_wins(syntax):
    corpora = [
        changed("narrow", 20, whole),
        changed("broad", 80, lambda d, e: [replace(e, type="Thing") if e.type == "Cell" else e]),
    ]
    assert f1(fastem.train_ner(corpora, syntax=syntax), "Cell") < 60
    assert (
        f1(fastem.train_ner(corpora, syntax=syntax, config=Config(overlaps=[("Cell", "Thing")])), "Cell") > 95
    )


def test_nested_entities_are_found_though_a_flat_corpus_never_marks_them(syntax):
    def nested(document, entity):
        return [entity, symbol(document, entity)] if entity.type == "DNA" else [entity]

    model = fastem.train_ner(
        [changed("nested", 30, nested), changed("flat", 90, whole)], "partial", syntax=syntax
    )
    assert [(e.type, e.text) for e in model("The XYZ-12 promoter encodes QRS7.").entities] == [
        ("DNA", "XYZ-12 promoter"),
        ("Protein", "XYZ-12"),
        ("Protein", "QRS7"),
    ]


def test_one_corpus_gives_the_same_model_by_every_method(syntax, single):
    merged = fastem.train_ner(samples.corpus("train", 60), "merge", syntax=syntax)
    assert merged.name == single.name and list(map(spans, merged.pipe(DEVEL))) == list(map(spans, DEVEL))
    with pytest.raises(fastem.FastemError, match="choose from: multiple"):
        fastem.train_ner(DEVEL, "stacking", syntax=syntax)


@given(st.lists(st.booleans(), min_size=8, max_size=8))
def test_doubt_adds_exactly_the_doubtful_types_tags(flags):
    document = Document(
        "d", "Fos and T cells", [Entity("T1", "A", 0, 3, "Fos"), Entity("T2", "B", 8, 15, "")]
    )
    gold, doubtful = Gold([document], Units([document], segment([document]))), np.reshape(flags, (4, 2))
    gold.widen(doubtful)
    for tag, row, own in zip(gold.tags, gold.allowed, doubtful, strict=True):
        positions = [tag % 4] if tag else range(4)
        expected = {tag, *(4 * (kind + 1) + p for kind in np.flatnonzero(own) for p in positions)}
        assert set(np.flatnonzero(gold.sets[row])) == expected


def test_a_type_that_is_left_open_is_unlikely_on_unmarked_units(syntax):
    first = Document("a", "liver Fos", [Entity("T1", "Organ", 0, 5, ""), Entity("T2", "Gene", 6, 9, "")])
    second = Document("b", "liver group Jun", [Entity("T1", "Gene", 12, 15, "")])
    corpora = [Corpus("a", [first]), Corpus("b", [second], entity_scope=frozenset({"Gene"}))]
    recipe = read_recipe("fastem.entities")
    setting = Setting(METHODS["partial"], Nesting(corpora, recipe["nesting"]))
    gold = Examples(corpora, syntax.analyser, recipe, set(), setting=setting).partial
    assert gold.sets[gold.allowed, -1].tolist() == [1, 0, UNLIKELY, UNLIKELY, 0]
