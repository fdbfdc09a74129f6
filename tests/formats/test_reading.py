import gzip
import io
import subprocess
import sys
from pathlib import Path

import pytest

import fastem
from fastem.errors import FastemError
from fastem.formats import read


def test_a_folder_is_read_in_sorted_order_with_its_subfolders(save):
    names = ["b.txt", "a/z 1.2.txt", "a/b/c.TXT", "c.txt", ".hidden.txt", ".git/x.txt", "annotation.conf"]
    folder = save(dict.fromkeys(names, "text") | {"bb.jsonl.gz": gzip.compress(b'{"id": "j", "text": ""}')})
    (folder / "a" / "loop").symlink_to(folder)
    assert [document.id for document in read(folder)] == ["a/b/c", "a/z 1.2", "b", "j", "c"]


@pytest.mark.parametrize("text", ["", "\n\n", "a\r\nb\rc \n", "{braces} in prose", "𝛼-actin"])
def test_text_is_kept_as_it_is(save, text):
    assert [(d.text, d.entities_given) for d in read(save({"d.txt": text}))] == [(text, False)]


@pytest.mark.parametrize(
    ("content", "format", "expected"),
    [
        ("\nIL-4\r\nbinds", None, ["\nIL-4\r\nbinds"]),
        ('\ufeff\n{"text": "a"}\n{"text": "b"}', None, ["a", "b"]),
        ('{"text": "a"}', "text", ['{"text": "a"}']),
    ],
)
def test_standard_input(monkeypatch, content, format, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert [document.text for document in read("-", format)] == expected
    assert not sys.stdin.closed


@pytest.mark.parametrize(
    "files", [{"d.txt": "café"}, {"d.txt": "café", "d.a1": ""}, {"d.jsonl": '{"text": "café"}'}]
)
def test_another_encoding_has_to_be_named(save, files):
    folder = save({name: text.encode("latin-1") for name, text in files.items()})
    with pytest.raises(FastemError, match=r"d\.(txt|jsonl): not utf-8 text.*--encoding"):
        list(read(folder))
    assert next(read(folder, encoding="latin-1")).text == "café"


def test_a_named_format_settles_an_ambiguous_folder(save):
    folder = save({"d.txt": "A B", "d.a1": "T1\tProtein 0 1\tA", "d.ann": "T1\tProtein 2 3\tB"})
    with pytest.raises(FastemError, match="both brat and standoff"):
        list(read(folder))
    for format, expected in [("standoff", ["A"]), ("brat", ["B"]), ("text", [])]:
        assert [entity.text for entity in next(read(folder, format)).entities] == expected


@pytest.mark.parametrize(
    ("files", "name", "options", "message"),
    [
        ({"d.txt": ""}, "gone", {}, "gone: No such file"),
        ({"d.pdf": ""}, "", {}, "no documents in this folder"),
        ({"d.html": "<a/>"}, "d.html", {}, "unknown format"),
        ({"d.a2": ""}, "", {}, r"d\.a2: there is no \.txt"),
        ({"d.jsonl.gz": "not packed"}, "", {}, "cannot be read"),
        ({"d.txt": ""}, "", {"format": "word"}, "choose from text, jsonl"),
        ({"d.txt": ""}, "", {"encoding": "klingon"}, "unknown text encoding"),
    ],
)
def test_a_wrong_input_is_explained(save, files, name, options, message):
    with pytest.raises(FastemError, match=message):
        list(read(save(files) / name, **options))


def test_nothing_heavy_is_imported():
    code = "import sys, fastem.formats, fastem.evaluation; print('numpy' in sys.modules)"
    root = Path(fastem.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip() == "False"
