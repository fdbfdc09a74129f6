import json

import pytest

from fastem.document import Argument, Document, Entity, Event, Trigger
from fastem.errors import FastemError, FormatError
from fastem.formats import read, write

RECORD = {
    "id": "d",
    "text": "NF-κB binds.",
    "entities": [{"id": "T1", "type": "Protein", "start": 0, "end": 5, "text": "NF-κB"}],
    "events": [
        {
            "id": "E1",
            "type": "Binding",
            "trigger": {"start": 6, "end": 11, "text": "binds"},
            "arguments": [{"role": "Theme", "ref": "T1"}],
            "modifiers": ["Negation"],
            "score": 0.5,
        }
    ],
}
LINE = json.dumps(RECORD)


def test_the_record_of_an_extracted_document(tmp_path):
    protein = Entity("T1", "Protein", 0, 5, "NF-κB")
    event = Event("E1", "Binding", Trigger(6, 11, "binds"), [Argument("Theme", protein)], ["Negation"], 0.5)
    document = Document("d", "NF-κB binds.", [protein], [event], entities_given=True)
    path = tmp_path / "out.jsonl"
    write([document], path)
    assert json.loads(path.read_bytes()) == RECORD
    assert list(read(path)) == [document]


def test_only_text_is_needed(save):
    folder = save(
        {"x.jsonl": '\ufeff{"text": "a\u2028b"}\r\n\r\n{"text": "", "id": 5, "entities": [], "year": 1} '}
    )
    assert list(read(folder)) == [
        Document("x-1", "a\u2028b"),
        Document("5", "", entities_given=True, metadata={"year": 1}),
    ]


def test_entities_need_no_id_or_text(save):
    spans = [{"type": "Protein", "start": 0, "end": 1}, {"id": "T1", "type": "Protein", "start": 2, "end": 3}]
    (document,) = read(save({"x.jsonl": json.dumps({"text": "A B", "entities": spans})}))
    assert [(entity.id, entity.text) for entity in document.entities] == [("T2", "A"), ("T1", "B")]


def test_offsets_may_be_written_as_floats(save):
    (document,) = read(save({"x.jsonl": LINE.replace('"end": 5', '"end": 5.0')}))
    assert repr(document.entities[0].end) == "5"


def test_answers_can_be_left_unread(save):
    record = {**RECORD, "events": "broken", "entities_given": False}
    record["entities"] = [*RECORD["entities"], {"given": False}]
    (document,) = read(save({"x.jsonl": json.dumps(record)}), answers=False)
    assert ([entity.id for entity in document.entities], document.events) == (["T1"], [])
    assert document.entities_given


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "one whole JSON record"),
        ("[]", "one JSON object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ('{"abstract": "a"}', '"text" is missing'),
        ('{"text": 1}', '"text" must be a string'),
        ('{"text": "a", "entities": [[0, 1]]}', 'each item of "entities" must be an object'),
        ('{"text": "a", "equivalences": [["T1"]]}', "refers to 'T1'"),
        (LINE.replace('"ref": "T1"', '"ref": "T2"'), "refers to 'T2'"),
        (LINE.replace('"E1"', '"T1"'), "T1 is used twice"),
        (LINE.replace('"end": 5', '"end": 4'), "the text at 0-4"),
        (LINE.replace('"end": 5', '"end": "5"'), '"end" must be a whole number'),
        (LINE.replace('"end": 5', '"end": 5, "fragments": [[0]]'), "[start, end] pairs"),
        (LINE.replace("0.5", "NaN"), "from 0 to 1"),
    ],
)
def test_a_bad_line_is_named_when_it_is_reached(save, line, cause):
    documents = read(save({"x.jsonl": f"{LINE}\n{line}\n"}))
    assert next(documents).id == "d"
    with pytest.raises(FormatError) as caught:
        next(documents)
    assert caught.value.line == 2
    assert cause in caught.value.cause


def test_metadata_that_json_cannot_hold(tmp_path):
    with pytest.raises(FastemError, match="'d' as JSON"):
        write([Document("d", "", metadata={"tags": {1}})], tmp_path / "out.jsonl")
