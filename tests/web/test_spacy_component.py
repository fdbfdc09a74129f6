import multiprocessing
import shutil
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

import fastem

TEXT = "IL-4 inhibits phosphorylation of STAT1."
PIECES = [
    TEXT,
    "IL-4-induced STAT1/STAT3 expression",
    "p53+binds+Mdm2",
    " ",
    "  ",
    "\r\n",
    "😀",
    "κ",
    "(",
    ".",
]


@pytest.fixture(scope="module")
def nlp(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("fastem").extractor = model
    return nlp


def with_ruler(**config):
    nlp = spacy.blank("en")
    patterns = [{"label": "GENE", "pattern": "STAT1"}, {"label": "OTHER", "pattern": "of"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("fastem", config={"use_ents": True, "labels": {"GENE": "Protein"}, **config})
    return nlp


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_offsets_are_exact(nlp, model, text):
    doc, expected = nlp(text), model(text)
    assert (doc._.events, doc._.fastem.entities) == (expected.events, expected.entities)
    assert len(doc.spans["fastem"]) == len(expected.entities) + len(expected.events)
    for span in doc.spans["fastem"]:
        exact = span._.fastem
        assert span.start_char <= exact.start < exact.end <= span.end_char
        assert text[exact.start : exact.end] == exact.text


def test_spawned_processes_and_docbin(nlp, model, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context("spawn"))
    texts = [TEXT, "", "TRAF2 binds CD40."] * 2
    docs = list(nlp.pipe(texts, n_process=2, batch_size=2))
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    restored = list(stored.get_docs(spacy.blank("en").vocab))
    assert [doc._.events for doc in restored] == [model(text).events for text in texts]
    assert [span._.fastem.text for span in restored[2].spans["fastem"]] == ["TRAF2", "CD40", "binds"]


def test_a_saved_pipeline_brings_its_model(toy_model, tmp_path):
    toy_model.save(tmp_path / "model")
    nlp = with_ruler(model=str(tmp_path / "model"))
    expected = toy_model(TEXT, [(33, 38, "Protein")]).events
    assert expected and nlp(TEXT)._.events == expected
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(tmp_path / "model")
    code = "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])._.events)"
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "nlp", TEXT], text=True)
    assert output.strip() == str(expected)


def test_a_part_of_a_doc_has_no_events(nlp):
    assert nlp(TEXT)[2:].as_doc(copy_user_data=True)._.events is None


def test_min_score_reaches_the_model():
    assert with_ruler()(TEXT)._.events and with_ruler(min_score=1)(TEXT)._.events == []


def test_labels_need_use_ents():
    with pytest.raises(fastem.FastemError, match="use_ents"):
        with_ruler(use_ents=False)
