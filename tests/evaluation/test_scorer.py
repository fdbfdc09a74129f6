from copy import deepcopy
from dataclasses import astuple, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastem.document import Argument, Document, Entity, Event, Trigger
from fastem.errors import FastemError
from fastem.evaluation import CRITERIA, Counts, evaluate

TEXT = "AA (BB) very strongly blocks up the\nbinding of CC to DD at Y7."


def entity(name, word, label="Protein"):
    start = TEXT.index(word)
    return Entity(name, label, start, start + len(word), word, given=label != "Entity")


A, B, C, D = (entity(f"T{n}", word) for n, word in enumerate(["AA", "BB", "CC", "DD"], 1))
SITE = entity("T9", "Y7", "Entity")


def event(label, words, *modifiers, **roles):
    start = TEXT.index(words)
    arguments = [Argument(role, target) for role, target in roles.items()]
    return Event("", label, Trigger(start, start + len(words), words), arguments, list(modifiers))


def binding(*modifiers, **roles):
    return event("Binding", "binding", *modifiers, **roles)


def document(*events, name="d", **fields):
    return Document(name, TEXT, [A, B, C, D, SITE], list(events), **fields)


def total(gold, predicted, criteria, strict=False):
    return astuple(evaluate([gold], [predicted], criteria, strict).total)


@pytest.mark.parametrize(
    ("words", "full", "ge"),
    [
        ("blocks", 1, 1),
        ("lock", 1, 1),
        ("strongly blocks up", 1, 1),
        ("very strongly blocks", 0, 0),
        ("up the", 0, 0),
    ],
)
def test_a_span_may_reach_one_word_further(words, full, ge):
    gold, predicted = (document(event("Regulation", w, Theme=A)) for w in ("blocks", words))
    assert total(gold, predicted, "full")[1] == full
    assert total(gold, predicted, "ge-task1")[1] == ge
    assert total(gold, predicted, "full", strict=True)[1] == (words == "blocks")


def test_a_newline_stops_extension_only_in_full():
    gold, predicted = (document(event("Regulation", w, Theme=A)) for w in ("up", "up the\nbinding"))
    assert (total(gold, predicted, "full")[1], total(gold, predicted, "ge-task1")[1]) == (0, 1)


@pytest.mark.parametrize(
    ("criteria", "matched"), [("full", 0), ("core", 1), ("ge-task1", 1), ("ge-task2", 0)]
)
def test_secondary_arguments(criteria, matched):
    assert total(document(binding(Theme=C, Site=SITE)), document(binding(Theme=C)), criteria)[1] == matched


@pytest.mark.parametrize("criteria", ["full", "ge-task2"])
def test_a_site_goes_with_the_theme_of_its_number(criteria):
    gold = document(binding(Theme=C, Theme2=D, Site2=SITE))
    assert total(gold, document(binding(Site=SITE, Theme=D, Theme2=C)), criteria) == (1, 1, 1, 1)
    assert total(gold, document(binding(Theme=C, Theme2=D, Site=SITE)), criteria) == (1, 0, 1, 0)


@pytest.mark.parametrize("criteria", ["full", "ge-task1"])
def test_a_nested_event_is_compared_on_its_themes_unless_strict(criteria):
    inner, wrong = event("Regulation", "up", Theme=C, Cause=D), event("Regulation", "up", Theme=C)
    gold, predicted = (document(event("Regulation", "blocks", Theme=e), e) for e in (inner, wrong))
    assert total(gold, predicted, criteria) == (2, 1, 2, 1)
    assert total(gold, predicted, criteria, strict=True) == (2, 0, 2, 0)


@pytest.mark.parametrize("criteria", ["full", "ge-task1"])
def test_equivalences_come_from_gold_and_chain(criteria):
    groups = [["T1", "T2"], ["T2", "T3"]]
    assert (
        total(document(binding(Theme=A), equivalences=groups), document(binding(Theme=C)), criteria)[1] == 1
    )
    assert (
        total(document(binding(Theme=A)), document(binding(Theme=C), equivalences=groups), criteria)[1] == 0
    )


@pytest.mark.parametrize(("criteria", "counts"), [("full", (2, 2, 1, 1)), ("ge-task1", (1, 1, 1, 1))])
def test_duplicates(criteria, counts):
    predicted = document(binding(Theme=A), binding(Theme=A))
    assert total(document(binding(Theme=A), binding(Theme=A)), predicted, criteria) == counts
    predicted = document(binding(Theme=A), event("Binding", "bind", Theme=A))
    assert total(document(binding(Theme=A)), predicted, criteria) == (1, 1, 1, 1)


def test_core_deletes_what_refers_to_a_duplicate():
    first, second = binding(Theme=C), binding(Theme=C, Site=SITE)
    gold = document(first, second, event("Regulation", "blocks", Theme=second))
    assert total(gold, gold, "core") == (1, 1, 1, 1)


@pytest.mark.parametrize(
    ("criteria", "names"),
    [
        ("full", ["Binding", "Negation"]),
        ("core", ["Binding"]),
        ("ge-task2", ["Binding"]),
        ("ge-task3", ["Negation"]),
    ],
)
def test_where_modifiers_count(criteria, names):
    gold = [document(binding("Negation", Theme=A))]
    assert evaluate(gold, gold, criteria).types == {name: Counts(1, 1, 1, 1) for name in names}


def test_an_id_alone_does_not_make_a_given_entity_match():
    gold = document(binding(Theme=A))
    assert total(gold, document(binding(Theme=replace(A, id="T4"))), "ge-task1")[1] == 1
    assert total(gold, document(binding(Theme=replace(D, id="T1"))), "ge-task1")[1] == 0


@pytest.mark.parametrize("criteria", ["full", "core", "ge-task1"])
@pytest.mark.parametrize("cyclic", [False, True])
def test_deep_nesting_and_cycles(criteria, cyclic):
    def chain(cause):
        events = [Event("", "Regulation", Trigger(n, n + 1, "x")) for n in range(1500)]
        for parent, child in zip(events, [*events[1:], events[0] if cyclic else A], strict=True):
            parent.arguments = [Argument("Theme", child)]
        events[0].arguments.append(Argument("Cause", cause))
        return Document("d", "x" * 1500, [A, B], events)

    assert total(chain(A), chain(A), criteria, strict=True) == (1500,) * 4
    assert total(chain(A), chain(B), criteria, strict=True)[1] == (0 if cyclic else 1499)


def test_the_report():
    gold = [document(binding(Theme=A)), document(binding(Theme=B), name="unanswered")]
    report = evaluate(gold, [document(binding(Theme=A)), document(binding(Theme=A), name="stray")])
    assert report.documents == {"d": {"Binding": Counts(1, 1, 1, 1)}, "unanswered": {"Binding": Counts(1)}}
    row = {"gold": 2, "gold_matched": 1, "predicted": 1, "predicted_matched": 1}
    row |= {"recall": 50, "precision": 100, "f1": pytest.approx(200 / 3)}
    assert report.to_json() == {"total": row, "types": {"Binding": row}}
    assert str(report).splitlines() == [
        "Type     Gold  Matched  Predicted  Matched  Recall  Precision     F1",
        "Binding     2        1          1        1   50.00     100.00  66.67",
        "TOTAL       2        1          1        1   50.00     100.00  66.67",
    ]
    assert [note.rpartition(": ")[2] for note in report.notes] == ["1 (unanswered)", "1 (stray)"]


@pytest.mark.parametrize(
    ("gold", "predicted", "note"),
    [
        (Document("d", TEXT), document(binding(Theme=A)), "no given entities"),
        (document(), document(event("Methylation", "up", Theme=A)), "outside the task"),
        (document(), Document("d", "other"), "differs from the gold text"),
        (document(binding(Theme=B, Theme2=A)), document(), "out of the task's order"),
    ],
)
def test_what_is_left_out_or_doubtful_is_noted(gold, predicted, note):
    report = evaluate([gold], [predicted], "ge-task1")
    assert report.total.predicted == 0
    assert [note in text for text in report.notes] == [True]


def test_wrong_calls():
    with pytest.raises(FastemError, match="choose from full, core"):
        evaluate([], [], "best")
    with pytest.raises(FastemError, match="two predicted documents have the id 'd'"):
        evaluate([document()], [document(), document()])


@st.composite
def documents(draw):
    events = []
    for _ in range(draw(st.integers(1, 6))):
        fillers = st.sampled_from([A, B, C, *events])
        roles = {"Theme": draw(fillers)} | draw(st.fixed_dictionaries({}, optional={"Cause": fillers}))
        words = draw(st.sampled_from(["blocks", "blocks up", "up", "binding"]))
        modifiers = draw(st.lists(st.sampled_from(["Negation", "Speculation"]), unique=True))
        events.append(event("Regulation", words, *modifiers, **roles))
    return document(*draw(st.permutations(events)))


@given(documents(), st.sampled_from(CRITERIA), st.booleans())
def test_gold_against_itself_is_perfect(gold, criteria, strict):
    predicted = deepcopy(gold)
    counts = evaluate([gold], [predicted], criteria, strict).total
    assert (counts.gold_matched, counts.predicted_matched) == (counts.gold, counts.predicted)
    assert predicted == gold


@given(documents(), documents(), st.sampled_from(["full", "ge-task1", "ge-task3"]))
def test_strict_finds_no_more_and_order_does_not_matter(gold, predicted, criteria):
    counts = total(gold, predicted, criteria)
    assert total(gold, predicted, criteria, strict=True)[1] <= counts[1]
    assert total(gold, document(*predicted.events[::-1]), criteria) == counts
