import random
from dataclasses import replace

import numpy as np
import pytest

import fastem
from fastem import Document, Entity, Model
from fastem._kernels import blocks
from fastem._kernels.mentions import drop_unbalanced, spread_names
from fastem.arrays import ints
from fastem.document import LAYOUT, TOKEN_LINES
from fastem.entities.units import Units
from fastem.syntax.layout import segment
from tests.entities import samples
from tests.entities.samples import spans

DEVEL = samples.corpus("devel", 20)


def units_of(*texts, **metadata):
    documents = [Document("d", text, metadata=metadata) for text in texts]
    return Units(documents, segment(documents))


def spread(units, tags, scores, least=0.5):
    tags, scores = ints(tags), np.array(scores, np.float32)
    spread_names(tags, scores, units, least)
    return tags.tolist(), scores.tolist()


def layer_of(model):
    (layer,) = model.parts["entities"]["layers"]
    return layer


def with_layer(model, layer):
    return Model(model.parts | {"entities": {"layers": [layer]}})


def test_a_sure_name_spreads_through_its_own_document_alone():
    units = units_of("IL-2 Fos IL-2 Fos IL-3", "IL-2")
    tags, scores = spread(units, [8, 9, 10, 7, *[0] * 10], [0, 0, 0.75, 0.25, *[0] * 10])
    assert tags == [8, 9, 10, 7, 8, 9, 10, *[0] * 7]
    assert scores == [0, 0, 0.75, 0.25, 0, 0, 0.375, *[0] * 7]


def test_the_longest_name_spreads_and_never_over_an_entity():
    units = units_of("a b , a , a b , a b")
    tags, _ = spread(units, [4, 6, 0, 7, 0, 0, 0, 0, 0, 11], [0, 1, 0, 1, 0, 0, 0, 0, 0, 1])
    assert tags == [4, 6, 0, 7, 0, 4, 6, 0, 7, 11]


def test_a_mention_gains_from_a_surer_one_of_its_name():
    assert spread(units_of("Fos Fos"), [7, 7], [0.5, 1])[1] == [0.75, 1]


def test_spreading_cuts_no_token_that_a_file_brought():
    text, tags, scores = "Fos Fos-a a-Fos", [7, *[0] * 6], [1, *[0] * 6]
    assert spread(units_of(text), tags, scores)[0] == [7, 7, 0, 0, 0, 0, 7]
    assert spread(units_of(text, **{LAYOUT: TOKEN_LINES}), tags, scores)[0] == tags


def test_unbalanced_brackets_drop_an_entity():
    tags = ints([4, 5, 5, 6, 4, 6, 7])
    drop_unbalanced(tags, units_of("a(b) c) d").brackets)
    assert tags.tolist() == [4, 5, 5, 6, 0, 0, 7]


@pytest.mark.parametrize("ensemble", [False, True])
def test_scores_are_the_share_of_entities_that_are_right(syntax, ensemble):
    coin = random.Random(0)
    train = [
        replace(d, entities=[e for e in d.entities if e.type != "Cell" or coin.random() < 0.7])
        for d in samples.corpus("train", 300)
    ]
    model = fastem.train_ner(train, ensemble=ensemble, syntax=syntax)

    def mean(model, name):
        return np.mean([e.score for d in model.pipe(DEVEL) for e in d.entities if e.type == name])

    raw = with_layer(model, {key: value for key, value in layer_of(model).items() if key != "calibration"})
    # A unanimous vote cannot tell one type from another, so it is right only on the whole.
    assert 0.6 < mean(model, "Cell") < min(0.96 if ensemble else 0.8, mean(raw, "Cell"))
    assert mean(model, "Protein") > 0.85


def test_too_few_entities_leave_the_scores_as_they_are(syntax):
    assert not {"calibration", "spread"} & set(layer_of(fastem.train_ner(DEVEL, syntax=syntax)))


def test_names_are_spread_where_the_held_out_fold_gains_by_it(syntax, single):
    def document(number):
        coin = random.Random(number)
        name, *others = ("".join(coin.choices("bcdfghklmnprst", k=6)) for _ in range(5))
        text = f"We cloned {name}. " + " ".join(f"It was {word}." for word in coin.sample([name, *others], 5))
        starts = text.index(name), text.rindex(name)
        return Document(text, text, [Entity(f"T{at}", "Gene", at, at + 6, name) for at in starts])

    model = fastem.train_ner(list(map(document, range(300))), syntax=syntax)
    assert "spread" in layer_of(model) and "spread" not in layer_of(single)
    found = [(set(spans(model(d.text))), spans(d)) for d in map(document, range(900, 920))]
    assert all(own.issuperset(gold) for own, gold in found)


def test_floors_drop_units_and_types(single):
    def found(**floors):
        members = [member | {"floors": floors} for member in layer_of(single)["members"]]
        return list(map(spans, with_layer(single, layer_of(single) | {"members": members}).pipe(DEVEL)))

    assert found() == found(window=-3, span=-3) == list(map(spans, DEVEL))
    assert not any(found(window=99)) and not any(found(span=99))


@pytest.mark.parametrize("limit", ["MAX_CACHE", "MAX_WORDS"])
def test_a_full_cache_changes_nothing(single, monkeypatch, limit):
    expected = [single(document.text).entities for document in DEVEL]
    monkeypatch.setattr(blocks, limit, 5)
    cramped = Model(single.parts)
    assert [cramped(document.text).entities for document in DEVEL] == expected
