import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import fastem
from fastem.cli import main
from fastem.corpora import Corpus

BINDING = "T2\tBinding 2 7\tbinds\nE1\tBinding:T2 Theme:T1\nM1\tNegation E1\n"


def moving(label):
    return f"T3\t{label} 12 17\tmoves\nE2\t{label}:T3 Theme:T1\n"


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = {
        "narrow/devel": BINDING,
        "wide/devel": BINDING + moving("Transport"),
        "out": BINDING + moving("Localization"),
    }
    for folder, lines in answers.items():
        Path(folder).mkdir(parents=True)
        Path(folder, "d.a2").write_text(lines)
        if folder != "out":
            Path(folder, "d.txt").write_text("A binds and moves.")
            Path(folder, "d.a1").write_text("T1\tProtein 0 1\tA\n")


def run(line):
    return CliRunner().invoke(main, line.split())


def record(line):
    return json.loads(run(line + " --json").stdout)


def test_evaluate_counts_every_prediction_unless_scoped():
    plain = record("evaluate narrow/devel out")
    assert (list(plain), plain["total"]["f1"]) == (["total", "types"], pytest.approx(80))
    scoped = record("evaluate narrow/devel out --scope narrow/devel")
    assert (scoped["total"]["f1"], scoped["out_of_scope"]) == (100, {"Localization": 1})
    result = run("evaluate narrow/devel out --scope narrow/devel")
    assert "outside the scope, left out: 1" in result.stderr
    assert result.stdout.splitlines()[-1].split()[::7] == ["TOTAL", "100.00"]


def test_a_configuration_harmonises_both_sides():
    assert record("evaluate wide/devel out")["total"]["gold_matched"] == 2
    assert record("evaluate wide/devel out --config bundled")["total"]["f1"] == 100
    assert record("evaluate wide/devel wide/devel --config bundled")["types"]["Localization"]["f1"] == 100
    assert "no section for wide" in run("evaluate wide/devel out --config bundled").stderr


def test_a_declared_scope_is_used():
    Path("c.toml").write_text('corpora.narrow.scope = ["Binding", "Localization"]')
    assert record("evaluate narrow/devel out --scope narrow/devel --config c.toml")["out_of_scope"] == {}


def test_several_pairs_are_pooled():
    line = "evaluate narrow/devel out wide/devel out --config bundled --scope narrow --scope wide"
    pooled = record(line)
    assert {name: row["gold"] for name, row in pooled["subtotals"].items()} == {
        "events": 3,
        "hedges": 2,
        "isolated": 1,
        "isolated_ungrouped": 1,
        "overlapping": 2,
    }
    assert (list(pooled["corpora"]), pooled["out_of_scope"]) == (["narrow", "wide"], {"Localization": 1})
    assert "overlapping" in run(line).stdout


def test_python_takes_documents_too():
    gold, wide = list(fastem.read("narrow/devel")), list(fastem.read("wide/devel"))
    assert fastem.evaluate(iter(gold), iter(wide), scope=gold).total.f1 == 100
    assert fastem.evaluate(gold, []).total.recall == 0
    assert list(fastem.evaluate([gold, Corpus("W", wide)], [wide, wide]).corpora) == ["corpus1", "W"]
    assert fastem.compare(iter(wide), wide, gold).difference == pytest.approx(20)
    with pytest.raises(fastem.FastemError, match="one for each"):
        fastem.evaluate([gold, wide], gold)
    with pytest.raises(fastem.FastemError, match="has no events"):
        fastem.evaluate(gold, wide, scope=[fastem.Document("d", "")])


def test_compare():
    result = record("compare narrow/devel narrow/devel out --trials 50")
    assert (result["difference"], result["p_value"], result["trials"]) == (pytest.approx(20), 1, 50)
    assert "F1 difference +20.00, p = 1" in run("compare narrow/devel narrow/devel out").stdout


def test_stats():
    result = record("stats narrow/devel wide/devel --config bundled")
    assert [result["wide"][key] for key in ("entities", "events", "sentences", "words")] == [1, 2, 1, 5]
    assert result["wide"]["event_types"] == {"Binding": 1, "Localization": 1}
    assert (result["wide"]["transferable_to"], result["wide"]["ratio"]) == ({"narrow": 1}, 0.5)
    rows = [line.split() for line in run("stats narrow/devel wide/devel").stdout.splitlines()]
    assert ["Transport", "-", "1"] in rows
    assert rows[-1] == ["RATIO", "1", "0.5"]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("evaluate out", 2, "expected GOLD PREDICTED"),
        ("compare wide out", 2, "expected GOLD FIRST SECOND"),
        ("evaluate wide out narrow out --scope wide", 2, "once for each GOLD"),
        ("evaluate wide absent", 1, "absent: No such file"),
        ("stats wide --config absent", 1, "shipped configurations"),
        ("stats wide --exclude narrow", 1, "documents are excluded"),
    ],
)
def test_mistakes(line, status, cause):
    result = run(line)
    assert result.exit_code == status
    assert cause in result.stderr


def test_scoring_does_not_import_numpy(pytestconfig):
    code = "import sys, fastem.corpora.api, fastem.cli.stats; print('numpy' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath).strip() == b"False"
    )
