import json
import logging
import random

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import fastem
from fastem._kernels.evidence import rank
from fastem.cli import main
from fastem.corpora import Corpus
from fastem.events.ranker import fit_ranker
from fastem.learning.calibration import calibrated, fit_curve
from fastem.learning.folds import deal
from fastem.recipes import read_recipe
from tests import toy

NOISY = (toy.binding, toy.sometimes("detected", 0.65), toy.sometimes("seen", 0.12))


@pytest.fixture(scope="module")
def noisy():
    return fastem.train(toy.corpus("noisy", 450, patterns=NOISY), ner=False)


def test_scores_are_the_chance_of_being_right(noisy):
    gold = toy.corpus("unseen", 300, patterns=NOISY)
    found = list(noisy.pipe(gold))
    scores = {verb: [] for verb in ("binds", "detected", "seen")}
    for event in (event for document in found for event in document.events):
        scores[event.trigger.text].append(event.score)
    assert np.mean(scores["binds"]) > 0.9
    assert np.mean(scores["detected"]) == pytest.approx(0.65, abs=0.08)
    assert len(scores["seen"]) < len(scores["detected"]) / 4
    report = fastem.evaluate(gold, found)
    assert report.calibration_error < 0.07
    assert noisy.info()["estimate"]["f1"] == pytest.approx(report.total.f1, abs=4)


def test_min_score_keeps_the_sure_events_and_the_given_entities(noisy):
    text = "MEK1 binds to JAK2. CD40 was detected."
    entities = toy.given(text, "MEK1", "JAK2", "CD40")
    assert len(noisy(text, entities).events) == 2
    sure = noisy(text, entities, min_score=0.85)
    assert ([event.type for event in sure.events], len(sure.entities)) == (["Binding"], 3)
    with pytest.raises(fastem.FastemError, match="between 0 and 1"):
        noisy(text, min_score=85)


def test_min_score_drops_doubtful_found_entities_but_none_that_an_event_needs():
    text = "IL-4 inhibits phosphorylation of STAT1 in T cells, as does the Foo-like agent in renal tissue."
    everything = fastem.load()(text)
    cut = float(np.median([entity.score for entity in everything.entities]))
    result = CliRunner().invoke(main, ["extract", "-", "--min-score", str(cut)], input=text)
    record = json.loads(result.stdout)
    needed = {argument["ref"] for event in record["events"] for argument in event["arguments"]}
    expected = {entity.id for entity in everything.entities if entity.score >= cut} | needed
    assert {item["id"] for item in record["entities"]} == {name for name in expected if name[0] == "T"}
    assert len(record["entities"]) < len(everything.entities)


def test_a_tiny_corpus_trains_and_says_that_it_is_not_tuned(caplog):
    caplog.set_level(logging.INFO, "fastem")
    model = fastem.train(toy.corpus("one", 1, patterns=(toy.binding,)), ner=False)
    assert "too few events to tune on" in caplog.text
    assert model.info()["estimate"] == {}


def test_an_alias_in_brackets_makes_no_second_event():
    def aliased(w):
        names = [w.entity()]
        w.say(" (")
        names.append(w.entity())
        w.say(") was ")
        w.event("Gene_expression", w.say("expressed"), Theme=w.random.choice(names))
        w.document.equivalences.append([name.id for name in names])

    model = fastem.train(toy.corpus("a", 20, patterns=(aliased, toy.nothing)), ner=False, tune=False)
    text = "MEK1 (JAK2) was expressed."
    (event,) = model(text, toy.given(text, "MEK1", "JAK2")).events
    assert event.score > 0.8


def test_ceilings_rise_to_all_that_the_candidates_allow(noisy, tmp_path):
    gold = toy.corpus("unseen", 40, patterns=(*NOISY, toy.methylation))
    rows = fastem.measure_ceilings(gold, noisy)
    assert rows["As predicted"] == fastem.evaluate(gold, noisy.pipe(gold)).total
    assert rows["As predicted"].precision < rows["Gold triggers"].precision == 100
    learned = sum(event.type != "Methylation" for document in gold for event in document.events)
    assert rows["Gold hedges"].gold_matched == learned < rows["Gold hedges"].gold

    noisy.save(tmp_path / "model")
    fastem.write(gold, tmp_path / "gold.jsonl")
    result = CliRunner().invoke(
        main, ["ceilings", str(tmp_path / "gold.jsonl"), "-m", str(tmp_path / "model")]
    )
    assert f"{rows['Gold arguments'].f1:.2f}" in result.stdout


def test_the_ranker_learns_what_no_sum_of_margins_can():
    evidence = np.random.RandomState(1).randn(4000, 3).astype(np.float32) * 2 + 1
    right = (evidence[:, 0] > 1) != (evidence[:, 1] > 1)
    ranker = fit_ranker(evidence[:3000], right[:3000], read_recipe("fastem.events")["tuning"]["ranker"])
    assert np.mean((rank(evidence[3000:], **ranker) > 0) == right[3000:]) > 0.9


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 10**6), st.integers(80, 2000))
def test_a_curve_never_falls_and_keeps_the_overall_share(seed, size):
    random = np.random.RandomState(seed)
    scores = np.sort(random.rand(size))
    right = random.rand(size) < scores**2
    found = calibrated(scores, fit_curve(scores, right))
    assert (np.diff(found) >= 0).all()
    assert found.mean() == pytest.approx(right.mean(), abs=0.05)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 10**6))
def test_folds_hold_each_document_once_and_part_no_article(seed):
    chance = random.Random(seed)
    numbers = [[chance.randrange(12) for _ in range(10)] for _ in range(2)]
    corpora = [
        Corpus(name, [fastem.Document(f"PMC-{n + 1}-{name}{i}", f"{name} {i}") for i, n in enumerate(own)])
        for name, own in zip("ab", numbers, strict=True)
    ]
    folds = np.array(deal(corpora, 4))
    assert (folds.sum(axis=0) == 1).all()
    pairs = set(zip(np.ravel(numbers), folds.argmax(axis=0).ravel(), strict=True))
    assert len(pairs) == len(set(np.ravel(numbers)))


def test_doubt_about_an_entity_lowers_its_events(noisy):
    def scores(belief):
        entities = [fastem.Entity("T1", "Protein", 0, 4, "MEK1", score=belief), (14, 18, "Protein")]
        return [event.score for event in noisy("MEK1 binds to JAK2.", entities).events]

    assert scores(0.5) == [pytest.approx(scores(None)[0] / 2, abs=1e-4)]
    assert scores(0.05) == []


def test_a_sentence_that_fails_the_screen_is_not_parsed(monkeypatch):
    model = fastem.train(toy.corpus("many", 400), ner=False)
    parsed, parse = [], model.analyser.parse
    monkeypatch.setattr(
        model.analyser, "parse", lambda *args: parsed.append(args[1].tolist()) or parse(*args)
    )
    text = "We purified p53 on a resin that binds water. MEK1 binds to JAK2."
    assert len(model(text, toy.given(text, *toy.PROTEINS)).events) == 1
    assert parsed == [[1]]
