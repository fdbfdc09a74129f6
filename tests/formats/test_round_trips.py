import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastem.document import Argument, Document, Entity, Event, Trigger
from fastem.formats import read, write

EVENT_FORMATS = ("jsonl", "standoff", "brat")
# Documents and events in train and devel together.
CORPORA = {
    "GE11": (1167, 13560),
    "ID11": (198, 2779),
    "EPI11": (800, 2453),
    "DNAm": (134, 1034),
    "EPTM": (388, 1142),
    "mTOR": (60, 1284),
    "MLEE": (175, 4472),
    "GE09": (950, 10410),
    "GE13": (471, 6016),
    "CG13": (400, 11718),
    "PC13": (350, 8121),
}


def meaning(document, format):
    """The document without what the format leaves open: trigger ids, entity order, and in brat ``given``."""
    entities = {e.id: replace(e, given=True) if format == "brat" else e for e in document.entities}
    events = [
        (e.id, e.type, replace(e.trigger, id=""), [(a.role, a.target.id) for a in e.arguments], e.modifiers)
        for e in document.events
    ]
    return replace(document, entities=entities, events=events)


@st.composite
def documents(draw):
    text = draw(st.text('aB-κβ𝛼😀 \t\r\n"\\\u00a0\u2028\x85\ufeff', max_size=30))

    def span():
        size = draw(st.sampled_from([2, 2, 4]))
        cuts = sorted(draw(st.lists(st.integers(0, len(text)), min_size=size, max_size=size)))
        parts = tuple(zip(cuts[::2], cuts[1::2], strict=True))
        covered = " ".join(text[start:end] for start, end in parts)
        return {"start": cuts[0], "end": cuts[-1], "text": covered, "fragments": parts if size > 2 else ()}

    entities = [
        Entity(f"T{n}", draw(st.sampled_from(["Protein", "Two-part"])), given=draw(st.booleans()), **span())
        for n in range(draw(st.integers(1, 4)))
    ]
    events = [Event(f"E{n}", "Binding", Trigger(**span())) for n in range(draw(st.integers(0, 4)))]
    arguments = st.tuples(st.sampled_from(["Theme", "Theme2"]), st.integers(0, len(entities + events) - 1))
    for event in events:
        event.arguments = [
            Argument(r, [*entities, *events][n]) for r, n in draw(st.lists(arguments, max_size=3))
        ]
        event.modifiers = draw(st.lists(st.sampled_from(["Negation", "Speculation"]), unique=True))
    groups = draw(st.lists(st.lists(st.sampled_from([e.id for e in entities]), min_size=1), max_size=2))
    return Document("κ 1.2", text, entities, events, groups, entities_given=True)


@pytest.mark.parametrize("format", EVENT_FORMATS)
@given(document=documents())
def test_any_document_survives(format, document):
    with tempfile.TemporaryDirectory() as folder:
        write([document], Path(folder, "out"), format)
        (again,) = read(Path(folder, "out"))
    assert meaning(again, format) == meaning(document, format)


@pytest.mark.parametrize("name", CORPORA)
def test_every_corpus_survives(data, tmp_path, name):
    corpus = list(read(data / "events" / name))
    assert (len(corpus), sum(len(document.events) for document in corpus)) == CORPORA[name]
    for format in EVENT_FORMATS:
        assert write(corpus, tmp_path / format, format) == len(corpus)
        for again, document in zip(read(tmp_path / format), corpus, strict=True):
            assert meaning(again, format) == meaning(document, format)
