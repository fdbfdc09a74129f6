"""No command replaces what it reads, even with --overwrite."""

import pytest
from click.testing import CliRunner

import fastem
from fastem.cli import main
from tests import toy
from tests.stored.output import STORED

EXTRACT = ["extract", "-m", str(STORED / "format-1" / "multiple")]


@pytest.mark.parametrize(
    "arguments",
    [
        [*EXTRACT, "gold", "--to", "standoff", "-o", "gold"],
        [*EXTRACT, "gold", "--from", "text", "-o", "link"],
        [*EXTRACT, "a.jsonl", "-o", "a.jsonl"],
        [*EXTRACT, "a.jsonl", "--lexicon", "names.tsv", "-o", "names.tsv"],
        ["convert", "a.jsonl", "--to", "text", "-o", "a.jsonl"],
        ["convert", "link", "-o", "gold"],
        ["evaluate", "gold", "a.jsonl", "--html", "a.jsonl"],
    ],
)
def test_an_input_is_not_replaced(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    for name in ("gold", "a.jsonl"):
        fastem.write(toy.corpus("d", 2), name)
    (tmp_path / "link").symlink_to("gold")
    (tmp_path / "names.tsv").write_text("p53\tProtein\n")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    result = CliRunner().invoke(main, [*arguments, "--overwrite"])
    assert result.exit_code == 1 and "an input is never replaced" in result.output
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
