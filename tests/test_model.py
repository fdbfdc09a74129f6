import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

import fastem
from fastem import inputs
from tests import toy


@pytest.fixture
def saved(toy_model, tmp_path):
    toy_model.save(tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(inputs, "BATCH", 1000)


def test_a_saved_model_predicts_the_same(toy_model, saved):
    documents = toy.corpus("test", 5)
    assert list(fastem.load(saved).pipe(documents)) == list(toy_model.pipe(documents))


def test_workers_and_threads_change_nothing(bundled, small_batches):
    documents = toy.corpus("test", 200)
    expected = list(bundled.pipe(documents))
    assert [document.id for document in expected] == [document.id for document in documents]
    assert list(bundled.pipe(documents, workers=3)) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bundled, documents)) == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_pipe_is_lazy(toy_model, workers):
    endless = (f"Text {number}." for number in count())
    assert [d.text for d in islice(toy_model.pipe(endless, workers=workers), 2)] == ["Text 0.", "Text 1."]


@pytest.mark.parametrize("workers", [1, 2])
def test_results_before_a_bad_input_are_not_lost(toy_model, small_batches, workers):
    results = []
    with pytest.raises(TypeError, match="not int"):
        for document in toy_model.pipe(["Text."] * 25 + [7], workers=workers):
            results.append(document)
    assert len(results) == 25


def test_empty_text_gives_an_empty_document(bundled):
    document = bundled("")
    assert (document.text, document.entities, document.events, document.warnings) == ("", [], [], [])


@pytest.mark.parametrize(
    "entity", [(0, 99, "Protein"), (3, 3, "Protein"), (-1, 2, "Protein"), (0, 2), ("0", 2, "P"), 5]
)
def test_a_bad_entity_is_refused(bundled, entity):
    with pytest.raises(fastem.FastemError, match="entity"):
        bundled("IL-4 acts.", [entity])


def test_an_oversized_text_is_refused(bundled):
    with pytest.raises(fastem.FastemError, match="the limit is"):
        bundled("a" * (inputs.MAX_DOCUMENT + 1))


def test_saving_destroys_nothing(toy_model, saved, tmp_path):
    with pytest.raises(fastem.FastemError, match="overwrite"):
        toy_model.save(saved)
    fastem.load(saved).save(saved, overwrite=True)
    (saved / "notes.txt").write_text("mine")
    with pytest.raises(fastem.FastemError, match="other than a model"):
        toy_model.save(saved, overwrite=True)
    assert fastem.load(saved).info() == toy_model.info()
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize("name", ["events.safetensors", "syntax.safetensors", "manifest.json"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:-2] + b"?!", lambda data: b""]
)
def test_a_damaged_model_is_refused(saved, name, damage):
    (saved / name).write_bytes(damage((saved / name).read_bytes()))
    with pytest.raises(fastem.ModelError, match="damaged"):
        fastem.load(saved)


def test_a_newer_model_is_refused(saved):
    manifest = json.loads((saved / "manifest.json").read_text())
    (saved / "manifest.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(fastem.ModelError, match="newer fastem"):
        fastem.load(saved)


def test_extraction_imports_nothing_heavy():
    code = "import fastem, sys; fastem.load()('p53 binds.', [(0, 3, 'Protein')]); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "fastem.model" in modules
    assert not {"scipy", "spacy", "liblinear", "joblib", "rich"} & set(modules)
