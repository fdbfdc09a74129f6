import copy
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem import Document, Entity, Model
from fastem.document import LAYOUT, TOKEN_LINES
from fastem.syntax.layout import segment
from tests.entities import samples
from tests.entities.samples import spans

DEVEL = samples.corpus("devel", 20)
texts = st.lists(
    st.sampled_from(
        ["KLM-3", "gene", "T cells", "binds", " ", " ", "(", ")", ".\n", "-", "α", "\u00a0", "\0"]
    )
    | st.text(max_size=4),
    max_size=30,
).map("".join)


def f1(model):
    return fastem.evaluate(DEVEL, model.pipe(DEVEL), "entities").total.f1


def test_names_never_seen_in_training_are_found_and_typed(model):
    assert f1(model) == 100
    found = model("The XYZ-12 promoter encodes QRS7.").entities
    assert [(e.id, e.type, e.text) for e in found] == [
        ("T1", "DNA", "XYZ-12 promoter"),
        ("T2", "Protein", "QRS7"),
    ]


def test_an_ensemble_has_six_members_of_both_kinds_and_each_can_tag(ensemble):
    (stored,) = ensemble.parts["entities"]["layers"]
    assert len(stored["members"]) >= 6 and set(ensemble.info()["members"].values()) == {"CRF", "SVM"}
    alone = {key: value for key, value in stored.items() if key != "weights"}
    for member in stored["members"]:
        layers = [alone | {"members": [member]}]
        assert f1(Model(ensemble.parts | {"entities": {"layers": layers}})) > 95, member["name"]


@given(text=texts, layout=st.sampled_from([None, "sentences", "tokens"]))
def test_any_text_gives_ordered_separate_spans_with_scores(model, text, layout):
    document = model(Document("d", text, metadata={LAYOUT: layout}))
    assert document.text == text and document.entities_given
    assert all(first.end <= second.start for first, second in pairwise(document.entities))
    for entity in document.entities:
        assert entity.text == text[entity.start : entity.end] != ""
        assert 0 <= entity.score <= 1


@given(batch=st.lists(texts, max_size=5))
def test_a_documents_entities_do_not_depend_on_its_batch(model, batch):
    assert list(model.pipe(batch)) == [model(text) for text in batch]


def test_a_clear_case_scores_higher_than_an_odd_one(single):
    clear = single("KLM3 binds ABC-2 in T cells.").entities
    odd = single("cells ABC2 resting the KLM-3 for").entities
    assert min(e.score for e in clear) > min(e.score for e in odd)


def test_a_files_own_tokens_are_never_cut(model):
    text = "KLM3/ABC2-treated binds ABC-2 in T cells ."
    edges = {
        edge
        for e in model(Document("d", text, metadata={LAYOUT: TOKEN_LINES})).entities
        for edge in (e.start, e.end)
    }
    assert edges and all(edge == 0 or " " in text[edge - 1 : edge + 1] for edge in edges)


def test_given_entities_are_replaced_and_the_input_is_unchanged(single):
    document = Document("d", "KLM3 binds ABC2 in T cells.", [Entity("T9", "Verb", 5, 10, "binds")])
    before = copy.deepcopy(document)
    assert [entity.text for entity in single(document).entities] == ["KLM3", "ABC2", "T cells"]
    assert document == before


def test_an_existing_batch_can_be_annotated(model):
    documents = [Document(d.id, d.text) for d in DEVEL]
    model.recogniser.annotate(documents, segment(documents))
    assert list(map(spans, documents)) == list(map(spans, DEVEL))


def test_an_endless_token_is_cut_with_a_warning(single):
    document = single(Document("d", "a-" * 5000, metadata={LAYOUT: TOKEN_LINES}))
    assert document.warnings == ["a sentence was cut every 4096 units"]


@pytest.mark.parametrize("ensemble_wanted", [False, True])
def test_models_are_byte_identical_for_any_number_of_workers(request, syntax, tmp_path, ensemble_wanted):
    one = request.getfixturevalue("ensemble" if ensemble_wanted else "single")
    one.save(tmp_path / "one")
    train = samples.corpus("train", 60)
    fastem.train_ner(train, ensemble=ensemble_wanted, syntax=syntax, workers=2).save(tmp_path / "two")
    for path in (tmp_path / "one").iterdir():
        assert path.read_bytes() == (tmp_path / "two" / path.name).read_bytes(), path.name
    assert list(fastem.load(tmp_path / "two").pipe(DEVEL * 60, workers=2)) == list(one.pipe(DEVEL)) * 60


def test_many_types_can_be_learned(syntax):
    documents = [
        Document(f"d{i}", text, [Entity("T1", f"Type{i % 25}", 4, 8, text[4:8])])
        for i in range(250)
        for text in [f"The {chr(97 + i % 25) * 4} rose {i} times."]
    ]
    model = fastem.train_ner(documents, syntax=syntax)
    assert list(map(spans, model.pipe(documents))) == list(map(spans, documents))


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([Document("d", "Nothing here.")], {}, "no entities"),
        (samples.corpus("one", 1), {"ensemble": True}, "more documents"),
        (DEVEL, {"workers": 0}, "at least one worker"),
        (DEVEL, {"exclude": DEVEL}, "excluded"),
    ],
)
def test_what_cannot_be_learned_gets_a_message(syntax, documents, options, message):
    with pytest.raises(fastem.FastemError, match=message):
        fastem.train_ner(documents, syntax=syntax, **options)


def test_an_ensemble_needs_a_chunker(syntax):
    bare = Model(
        {"syntax": {key: value for key, value in syntax.parts["syntax"].items() if key != "chunker"}}
    )
    with pytest.raises(fastem.FastemError, match="no chunker"):
        fastem.train_ner(DEVEL, ensemble=True, syntax=bare)


@pytest.mark.parametrize("key", ["buckets", "records", "transitions"])
def test_inconsistent_weights_are_refused_on_loading(single, tmp_path, key):
    damaged = Model(single.parts)
    (layer,) = single.parts["entities"]["layers"]
    member = layer["members"][0]
    members = [member | {key: np.array(member[key][: len(member[key]) // 2])}]
    damaged.parts = single.parts | {"entities": {"layers": [layer | {"members": members}]}}
    damaged.save(tmp_path / "model")
    with pytest.raises(fastem.FastemError, match="damaged"):
        fastem.load(tmp_path / "model")
