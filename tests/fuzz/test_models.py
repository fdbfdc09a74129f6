"""An altered model is refused when it is loaded, or else it works. It never crashes a kernel."""

import json
import shutil
import tempfile
import zlib
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem import storage
from tests.fuzz.alterations import altered_bytes, altered_tree, replaced
from tests.fuzz.effort import fuzzed
from tests.stored.output import STORED, output

OLD = STORED / "format-1"
PARTS = {
    "syntax": "syntax",
    "stacking": "events",
    "crf": "entities",
    "ensemble": "entities",
    "lexicon": "lexicon",
}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@cache
def parts(kind):
    return fastem.load(OLD / kind).parts


def files(tree, version=1):
    with mock.patch.object(storage, "FORMAT", version):
        return storage.encode(tree)


def load(contents, folder):
    for name, content in contents.items():
        Path(folder, name).write_bytes(content)
    return fastem.load(folder)


def refused_or_works(contents):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            model = load(contents, folder)
            assert model.info()["name"] == model.name
            # What lost its only part still parses, and says so when it is called.
            assert output(model) if len(model.parts) > 1 or "chunker" in model.parts["syntax"] else model("")
        except fastem.FastemError as error:
            assert str(error)


@pytest.mark.parametrize("kind", PARTS)
@fuzzed(40)
@given(data=st.data())
def test_altered_values_and_arrays_with_matching_checksums(kind, data):
    altered = data.draw(altered_tree(parts(kind)[PARTS[kind]]))
    refused_or_works(files(parts(kind) | {PARTS[kind]: altered}))


@pytest.mark.parametrize("kind", PARTS)
@fuzzed(20)
@given(data=st.data())
def test_altered_bytes_of_weights_with_a_matching_checksum(kind, data):
    contents, name = files(parts(kind)), f"{PARTS[kind]}.safetensors"
    weights, manifest = bytearray(contents[name]), json.loads(contents[storage.MANIFEST])
    random = data.draw(st.randoms(use_true_random=True))
    for _ in range(data.draw(st.sampled_from([1, 3, 30]))):
        weights[random.randrange(len(weights))] = random.randrange(256)
    manifest["checksums"][PARTS[kind]] = zlib.crc32(weights)
    refused_or_works(contents | {name: weights, storage.MANIFEST: json.dumps(manifest).encode()})


@pytest.mark.parametrize("kind", ["multiple", "crf"])
@fuzzed(30)
@given(data=st.data())
def test_an_altered_manifest(kind, data):
    contents = files(parts(kind))
    manifest = contents[storage.MANIFEST]
    trees = altered_tree(json.loads(manifest)).map(lambda tree: json.dumps(tree).encode())
    refused_or_works(contents | {storage.MANIFEST: data.draw(trees | altered_bytes(manifest))})


@pytest.mark.parametrize(
    ("kind", "path", "change"),
    [
        ("syntax", ("syntax", "tagger", "lexicon"), lambda rows: rows + 10**6),
        ("syntax", ("syntax", "tagger", "lexicon"), lambda rows: rows[:1]),
        ("syntax", ("syntax", "chunker", "weights"), lambda rows: rows[:3]),
        ("crf", ("entities", "layers", 0, "members", 0, "transitions"), lambda rows: rows * np.nan),
        ("easyadapt", ("events", "method"), lambda _: "merge"),
        ("lexicon", ("lexicon", "bounds"), lambda bounds: bounds[:-1]),
        ("multiple", ("events", "extractors", 0, "settings", "likely"), None),
        ("multiple", ("events", "extractors", 0, "schema", "structures", "Binding", 0), lambda v: v * 40),
    ],
)
def test_what_would_fail_later_is_refused_at_once(kind, path, change, tmp_path):
    with pytest.raises(fastem.ModelError, match="damaged"):
        load(files(replaced(parts(kind), path, change)), tmp_path)


@pytest.mark.parametrize("text", ["[" * 100_000, "[]", "{}", '{"format": 0}', '{"format": "1"}'], ids=len)
def test_a_manifest_that_is_none_is_refused(text, tmp_path):
    with pytest.raises(fastem.ModelError, match="damaged"):
        load({storage.MANIFEST: text.encode()}, tmp_path)


def test_a_missing_file_is_named(tmp_path):
    shutil.copytree(OLD / "crf", tmp_path / "model", ignore=shutil.ignore_patterns("entities.*"))
    with pytest.raises(fastem.ModelError, match=r"entities\.safetensors"):
        fastem.load(tmp_path / "model")


def test_after_format_1_any_edit_of_a_value_shows(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "FORMAT", 2)
    manifest = files(parts("crf"), 2)[storage.MANIFEST]
    assert load(
        files(parts("crf"), 2) | {storage.MANIFEST: manifest.replace(b"\n", b"\r\n")}, tmp_path
    ).info()
    with pytest.raises(fastem.ModelError, match="edited"):
        load({storage.MANIFEST: manifest.replace(b'"beam": 8', b'"beam": 4')}, tmp_path)
