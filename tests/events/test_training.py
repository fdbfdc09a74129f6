import logging

import numpy as np
import pytest

import fastem
from fastem import Argument, Document
from fastem.corpora import Config, Corpus
from fastem.events.dictionary import read_word_list
from tests import toy

GE = {"Binding", "Phosphorylation", "Negative_regulation"}


def two_corpora():
    return [Corpus("ge", toy.corpus("ge", 60, GE)), Corpus("epi", toy.corpus("epi", 15, {"Methylation"}))]


def recalls(model, **options):
    gold = toy.corpus("test", 20)
    return {
        name: row.recall for name, row in fastem.evaluate(gold, model.pipe(gold, **options)).types.items()
    }


def test_multiple_learns_what_merge_unlearns(caplog):
    caplog.set_level(logging.INFO, "fastem")
    assert set(recalls(fastem.train(two_corpora())).values()) == {100}
    assert "epi: inferred scope: Methylation" in caplog.text
    assert recalls(fastem.train(two_corpora(), "merge"))["Methylation"] < 50


@pytest.mark.parametrize("method", ["single", "stacking", "easyadapt"])
def test_corpus_dependent_models_follow_their_domain(method, tmp_path):
    fastem.train(two_corpora(), method).save(tmp_path / "model")
    model = fastem.load(tmp_path / "model")
    ge, epi = recalls(model, domain="ge"), recalls(model, domain="epi")
    assert (ge["Binding"], ge["Methylation"], epi["Binding"], epi["Methylation"]) == (100, 0, 0, 100)
    for domain in (None, "other"):
        with pytest.raises(fastem.FastemError, match="one of: ge, epi"):
            model("text", domain=domain)


def renamed(documents, old, new):
    for event in (event for document in documents for event in document.events):
        event.type = new if event.type == old else event.type
    return documents


def test_a_childs_positives_count_for_its_parent_and_the_child_wins():
    def demethylation(w):
        theme = w.entity()
        w.say(" is ")
        w.event("Modification", w.say("altered"), Theme=theme)

    coarse = renamed(
        toy.corpus("a", 80, patterns=(toy.methylation, demethylation)), "Methylation", "Modification"
    )
    corpora = [Corpus("coarse", coarse), Corpus("fine", toy.corpus("b", 10))]
    assert recalls(fastem.train(corpora))["Methylation"] < 50
    model = fastem.train(corpora, config=Config(parents={"Methylation": "Modification"}))
    text = "ERK is methylated on lysine 7. ERK is altered."
    assert [event.type for event in model(text, toy.given(text, "ERK")).events] == [
        "Methylation",
        "Modification",
    ]


def test_a_rare_child_names_what_its_parent_detects():
    def sulfation(w):
        theme = w.entity()
        w.say(" is ")
        w.event("Sulfation", w.say("sulfated"), Theme=theme)

    documents = [*toy.corpus("a", 80), *toy.corpus("b", 1, patterns=(sulfation,))]
    coarse = renamed(toy.corpus("c", 2, patterns=(toy.binding,)), "Binding", "Modification")
    config = Config(parents={"Methylation": "Modification", "Sulfation": "Modification"})
    model, text = fastem.train([*documents, *coarse], config=config), "ERK is sulfated."
    assert [event.type for event in model(text, toy.given(text, "ERK")).events] == ["Sulfation"]


def test_where_two_corpora_share_a_text_and_a_type_the_first_wins():
    first, second = toy.corpus("same", 40), toy.corpus("same", 40, {"Methylation"})
    corpora = [
        Corpus("first", first, frozenset(GE | {"Methylation"})),
        Corpus("second", second, frozenset({"Binding"})),
    ]
    corpora[1].documents = second * 3
    corpora[1].domains *= 3
    assert recalls(fastem.train(corpora))["Binding"] == 100
    assert recalls(fastem.train(corpora[::-1]))["Binding"] == 0


def test_excluded_articles_do_not_reach_the_model(caplog):
    caplog.set_level(logging.INFO, "fastem")
    kept, held_out = toy.corpus("a", 20, GE), toy.corpus("b", 5)
    model = fastem.train(kept + held_out, exclude=[held_out])
    assert set(model.info()["event_types"]) == GE
    assert "left out 5 of 25 documents" in caplog.text


def test_models_are_identical_for_any_number_of_workers(tmp_path):
    for workers in (1, 2):
        fastem.train(two_corpora(), workers=workers).save(tmp_path / str(workers))
    assert all(
        path.read_bytes() == (tmp_path / "2" / path.name).read_bytes() for path in (tmp_path / "1").iterdir()
    )


def test_a_word_list_adds_trigger_candidates(tmp_path, toy_model):
    (tmp_path / "words.txt").write_bytes("\ufeff# verbs\r\nattaches\tBinding \r\n\r\nco-opts\r\n".encode())
    assert read_word_list(tmp_path / "words.txt") == {"attaches": "Binding", "co-opts": ""}
    model, text = (
        fastem.train(toy.corpus("train", 60), triggers=tmp_path / "words.txt"),
        "ERK attaches to Akt.",
    )
    assert not toy_model(text, toy.given(text, "ERK", "Akt")).events
    assert [event.type for event in model(text, toy.given(text, "ERK", "Akt")).events] == ["Binding"]


def test_odd_corpora_train():
    documents = [*toy.corpus("a", 1, patterns=(toy.regulation,)), Document("empty", "")]
    inner, outer = documents[0].events[:2]
    inner.arguments.append(Argument("Cause", outer))  # a cycle
    outer.trigger.end = outer.trigger.start + 2  # part of a word
    model = fastem.train(documents)
    assert set(model.info()["event_types"]) == {"Phosphorylation", "Negative_regulation"}
    assert np.isfinite([event.score for event in model(documents[0]).events]).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"corpora": []}, "no corpus"),
        ({"corpora": [Document("a", "No events here.")]}, "no events"),
        ({"corpora": toy.corpus("a", 2), "method": "magic"}, "no method"),
        ({"corpora": toy.corpus("a", 2), "workers": 0}, "one worker"),
        ({"corpora": toy.corpus("a", 2), "syntax": "nowhere"}, "not a model"),
    ],
)
def test_a_wrong_call_is_explained(arguments, cause):
    with pytest.raises(fastem.FastemError, match=cause):
        fastem.train(**arguments)


def test_the_ge11_floors_hold(data):
    devel = data / "events/GE11/devel"
    predicted = list(fastem.train(data / "events/GE11/train").pipe(fastem.read(devel)))
    assert fastem.evaluate(devel, predicted, "ge-task1").total.f1 > 58
    assert fastem.evaluate(devel, predicted, "full").total.f1 > 55
