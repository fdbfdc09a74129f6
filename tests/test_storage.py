"""Saving a model never costs what was there."""

from pathlib import Path

import pytest

import fastem
from tests.stored.output import STORED


@pytest.fixture(scope="module")
def model():
    return fastem.load(STORED / "format-1" / "crf")


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("step", ["model", "new"])
def test_an_interrupted_save_leaves_a_whole_model(model, tmp_path, monkeypatch, step, moment):
    fastem.load(STORED / "format-1" / "lexicon").save(tmp_path / "model")
    rename = Path.rename

    def interrupted(path, target):
        if path.name != step or moment == "after":
            rename(path, target)
        if path.name == step:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        model.save(tmp_path / "model", overwrite=True)
    assert ("entities" if (step, moment) == ("new", "after") else "lexicon") in fastem.load(
        tmp_path / "model"
    ).parts
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_another_programs_manifest_is_no_model(model, tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "my app"}')
    with pytest.raises(fastem.FastemError, match="other than a model"):
        model.save(tmp_path, overwrite=True)
    with pytest.raises(fastem.FastemError, match="is a file"):
        model.save(tmp_path / "manifest.json" / "model")
    assert (tmp_path / "manifest.json").read_text() == '{"name": "my app"}'


def test_a_link_to_a_model_stays_a_link(model, tmp_path):
    fastem.load(STORED / "format-1" / "lexicon").save(tmp_path / "model")
    (tmp_path / "link").symlink_to(tmp_path / "model")
    with pytest.raises(fastem.FastemError, match="already holds a model"):
        model.save(tmp_path / "link")
    model.save(tmp_path / "link", overwrite=True)
    assert (tmp_path / "link").is_symlink() and fastem.load(tmp_path / "model").recogniser
