import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import combinations
from multiprocessing import get_context

import lxml.html
import pandas
import pytest
from click.testing import CliRunner
from hypothesis import given, settings

import fastem
from fastem import Argument, Document, Entity, Event, Trigger
from fastem.cli import main
from fastem.render import layout
from fastem.render.mistakes import mistakes_page
from fastem.render.page import page
from fastem.render.passages import passages
from tests import toy
from tests.render.samples import documents

TAGS = set("body h1 h2 p section div span b i mark fieldset legend label input ul li".split())
NESTED = (
    "[Negation] Negative_regulation:inhibit(Theme=Phosphorylation:phosphorylation(Theme=STAT1), Cause=IL-4)"
)


@pytest.fixture
def document():
    w = toy.Writer("d", 0)
    w.say("Cells grew (see Fig. 2). ")
    cause, _, outer, _ = w.entity("IL-4"), w.say(" does not\n"), w.say("inhibit"), w.say(" ")
    inner, _ = w.say("phosphorylation"), w.say(" of ")
    theme = w.event("Phosphorylation", inner, Theme=w.entity("STAT1"))
    w.event("Negative_regulation", outer, ["Negation"], Theme=theme, Cause=cause).score = 0.912
    w.say(". p53 was absent.")
    return w.document


def parse(pieces):
    return lxml.html.document_fromstring("".join(pieces)).body


@settings(max_examples=150)
@given(documents())
def test_users_text_stays_text_and_everything_is_drawn(document):
    body = parse(page([document]))
    assert {node.tag for node in body.iter()} <= TAGS
    assert {name for node in body.iter() for name in node.attrib} <= {"class", "style", "title", "data-id"}
    drawn = sorted(label.get("data-id") for label in body.find_class("fe-label"))
    assert drawn == sorted(item.id for item in document.entities + document.events)
    roles = sorted(role.text for role in body.find_class("fe-role"))
    assert roles == sorted(a.role.replace("_", " ") for event in document.events for a in event.arguments)
    for over in body.find_class("fe-over"):
        over.drop_tree()
    shown = "".join(passage.text_content() for passage in body.find_class("fe-passage"))
    assert shown.split() == document.text.split()


@given(documents())
def test_users_text_stays_text_among_mistakes(document):
    report = fastem.evaluate([document], [replace(document, events=[])])
    body = parse(mistakes_page(report.reviews, [document.id]))
    assert {node.tag for node in body.iter()} <= TAGS
    assert len(body.xpath("//ul[@class='missed']/li")) == report.total.gold


@settings(max_examples=300)
@given(documents())
def test_labels_stay_in_their_cell_and_apart(document):
    for passage in passages(document):
        for number, cell in enumerate(layout.lay_out(passage).cells):
            boxes = [(-1, label.left, label.width) for label in cell.labels]
            boxes += [(arc.height, *arc.role_box) for arc in cell.arcs if arc.target.cell == number]
            assert all(-cell.width / 2 <= left <= cell.width / 2 - width for _, left, width in boxes)
            for (level, left, width), (other, after, _) in combinations(sorted(boxes), 2):
                assert level != other or left + width <= after


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_wrapped_line_does_not_end_a_passage_but_a_heading_does(width, ending):
    sentences = [
        "Results",
        "In Jurkat T cells, as in HeLa and HEK293 cells, IL-4 and IL-13 act on STAT1, STAT3 and JAK2.",
        "TRAF2, TRAF3, TRAF5 and TRAF6 bind CD40 in Ramos B cells but not in Raji, Daudi or BJAB cells.",
    ]
    text = ending.join([sentences[0], *textwrap.wrap(" ".join(sentences[1:]), width, break_on_hyphens=False)])
    assert [" ".join(passage.text.split()) for passage in passages(fastem.Document("", text))] == sentences


def test_arcs_past_the_limit_are_counted():
    entity = Entity("T1", "Protein", 0, 1, "A")
    event = Event(
        "E1", "Binding", Trigger(2, 7, "binds"), [Argument("Theme", entity)] * (layout.MAX_LEVELS + 3)
    )
    assert "could not be drawn here: 3" in Document("d", "A binds", [entity], [event])._repr_html_()


def test_a_notebook_shows_hedges_and_scores(document):
    [label] = parse(["<body>", document._repr_html_()]).xpath("//b[contains(@class, 'fe-negation')]")
    assert label.get("title") == f"E2 Negative_regulation\n{NESTED}\nscore 0.91"


def test_text_lists_events_under_their_sentence(document, tmp_path):
    fastem.write([document], tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text().splitlines() == [
        "# d: 2 entities, 2 events",
        "IL-4 does not inhibit phosphorylation of STAT1.",
        "  Phosphorylation:phosphorylation(Theme=STAT1)",
        f"  0.91  {NESTED}",
        "",
    ]


def test_reprs(document):
    assert repr(document.entities[0]) == "<Entity T1 Protein 'IL-4' 25-29>"
    assert repr(document.events[1]) == f"<Event E2 {NESTED} 0.91>"
    assert repr(Document("d", "No.")) == "<Document d 'No.': 0 entities, 0 events>"
    inner = document.events[0]
    inner.arguments = [Argument("Theme", inner)]
    assert str(inner) == "Phosphorylation:phosphorylation(Theme=<E1>)"


def test_pandas(document):
    frame = pandas.DataFrame(fastem.rows([document, Document("empty", "")]))
    assert frame["Theme"].tolist() == ["STAT1", "Phosphorylation:phosphorylation(Theme=STAT1)"]
    assert frame.loc[1, ["document", "Cause", "modifiers", "score"]].tolist() == [
        "d",
        "IL-4",
        "Negation",
        0.912,
    ]


def test_showing_a_document_needs_no_numpy():
    code = "import fastem, sys; fastem.Document('d', 'A.')._repr_html_(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("criteria", ["full", "core", "ge-task1", "ge-task3", "entities"])
def test_the_page_of_mistakes_agrees_with_the_scores(criteria, tmp_path):
    gold, predicted = toy.corpus("a", 12), toy.corpus("a", 12)
    for document in predicted:
        for event in document.events:
            event.modifiers = [] if event.modifiers else ["Speculation"]
            event.type = event.type.replace("Binding", "Localization")
        document.entities[0].type = "RNA"
    paths = [str(tmp_path / name) for name in ("gold.jsonl", "predicted.jsonl", "page.html")]
    fastem.write(gold, paths[0])
    fastem.write(predicted, paths[1])
    line = ["evaluate", *paths[:2], "--criteria", criteria, "--html", paths[2]]
    assert CliRunner().invoke(main, line).exit_code == 0
    total, body = fastem.evaluate(gold, predicted, criteria).total, lxml.html.parse(paths[2])
    assert len(body.xpath("//ul[@class='missed']/li")) == total.gold - total.gold_matched > 0
    assert len(body.xpath("//ul[@class='spurious']/li")) == total.predicted - total.predicted_matched > 0
    assert "already exists" in CliRunner().invoke(main, line).output


def test_a_model_goes_to_worker_processes(bundled, toy_model):
    inputs = toy.corpus("test", 4)
    assert len(pickle.dumps(bundled)) < 1000
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        for model in (bundled, toy_model):
            assert list(pool.map(model, inputs, chunksize=4)) == list(model.pipe(inputs))


def test_a_replaced_model_is_not_unpickled(bundled, toy_model, tmp_path):
    toy_model.save(tmp_path / "m")
    pickled = pickle.dumps(fastem.load(tmp_path / "m"))
    bundled.save(tmp_path / "m", overwrite=True)
    with pytest.raises(fastem.ModelError, match="replaced"):
        pickle.loads(pickled)
