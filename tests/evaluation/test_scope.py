import pytest

from fastem.document import Argument, Document, Entity, Event, Trigger
from fastem.evaluation import Scope, evaluate

PROTEIN, CELL, SITE = (Entity(label, label, 0, 1, "A") for label in ("Protein", "Cell", "Entity"))


def event(label, **roles):
    return Event("", label, Trigger(2, 6, "acts"), [Argument(*pair) for pair in roles.items()])


def document(*events):
    return Document("d", "A acts", [PROTEIN, SITE], list(events))


MODIFIED = event("Methylation", Theme=PROTEIN, Site=SITE)
GOLD = document(MODIFIED, event("Binding", Theme=PROTEIN), event("Regulation", Theme=MODIFIED, Cause=PROTEIN))


@pytest.mark.parametrize(
    ("predicted", "allowed"),
    [
        (event("Binding", Theme=PROTEIN, Theme2=PROTEIN), True),
        (event("Regulation", Theme=PROTEIN), True),
        (event("Growth", Theme=PROTEIN), False),
        (event("Binding", Theme=CELL), False),
        (event("Binding", Product=PROTEIN), False),
        (event("Binding", Theme=PROTEIN, Cause=PROTEIN), False),
    ],
)
def test_a_scope_is_what_the_documents_hold(predicted, allowed):
    assert Scope.of([GOLD]).allows(predicted) == allowed


def test_declared_types_replace_those_found():
    groups = {"Methylation": "PTM", "Sulfation": "PTM"}
    scope = Scope.of([GOLD], ["Sulfation", "Growth"], partial=["Regulation"], groups=groups)
    assert scope.allows(event("Sulfation", Theme=PROTEIN, Site=SITE))
    assert not scope.allows(event("Sulfation", Cause=PROTEIN))
    assert scope.allows(event("Growth", Cause=PROTEIN))
    assert not scope.allows(event("Binding", Theme=PROTEIN))
    assert scope.allows(event("Regulation", Theme=event("Sulfation"), Cause=PROTEIN))
    assert not scope.allows(event("Regulation", Theme=PROTEIN, Cause=PROTEIN))


def test_events_above_a_dropped_one_go_too_and_are_counted():
    growth = event("Growth", Theme=PROTEIN)
    above = event("Regulation", Theme=growth)
    top = event("Regulation", Theme=MODIFIED, Cause=above)
    above.arguments.append(Argument("Cause", top))
    growth.modifiers.append("Negation")
    predicted = document(top, above, growth, *GOLD.events)
    report = evaluate([GOLD], [predicted], scope=Scope.of([GOLD]))
    assert report.total.f1 == 100
    assert report.out_of_scope == {"Regulation": 2, "Growth": 1}
    assert report.notes == ["Predicted events outside the scope, left out: 3 (Regulation 2, Growth 1)"]
    assert len(predicted.events) == 6
    assert evaluate([GOLD], [predicted]).out_of_scope is None
