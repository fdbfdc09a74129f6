import json
from dataclasses import replace
from importlib.util import find_spec
from types import SimpleNamespace
from xml.etree import ElementTree

import click
import pytest
from click.testing import CliRunner

from benchmarks.speed import __main__ as suite
from benchmarks.speed import chart, comparison, results, timing
from benchmarks.speed.results import Figure, Section, Table, cost, rate
from fastem import Document

START = replace(cost("start", 0.4, "s"), floor=0.5, target=0.25)
SPEED = replace(rate("speed", 10, "times"), floor=8, target=20)


def section(*figures, charted="", quick=False, cores=2):
    table = Table("Title", list(figures), charted)
    return Section([table], {"quick": quick}, {"cores": cores}, {"python": "3"}, "2000-01-01", 1)


@pytest.mark.parametrize(
    ("figure", "value", "verdict"),
    [
        (START, 0.25, "meets the target"),
        (START, 0.5, "meets the floor"),
        (START, 0.6, "MISSES the floor"),
        (SPEED, 21, "meets the target"),
        (SPEED, 8, "meets the floor"),
        (SPEED, 0, "MISSES the floor"),
        (cost("free", 1, "s"), 1, ""),
    ],
)
def test_a_verdict_follows_the_direction(figure, value, verdict):
    assert replace(figure, value=value).verdict == verdict


def test_a_table_is_a_list_or_a_grid():
    assert Table("", [cost("a", 1, "s")]).rows() == [["", "Value", "Unit"], ["a", "1", "s"]]
    grid = Table("", [cost("a", 1, "s"), cost("a", 2000, "MB"), cost("b", 0.5, "s")])
    assert grid.rows() == [["", "s", "MB"], ["a", "1", "2,000"], ["b", "0.5", ""]]


def test_sections_accumulate_and_a_rerun_replaces_its_own(tmp_path):
    path = tmp_path / "new" / "speed.json"
    results.add(path, {"a": section(START), "b": section(SPEED)})
    results.add(path, {"a": section(SPEED, cores=4)})
    assert results.load(path) == {"a": section(SPEED, cores=4), "b": section(SPEED)}


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"sections": {"a": {"tables": [{}]}}}'])
def test_another_kind_of_file_is_left_alone(tmp_path, content):
    (path := tmp_path / "other.json").write_text(content)
    with pytest.raises(click.ClickException, match="does not hold results"):
        results.add(path, {"a": section(START)})
    assert path.read_text() == content


def test_a_comparison_knows_better_from_worse():
    def run(time, speed, steady, count, *more):
        figures = cost("t", time, "s"), rate("r", speed, "x"), cost("n", steady, "s"), Figure("c", count, "")
        return {"a": section(*figures, *more)}

    rows = list(comparison.rows(run(1, 1, 1.05, 9, cost("new", 1, "s")), run(2, 2, 1, 0)))
    assert [row[2:] for row in rows[2:]] == [
        ["2", "1", "2", "better"],
        ["2", "1", "0.5", "WORSE"],
        ["1", "1.05", "0.952", ""],
        ["0", "9", "", ""],
    ]


def test_a_comparison_says_what_else_changed():
    now = {"a": section(quick=True, cores=4), "b": section(), "c": section()}
    assert list(comparison.caveats(now, {"a": section(), "b": section()})) == [
        "a: quick was False, and is True",
        "a: cores was 2, and is 4",
        "c: the earlier results lack this section",
    ]


def test_a_longer_bar_is_better_against_a_floor():
    assert [chart.length(START, 0.25), chart.length(SPEED, 16), chart.length(cost("", 3, ""), 3)] == [2, 2, 3]


def test_the_chart_shows_the_chosen_figures(tmp_path):
    now = {
        "a": section(START, SPEED, charted=chart.AGAINST_FLOOR),
        "b": section(cost("shown", 1, "s"), cost("hidden", 2, "MB"), charted="s", quick=True),
    }
    chart.draw(now, {"a": section(START)}, path := tmp_path / "chart.svg")
    words = {text.strip() for text in ElementTree.parse(path).getroot().itertext()}
    assert {"start: 0.4", "speed: 10", "shown: 1", "Floor", "Target", "Earlier", "Title (smoke run)"} <= words
    assert "hidden: 2" not in words


def test_work_that_was_not_done_is_an_error():
    with pytest.raises(click.ClickException, match="empty"):
        timing.seconds(list)
    with pytest.raises(click.ClickException, match="1 documents came back, of 2"):
        timing.count_events([Document("", "")], 2)
    with pytest.raises(click.ClickException, match="no event"):
        timing.count_events([Document("", "")], 1)


def test_runs_take_turns_and_give_their_medians():
    values = iter([1, 10, 9, 20, 2, 90])
    assert timing.in_turns(3, dict.fromkeys("ab", values.__next__)) == {"a": 2, "b": 20}


def test_every_section_is_a_module():
    assert all(find_spec(f"benchmarks.speed.{name}") for name in suite.SECTIONS)


def test_the_command_writes_accumulates_and_compares(tmp_path, monkeypatch):
    module = SimpleNamespace(measure=lambda bench: [Table("Title", [cost("t", bench.rounds, "s")])])
    monkeypatch.setattr(suite, "import_module", lambda name: module)
    path = str(tmp_path / "speed.json")
    CliRunner().invoke(suite.main, ["-o", path, "--only=svm", "--only=bulk"], catch_exceptions=False)
    result = CliRunner().invoke(suite.main, ["-o", path, "--only=svm", "--quick", "--against", path])
    assert "better" in result.output.splitlines()[-5] and "svm: quick was False" in result.output
    sections = json.loads((tmp_path / "speed.json").read_text())["sections"]
    assert {name: own["settings"]["quick"] for name, own in sections.items()} == {"svm": True, "bulk": False}
    assert sections["svm"]["machine"]["cores"] and sections["svm"]["versions"]["numpy"]
    assert (tmp_path / "speed.svg").is_file()
