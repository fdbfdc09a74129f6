import copy
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem import Document, Entity
from fastem._kernels import building
from tests import toy


def events(model, text, *names):
    return [toy.show(event) for event in model(text, toy.given(text, *names)).events]


def test_nested_events_sites_repeated_roles_and_modifiers_are_learned(toy_model):
    text = "ERK does not inhibit phosphorylation of Akt. Akt binds to ERK. Akt is methylated on lysine 99."
    assert events(toy_model, text, "ERK", "Akt") == [
        "Phosphorylation(Theme=Akt)",
        "Negation Negative_regulation(Theme=Phosphorylation(Theme=Akt), Cause=ERK)",
        "Binding(Theme=Akt, Theme2=ERK)",
        "Methylation(Theme=Akt, Site=lysine 99)",
    ]


def test_held_out_documents_are_right_and_are_not_changed(toy_model):
    gold = toy.corpus("test", 20)
    before = copy.deepcopy(gold)
    assert fastem.evaluate(gold, toy_model.pipe(gold), strict=True).total.f1 == 100
    assert gold == before


def test_the_bundled_model_reads_the_example(bundled):
    assert events(bundled, "IL-4 inhibits phosphorylation of STAT1.", "IL-4", "STAT1") == [
        "Phosphorylation(Theme=STAT1)",
        "Negative_regulation(Theme=Phosphorylation(Theme=STAT1), Cause=IL-4)",
    ]


PLAIN = (
    "TNF-alpha induces phosphorylation of IkappaBalpha and up-regulates the expression of IL-6 in T cells."
)


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("alpha", "α").replace("kappa", "κ"),
        lambda text: text.replace("-", "\u2011").replace(" ", "\u00a0"),
        lambda text: textwrap.fill(text, 30),
        lambda text: textwrap.fill(text, 55).replace("\n", "\r\n"),
    ],
)
def test_text_as_people_type_it_gives_the_same_events(bundled, retype):
    def found(text, names):
        document = bundled(text, toy.given(text, *names))
        return [(e.type, e.score, [(a.role, a.target.id) for a in e.arguments]) for e in document.events]

    names = ["TNF-alpha", "IkappaBalpha", "IL-6"]
    assert len(found(PLAIN, names)) >= 4
    assert found(retype(PLAIN), map(retype, names)) == found(PLAIN, names)


def test_offsets_count_characters_beyond_the_basic_plane(bundled):
    text = "😀 𝛼 cells.\n\nIL-1β inhibits phosphorylation of 𝛽-catenin."
    triggers = [event.trigger for event in bundled(text, toy.given(text, "IL-1β", "𝛽-catenin")).events]
    assert (
        [text[t.start : t.end] for t in triggers]
        == [t.text for t in triggers]
        == ["phosphorylation", "inhibits"]
    )


WORDS = [
    "IL-2",
    "binds",
    "induced",
    "expression",
    "of",
    "not",
    "-",
    "/",
    "(",
    ".",
    "\n",
    "κ",
    "😀",
    " ",
    " ",
    " ",
]


@st.composite
def documents(draw):
    text = "".join(draw(st.lists(st.sampled_from(WORDS), max_size=40)))
    bounds = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = draw(st.lists(bounds, max_size=6)) if text else []
    entities = [Entity(f"T{n}", "Protein", a, b, text[a:b]) for n, (a, b) in enumerate(spans, 2)]
    return Document("", text, entities, entities_given=True)


@given(st.lists(documents(), max_size=4))
def test_any_input_gives_well_formed_events_whatever_its_batch(bundled, inputs):
    results = list(bundled.pipe(inputs))
    assert results == [bundled(document) for document in inputs]
    for document in results:
        known = {id(entity) for entity in document.entities}
        assert len({item.id for item in document.entities + document.events}) == len(known) + len(
            document.events
        )
        for event in document.events:
            assert document.text[event.trigger.start : event.trigger.end] == event.trigger.text != ""
            assert 0 <= event.score <= 1
            assert all(id(argument.target) in known for argument in event.arguments)
            known.add(id(event))


def test_types_keeps_what_the_chosen_events_refer_to(toy_model):
    text = "ERK inhibits phosphorylation of Akt. Akt is methylated on lysine 9."
    document = toy_model(text, toy.given(text, "ERK", "Akt"), types=["Negative_regulation"])
    assert [event.type for event in document.events] == ["Phosphorylation", "Negative_regulation"]
    assert all(entity.given for entity in document.entities)
    with pytest.raises(fastem.FastemError, match="no event type 'Flying'; it has: Binding"):
        toy_model(text, types=["Flying"])


def test_an_unknown_entity_type_is_kept_and_reported(toy_model):
    document = toy_model("ERK binds to Akt.", [(0, 3, "Gadget"), (13, 16, "Protein")])
    assert [entity.type for entity in document.entities] == ["Gadget", "Protein"]
    assert document.warnings == ["the model does not know the entity type Gadget"]


def test_a_crowded_sentence_ends_with_its_limits_recorded(bundled):
    text = "Binding of " + "/".join(["A1"] * 3000) + " induces " + "expression of A1, " * 400
    document = bundled(text, toy.given(text, "A1"))
    assert any("mentions on each side" in warning for warning in document.warnings)
    assert any("sentence was cut" in warning for warning in document.warnings)


def test_nesting_past_the_limit_is_recorded(toy_model, monkeypatch):
    monkeypatch.setattr(building, "MAX_DEPTH", 1)
    text = "ERK inhibits phosphorylation of Akt."
    document = toy_model(text, toy.given(text, "ERK", "Akt"))
    assert [event.type for event in document.events] == ["Phosphorylation"]
    assert "nested" in document.warnings[0]
