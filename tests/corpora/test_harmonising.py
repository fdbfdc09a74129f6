from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastem.corpora import load_config
from fastem.document import Argument, Document, Entity, Event, Note, Trigger
from fastem.errors import FastemError

BUNDLED, PAPER = load_config("bundled"), load_config("paper")
GENE = "Gene_or_gene_product"


def entity(text, label=GENE):
    return Entity(f"T-{text}", label, 0, len(text), text)


def event(label, word="acts", **roles):
    return Event("", label, Trigger(0, len(word), word), [Argument(*pair) for pair in roles.items()])


def document(*events):
    for number, item in enumerate(events, 1):
        item.id = f"E{number}"
    entities = {a.target.id: a.target for e in events for a in e.arguments if isinstance(a.target, Entity)}
    return Document("d", "", list(entities.values()), list(events))


def show(item):
    if isinstance(item, Entity):
        return f"{item.text}/{item.type}{'' if item.given else '?'}"
    return f"{item.type}({' '.join(f'{a.role}={show(a.target)}' for a in item.arguments)})"


def shown(config, *events, name="mine"):
    return list(map(show, config.harmonise(document(*events), name).events))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (event("Activation", Theme=entity("X")), "Positive_regulation(Theme=X/Protein)"),
        (event("Degradation", Theme=entity("X")), "Protein_catabolism(Theme=X/Protein)"),
        (event("Degradation", Theme=entity("ATP", "Drug")), "Catabolism(Theme=ATP/Simple_chemical)"),
        (event("Transport", toLoc2=entity("ER", "Entity")), "Localization(ToLoc2=ER/Entity?)"),
        (event("Pathway", "Apoptosis"), "Cell_death()"),
        (event("Pathway", "apoptosis signalling"), "Pathway()"),
        (event("Methylation", Site=entity("K4", "Simple_chemical")), "Methylation(Site=K4/Entity?)"),
        (event("Binding", Theme1=entity("NF-kappa B")), "Binding(Theme=NF-kappa B/Complex)"),
        (event("Dissociation", Participant=entity("X")), "Dissociation(Product=X/Protein)"),
        (event("Pathway", Participant=entity("X")), "Pathway(Participant=X/Protein)"),
    ],
)
def test_the_bundled_rules_reach_a_corpus_with_no_section(before, after):
    assert shown(BUNDLED, before) == [after]


def test_a_section_adds_to_the_top_level():
    catalysis = event("Catalysis", Theme1=entity("X", "Protein"), fromLoc=entity("ER", "Entity"))
    assert shown(PAPER, catalysis, name="mTOR") == ["Positive_regulation(Theme=X/Protein)"]
    assert shown(PAPER, catalysis, name="EPI11") == ["Catalysis(Theme=X/Protein FromLoc=ER/Entity?)"]


def test_lifting_two_causes_leaves_one_modification_under_every_parent():
    target = entity("Y")
    first, second = (event("Phosphorylation", Theme=target, Cause=entity(name)) for name in "AB")
    first.modifiers, second.modifiers = ["Speculation"], ["Speculation"]
    before = document(first, second, event("Regulation", "affects", Theme=second))
    before.notes = [Note("#1", "AnnotatorNotes", "E2")]
    after = BUNDLED.harmonise(before, "PC13")
    inner, parent, *outers = after.events
    assert (show(inner), inner.modifiers) == ("Phosphorylation(Theme=Y/Protein)", ["Speculation"])
    assert [(e.id, e.type, e.arguments[1].target.text, e.modifiers) for e in outers] == [
        ("E4", "Positive_regulation", "A", []),
        ("E5", "Positive_regulation", "B", []),
    ]
    assert all(e.arguments[0].target is inner for e in (parent, *outers))
    assert outers[0].trigger is outers[1].trigger
    assert outers[0].trigger.text == inner.trigger.text
    assert after.notes[0].target == inner.id


def test_duplicates_that_no_rule_made_are_kept():
    assert shown(BUNDLED, event("Pathway"), event("Pathway")) == ["Pathway()"] * 2


def test_given_entities_are_listed_in_full(config):
    binding = event("Binding", Theme=entity("X", "Protein"), Site=entity("S", "Domain"))
    assert shown(config('given_entities = ["Protein"]'), binding) == [
        "Binding(Theme=X/Protein Site=S/Domain?)"
    ]


def test_rules_feed_each_other_but_may_not_fight(config):
    rewrite = '\n[[rewrites]]\nrule = "retype_event"\ntypes = ["A"]\nto = "B"'
    assert shown(config('event_names.B = "C"' + rewrite), event("A")) == ["C()"]
    with pytest.raises(FastemError, match="undo each other"):
        shown(config('event_names.B = "A"' + rewrite), event("A"))


def test_deep_and_cyclic_nesting_is_safe():
    events = [event("Activation")]
    for _ in range(3000):
        events.append(event("Activation", Theme=events[-1]))
    events[0].arguments.append(Argument("Cause", events[-1]))
    after = BUNDLED.harmonise(document(*events), "mine").events
    assert [e.type for e in after] == ["Positive_regulation"] * len(events)
    assert after[0].arguments[0].target is after[-1]


@st.composite
def documents(draw):
    labels = st.sampled_from([GENE, "Drug", "Entity", "Protein_domain_or_region"])
    fillers = [entity(text, draw(labels)) for text in ("X", "Y", "NF-kB")]
    types = st.sampled_from(["Phosphorylation", "Degradation", "Catalysis", "Pathway", "Dissociation"])
    roles = st.lists(st.sampled_from(["Theme1", "Cause", "Site", "Participant", "fromLoc"]), max_size=3)
    for _ in range(draw(st.integers(0, 6))):
        arguments = {role: fillers[draw(st.integers(0, len(fillers) - 1))] for role in draw(roles)}
        fillers.append(event(draw(types), draw(st.sampled_from(["acts", "apoptosis"])), **arguments))
    return document(*fillers[3:])


@given(documents(), st.sampled_from([(BUNDLED, "mine"), (PAPER, "mTOR"), (PAPER, "MLEE")]))
def test_harmonising_is_idempotent_and_leaves_its_input_alone(before, choice):
    config, name = choice
    original = deepcopy(before)
    once = config.harmonise(before, name)
    assert before == original
    assert config.harmonise(once, name) == once
    listed = set(map(id, [*once.entities, *once.events]))
    assert all(id(a.target) in listed for e in once.events for a in e.arguments)
    assert len({e.id for e in once.events}) == len(once.events)
