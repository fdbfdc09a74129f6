"""Models that a released fastem wrote keep opening, and keep their output."""

import json

import pytest

import fastem
from tests.stored.output import KINDS, STORED, output


@pytest.mark.parametrize(
    "name", sorted(p.parent.relative_to(STORED).as_posix() for p in STORED.glob("*/*/*.json"))
)
def test_a_stored_model_gives_its_output(name):
    folder = STORED / name
    expected = [json.loads(line) for line in folder.with_suffix(".jsonl").read_text().splitlines()]
    assert folder.parent.name == f"format-{json.loads((folder / 'manifest.json').read_bytes())['format']}"
    assert output(fastem.load(folder)) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_an_old_model_saved_again_says_the_same(kind, tmp_path):
    old = fastem.load(STORED / "format-1" / kind)
    old.save(tmp_path / "model")
    for before, after in zip(output(old), output(fastem.load(tmp_path / "model")), strict=True):
        assert after | {"model": None} == before | {"model": None}
