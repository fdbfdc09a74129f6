import json
from pathlib import Path

import pytest

from fastem.document import Argument, Document, Entity, Event, Note, Trigger
from fastem.errors import FastemError
from fastem.formats import WRITABLE, read, write
from fastem.formats.originals import Originals


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_triggers_get_one_free_id_for_each_type_and_span(tmp_path):
    entities = [Entity("T2", "Protein", 0, 1, "A"), Entity("gene b", "Protein", 8, 9, "B")]
    events = [
        Event("", label, Trigger(2, 7, "binds"), [Argument("Theme", entity)])
        for label, entity in [("Binding", entities[0]), ("Binding", entities[1]), ("Process", entities[0])]
    ]
    events[1].modifiers.append("Negation")
    document = Document("d", "A binds B", entities, events, notes=[Note("", "Note", "gene b", "a\nb")])
    assert write([document], tmp_path) == 1
    assert contents(tmp_path) == {
        "d.txt": b"A binds B",
        "d.a1": b"T2\tProtein 0 1\tA\nT1\tProtein 8 9\tB\n#1\tNote T1\ta b\n",
        "d.a2": b"T3\tBinding 2 7\tbinds\nT4\tProcess 2 7\tbinds\nE1\tBinding:T3 Theme:T2\n"
        b"E2\tBinding:T3 Theme:T1\nE3\tProcess:T4 Theme:T2\nM1\tNegation E2\n",
    }
    assert events[0].id == events[0].trigger.id == ""


def test_standard_output(capsys):
    assert write([Document("a", "κ"), Document("b", "")], "-") == 2
    assert [json.loads(line)["text"] for line in capsys.readouterr().out.splitlines()] == ["κ", ""]
    with pytest.raises(FastemError, match="name an output folder"):
        write([], "-", "brat")


def test_compressed_output_is_reproducible(tmp_path):
    for name in "ab":
        write([Document("d", "text")], tmp_path / f"{name}.jsonl.gz")
    assert len(set(contents(tmp_path).values())) == 1
    assert list(read(tmp_path / "a.jsonl.gz")) == [Document("d", "text")]


@pytest.mark.parametrize("name", ["../x", "a/../../x", "{root}/x", "..\\x", "C:x", "", ".x", "a\0", "link/x"])
def test_an_id_cannot_leave_the_folder(tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "other").mkdir()
    (tmp_path / "out" / "link").symlink_to(tmp_path / "other")
    with pytest.raises(FastemError, match="document id"):
        write([Document(name.format(root=tmp_path), "text")], tmp_path / "out")
    assert contents(tmp_path) == {}


def test_a_slash_in_an_id_makes_a_subfolder(tmp_path):
    write([Document("10.1000/a.b", "text")], tmp_path, "brat")
    assert [document.id for document in read(tmp_path)] == ["10.1000/a.b"]


@pytest.mark.parametrize("format", WRITABLE)
def test_two_documents_with_one_id(tmp_path, format):
    with pytest.raises(FastemError, match="two documents have the id 'd'"):
        write([Document("d", "a"), Document("d", "b")], tmp_path / "out", format, overwrite=True)


@pytest.mark.parametrize("format", [name for name in WRITABLE if "edges" not in name and name != "parquet"])
def test_existing_output_is_replaced_only_on_request(tmp_path, format):
    write([Document("d", "old")], tmp_path / "out", format)
    before = contents(tmp_path)
    with pytest.raises(FastemError, match="already exists"):
        write([Document("d", "new")], tmp_path / "out", format)
    assert contents(tmp_path) == before
    write([Document("d", "new", warnings=["new"])], tmp_path / "out", format, overwrite=True)
    after = b"".join(contents(tmp_path).values())
    assert b"new" in after and b"\nold" not in b"\n" + after


def test_answers_may_join_their_input_but_not_replace_gold(save):
    folder = save({"d.txt": "A binds", "d.a1": "T1\tProtein 0 1\tA\n"})
    assert write(read(folder), folder) == 1
    (folder / "d.a2").write_text("T2\tBinding 2 7\tbinds\nE1\tBinding:T2 Theme:T1\n")
    before = contents(folder)
    with pytest.raises(FastemError, match=r"d\.a2 already exists"):
        write(read(folder, answers=False), folder)
    assert contents(folder) == before


def test_an_interrupted_file_leaves_the_old_one(save):
    def interrupted():
        yield Document("d", "text")
        raise KeyboardInterrupt

    folder = save({"out.jsonl": "old"})
    with pytest.raises(KeyboardInterrupt):
        write(interrupted(), folder / "out.jsonl", overwrite=True)
    assert contents(folder) == {"out.jsonl": b"old"}


A = Entity("T1", "Protein", 0, 1, "A")


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (Document("d", "A", [Entity("T1", "cell line", 0, 1, "A")]), "one word, not 'cell line'"),
        (Document("d", "", [A]), "outside the text"),
        (Document("d", "A", [A, A]), "T1 is used twice"),
        (
            Document("d", "A", [], [Event("E1", "X", Trigger(0, 1, "A"), [Argument("Theme", A)])]),
            "refers to 'T1'",
        ),
        (Document("d", "\ud800"), "lone surrogate"),
    ],
)
def test_what_could_not_be_read_back_is_refused(tmp_path, document, message):
    with pytest.raises(FastemError, match=message):
        write([document], tmp_path)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("out.docx", None, "unknown format"),
        ("out", "ppi", "cannot write the format 'ppi'"),
        ("", "jsonl", "is a folder"),
        ("file", "brat", "is a file"),
        ("file/out.jsonl", None, "cannot write"),
    ],
)
def test_a_wrong_output_is_explained(save, name, format, message):
    with pytest.raises(FastemError, match=message):
        write([], save({"file": ""}) / name, format)


@pytest.mark.parametrize("output", ["in/a.jsonl", "in/../in/a.jsonl", "link.jsonl", "linked/a.jsonl"])
@pytest.mark.parametrize("source", ["in", "in/a.jsonl", "link.jsonl"])
def test_an_original_is_never_replaced(tmp_path, source, output):
    write([Document("d", "old")], tmp_path / "in" / "a.jsonl")
    (tmp_path / "link.jsonl").symlink_to(tmp_path / "in" / "a.jsonl")
    (tmp_path / "linked").symlink_to(tmp_path / "in")
    with pytest.raises(FastemError, match="an input is never replaced"):
        write([], tmp_path / output, overwrite=True, originals=Originals([tmp_path / source]))
    assert list(read(tmp_path / "in")) == [Document("d", "old")]


@pytest.mark.parametrize("format", [None, "text"])
def test_gold_beside_an_original_is_never_replaced_but_other_results_are(save, format):
    folder = save({"d.txt": "A", "d.a1": "", "d.a2": "T1\tEntity 0 1\tA\n", "page.html": "old"})
    originals, before = Originals([folder], format), contents(folder)
    with pytest.raises(FastemError, match=r"d\.a2 already exists, and an input"):
        write([Document("d", "A")], folder, overwrite=True, originals=originals)
    assert contents(folder) == before
    assert write([Document("d", "A")], folder / "page.html", overwrite=True, originals=originals) == 1


def test_a_documents_files_are_replaced_together(save, monkeypatch):
    folder = save({"d.txt": "old", "d.a2": "old"})
    opened = Path.open

    def fill_the_disk(path, mode="r", *arguments, **keywords):
        if mode == "xb" and any(folder.glob(".*.partial")):
            raise OSError("no space")
        return opened(path, mode, *arguments, **keywords)

    monkeypatch.setattr(Path, "open", fill_the_disk)
    with pytest.raises(FastemError, match="no space"):
        write([Document("d", "new")], folder, overwrite=True)
    assert contents(folder) == {"d.txt": b"old", "d.a2": b"old"}
