import csv
import json

import pyarrow.parquet
import pytest
from bioc import biocjson, biocxml, validate
from click.testing import CliRunner

import fastem
from fastem.cli import main
from fastem.document import Normalisation
from fastem.formats import extras
from fastem.formats.edges import edges
from tests import toy


def nested(outer=(), inner=(), cause="IL-4"):
    w = toy.Writer("d", 0)
    first = w.entity(cause)
    blocks, second, induced, phosphorylation = (
        w.say(" blocks "),
        w.entity("JAK2"),
        w.say("-induced "),
        w.say("P "),
    )
    base = w.event("Phosphorylation", phosphorylation, Theme=w.entity("STAT3"))
    middle = w.event("Positive_regulation", induced, inner, Theme=base, Cause=second)
    w.event("Negative_regulation", blocks, outer, Theme=middle, Cause=first).score = 0.5
    base.score = 0.75
    w.document.normalisations.append(Normalisation("N1", "Reference", "T3", "6774"))
    return w.document


def table(document, *columns):
    return [tuple(row[column] for column in columns) for row in edges(document)]


def test_signs_multiply_through_nesting():
    assert table(nested(), "cause", "sign", "event_type", "theme", "theme_id", "score") == [
        ("JAK2", "positive", "Phosphorylation", "STAT3", "6774", 0.75),
        ("IL-4", "negative", "Phosphorylation", "STAT3", "6774", 0.5),
    ]


@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [
        (["Negation"], [], [(False, False), (True, False)]),
        ([], ["Negation"], [(True, False), (True, False)]),
        (["Speculation"], [], [(False, True), (False, True)]),
    ],
)
def test_hedges_through_nesting(outer, inner, expected):
    assert table(nested(outer, inner), "negated", "speculated") == expected


def test_the_loss_of_a_cause_turns_the_sign():
    w = toy.Writer("d", 0)
    loss = w.event("Negative_regulation", w.say("Loss of "), Theme=w.entity("JAK2"))
    w.event("Negative_regulation", w.say(" lowers "), Cause=loss, Theme=w.entity("STAT3"))
    assert table(w.document, "cause", "theme", "sign") == [
        (None, "JAK2", "negative"),
        ("JAK2", "STAT3", "positive"),
    ]


def test_a_cycle_ends():
    document = nested()
    document.events[0].arguments[0].target = document.events[2]
    assert table(document, "cause", "theme") == [("JAK2", None), ("IL-4", None)]


@pytest.mark.parametrize(("name", "delimiter"), [("e.csv", ","), ("e.tsv", "\t")])
def test_text_cannot_become_a_formula(tmp_path, name, delimiter):
    fastem.write([nested(cause="=1+1")], tmp_path / name)
    row = list(csv.DictReader((tmp_path / name).read_text().splitlines(), delimiter=delimiter))[1]
    assert (row["cause"], row["sentence"][:5], row["negated"]) == ("'=1+1", "'=1+1", "false")


def test_parquet(tmp_path):
    for name in ("d.parquet", "d.edges.parquet"):
        fastem.write([nested()], tmp_path / name)
    assert pyarrow.parquet.read_table(tmp_path / "d.edges.parquet").to_pylist() == list(edges(nested()))
    (row,) = pyarrow.parquet.read_table(tmp_path / "d.parquet").to_pylist()
    assert row["events"][0]["arguments"] == [{"role": "Theme", "ref": "T3"}]
    assert row["normalisations"][0]["reference"] == "6774"


def test_a_lone_surrogate_keeps_its_place_in_parquet(tmp_path):
    fastem.write([fastem.Document("d", "a\ud800b")], tmp_path / "d.parquet")
    assert pyarrow.parquet.read_table(tmp_path / "d.parquet")["text"].to_pylist() == ["a\ufffdb"]


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    with pytest.raises(fastem.FastemError, match=r'pip install "\.\[parquet\]"'):
        fastem.write([], tmp_path / "d.parquet")


@pytest.mark.parametrize(("name", "peer"), [("d.xml", biocxml), ("d.json", biocjson)])
def test_bioc_is_valid_and_reads_back(tmp_path, name, peer):
    documents = [nested(["Negation"], cause="TNF-α"), *toy.corpus("c", 5)]
    fastem.write(documents, tmp_path / name)
    with (tmp_path / name).open(encoding="utf-8") as stream:
        collection = peer.load(stream)
    validate(collection)
    assert len(collection.documents[0].relations) == 3
    assert list(fastem.read(tmp_path / name)) == documents


def test_pubannotation(tmp_path):
    fastem.write([nested(["Negation"])], tmp_path / "d.pubannotation.json")
    (item,) = json.loads((tmp_path / "d.pubannotation.json").read_text())
    assert item["denotations"][0] == {"id": "T1", "span": {"begin": 0, "end": 4}, "obj": "Protein"}
    triples = {(t["subj"], t["pred"], t["obj"]) for t in item["relations"] + item["attributes"]}
    assert {("T1", "causeOf", "E3"), ("E3", "Negation", True), ("T3", "identifier", "6774")} <= triples


def test_convert_to_brat_declares_the_types(tmp_path):
    fastem.write([nested(["Negation"])], tmp_path / "d.jsonl")
    call = ["convert", str(tmp_path / "d.jsonl"), "-o", str(tmp_path / "out"), "--to", "brat"]
    assert CliRunner().invoke(main, call).exit_code == 0
    lines = set((tmp_path / "out" / "annotation.conf").read_text().splitlines())
    assert {"Protein", "Phosphorylation\tTheme*:Protein", "Negation\tArg:<ANY>"} <= lines
