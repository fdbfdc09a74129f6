"""A brat folder as people keep it: it trains as it is, and ``check`` says what is wrong or left out."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem.checking.nesting import depths
from fastem.cli import main
from tests import toy

TEXT = "IL-4 receptor induces loss of STAT1 and -3.\nIt binds JAK2 on the drug aspirin.\n"
ODD = [
    ("T1\tProtein 0 13\tIL-4 receptor", ""),
    ("T2\tProtein 0 4\tIL-4", "overlap"),
    ("T3\tProtein 30 35\tSTAT1", "overlap"),
    ("T4\tProtein 30 34;41 42\tSTAT 3", "discontinuous"),
    ("T5\tProtein 53 57\tJAK2", ""),
    ("T6\tDrug 70 77\taspirin", "rare-type"),
    ("T7\tEntity 65 69\tdrug", "unused"),
    ("T8\tNegative_regulation 14 21\tinduces", ""),
    ("T9\tNegative_regulation 22 26\tloss", ""),
    ("T10\tBinding 47 52\tbinds", ""),
    ("T11\tProtein 43 43\t", "blank"),
    ("E1\tNegative_regulation:T8 Theme:E2 Cause:T1", "cycle"),
    ("E2\tNegative_regulation:T9 Theme:E1 Cause:T3", "cycle"),
    ("E3\tBinding:T10 Theme:T5 Theme2:T1", "cross-sentence"),
    ("E4\tBinding:T10 Instrument:T6", "rare-structure"),
    ("E5\tBinding:T10 " + " ".join(f"Theme{n}:T5" for n in range(9)), "arguments"),
    ("R1\tPart-of Arg1:T2 Arg2:T1\t", "relation"),
    ("*\tAlias T2 T3", "relation"),
    ("*\tEquiv T1 T2", ""),
    ("A1\tConfidence E1 High", "attribute"),
    ("A2\tMutant T3", "attribute"),
    ("A3\tNegation E1", ""),
    ("N1\tReference T5 UniProt:O60674\tJAK2", "normalisation"),
    ("#1\tAnnotatorNotes E1\tIs it so?", "note"),
]


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "my corpus v1.2"
    documents = toy.corpus("", 36)
    for number, document in enumerate(documents):
        document.id = f"batch {number % 3}/Smith et al. 20{number:02}.final"
    fastem.write(documents, folder, "brat")
    files = {"odd.txt": TEXT, "odd.ann": "\r\n".join(line for line, _ in ODD), "odd.ann~": "junk"}
    files |= {"to do/opened.txt": "Not yet.", "to do/opened.ann": "", "to do/new.txt": "Nor this."}
    files |= {"empty.txt": "", "empty.ann": "", "visual.conf": "[labels]", "settings.json": '{\n"a": 1}'}
    return put(folder, files | {"project.xml": "<project/>", ".stats_cache": b"\x80", "._odd.ann": b"\xff"})


def test_it_trains_with_no_configuration(kept, tmp_path):
    result = CliRunner().invoke(main, ["train", str(kept), "-o", str(tmp_path / "model")])
    assert result.exit_code == 0, result.output
    assert "settings.json: passed over" in result.output
    assert "from 40 documents" in result.output
    found = fastem.load(tmp_path / "model")("JAK2 inhibits phosphorylation of STAT1.")
    assert toy.show(found.events[-1]) == "Negative_regulation(Theme=Phosphorylation(Theme=STAT1), Cause=JAK2)"


def test_check_names_the_line_of_all_that_training_leaves_out(kept):
    findings = fastem.check(kept)
    assert (findings.documents, findings.errors) == (40, [])
    expected = [("odd.ann", n, kind) for n, (_, kind) in enumerate(ODD, 1) if kind]
    expected += [("to do/new.txt", None, "unannotated"), ("to do/opened.txt", None, "unannotated")]
    assert [(w.path, w.line, w.kind) for w in findings.warnings] == [
        (str(kept / name), line, kind) for name, line, kind in expected
    ]


def test_check_lists_every_fault_once_and_none_that_only_follows_from_another(tmp_path):
    lines = [
        "T1\tProtein 2 6\tIL-4",
        "T2 Protein 30 35 STAT1",
        "T3\tBinding 47 52\tbinds",
        "T3\tProtein 53 57\tJAK2",
        "T4\tLoss 22 260\tloss",
        "E1\tBinding:T3 Theme:T1 Theme2:T2",
        "E2\tLoss:T4 Theme:E1 Cause:T77",
        "E3\tRegulation:T3 Theme:E2",
        "A1\tNegation E2",
        "R1\tLink T1 T2",
        "nonsense",
    ]
    files = {"a.txt": TEXT, "a.ann": "\n".join(lines), "b.ann": "", "c.txt": b"caf\xe9", "c.ann": ""}
    findings = fastem.check([put(tmp_path / "in", files), tmp_path / "missing"])
    expected = [("in/a.ann", n) for n in (1, 2, 4, 5, 7, 8, 10, 11)]
    expected += [("in/b.ann", None), ("in/c.txt", None), ("missing", None)]
    assert [(e.path, e.line) for e in findings.errors] == [(str(tmp_path / name), n) for name, n in expected]
    assert "that text starts at 0" in findings.errors[0].message
    assert "--encoding" in findings.errors[-2].message


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.jsonl", '{"text": 1}\n{"text": "a"}\n{\n', [1, 3]),
        ("a.iob2", "a\tO\nb\nc\tB-X\nd\tQ\n", [2, 4]),
        ("a.pubtator", "1|t|Fos\n1\t0\t3\tJun\tGene\n1\t0\t9\tFos\tGene\n", [2, 3]),
        ("TAGGED_GENE_CORPUS", "@@1 a/DT b\nc/DT\n", [1, 2]),
        ("a.in", "one\ntwo\n", [1, 2]),
        ("a.xml", "<corpus><document>\n<sentence/>\n<sentence/></document></corpus>", [2, 3]),
    ],
)
def test_check_goes_on_past_a_fault_in_other_formats(tmp_path, name, content, lines):
    assert [error.line for error in fastem.check(put(tmp_path, {name: content})).errors] == lines


@given(
    st.lists(st.tuples(st.integers(0, len(ODD) - 1), st.integers(0, 30), st.text("TE19 \t:;", max_size=2)))
)
def test_check_finds_the_fault_that_stops_reading(tmp_path_factory, edits):
    lines = [line for line, _ in ODD]
    for number, at, typed in edits:
        lines[number] = lines[number][:at] + typed + lines[number][at + 1 :]
    folder = put(tmp_path_factory.getbasetemp() / "edited", {"a.txt": TEXT, "a.ann": "\n".join(lines)})
    errors = [(error.line, error.message) for error in fastem.check(folder).errors]
    try:
        list(fastem.read(folder))
    except fastem.FormatError as error:
        assert (error.line, error.cause) in errors
    else:
        assert not errors


def test_check_takes_documents_and_a_configuration(tmp_path):
    documents = toy.corpus("d", 8)
    documents[0].entities[0].type = "protein"
    (warning,) = fastem.check(documents).warnings
    assert str(warning).startswith("corpus1: rare-type: in 'd0', T1 is the only protein")
    put(tmp_path, {"c.toml": '[entity_names]\nprotein = "Protein"\n'})
    assert fastem.check(documents, config=tmp_path / "c.toml").warnings == []


def test_check_says_when_there_is_nothing_to_train_on(tmp_path):
    (error,) = fastem.check(put(tmp_path, {"a.txt": TEXT})).errors
    assert "no annotations" in error.message
    findings = fastem.check(put(tmp_path, {"a.ann": "T1\tProtein 0 4\tIL-4"}))
    assert (findings.errors, findings.warnings[0].kind) == ([], "no-events")


def test_depth_is_counted_without_recursion():
    writer = toy.Writer("d", 0)
    target, trigger = writer.entity(), writer.say(" rises")
    for _ in range(3000):
        target = writer.event("Rise", trigger, Theme=target)
    assert depths(writer.document.events) == list(range(1, 3001))
    assert sum(w.kind == "depth" for w in fastem.check([writer.document]).warnings) == 3000 - 16


def test_the_command_fails_on_errors_alone(kept, tmp_path):
    result = CliRunner().invoke(main, ["check", str(kept)])
    assert result.exit_code == 0
    assert f"{kept / 'odd.ann'}:12: cycle: E1" in result.stdout
    assert result.stdout.splitlines()[-1].startswith("40 documents, 0 errors, ")
    put(tmp_path, {"a.txt": TEXT, "a.ann": "\nT1\tProtein 0 4\tIL-5"})
    result = CliRunner().invoke(main, ["check", str(tmp_path), "--json"])
    assert result.exit_code == 1
    assert json.loads(result.stdout)["errors"][0]["line"] == 2
