import errno
import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

import fastem
from fastem import FastemError, run_bulk
from fastem.bulk.ledger import Ledger
from fastem.cli import main
from tests.formats.pubmed_samples import article_set, citation, deletion


def shards(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.glob("[!.]*"))}


def call(inputs, output, choices):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in choices.items()]
    return ["bulk", str(inputs), "-o", str(output), *flags]


def await_a_shard(folder, process):
    while not any(folder.glob("*.jsonl")):
        assert process.poll() is None
        time.sleep(0.002)


@pytest.fixture
def expected(baseline, choices, tmp_path):
    run_bulk(baseline, tmp_path / "plain", **choices)
    return shards(tmp_path / "plain")


def test_shards_hold_what_extract_gives(baseline, choices, expected, tmp_path):
    model = fastem.load(choices["model"], lexicon=choices["lexicon"])
    fastem.write(model.pipe(fastem.read(baseline)), tmp_path / "all.jsonl")
    assert b"".join(expected.values()) == (tmp_path / "all.jsonl").read_bytes()
    assert len(expected) == 40 and b"Phosphorylation" in expected["n1.xml-00000.jsonl"]


def test_two_workers_killed_and_resumed(baseline, choices, expected, tmp_path):
    out = tmp_path / "out"
    with subprocess.Popen(
        [sys.executable, "-m", "fastem", *call(baseline, out, choices), "--workers=2"]
    ) as run:
        await_a_shard(out, run)
        run.kill()
    assert run_bulk(baseline, out, workers=2, **choices).extracted > 0
    assert shards(out) == expected
    assert run_bulk(baseline, out, **choices).extracted == 0


def test_a_full_disk(baseline, choices, expected, tmp_path, monkeypatch):
    room = iter(range(7))

    def sync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(FastemError, match=r"No space left.*resumes"):
        patch.setattr(os, "fsync", sync)
        run_bulk(baseline, tmp_path / "out", **choices)
    assert run_bulk(baseline, tmp_path / "out", **choices).extracted == 185
    assert shards(tmp_path / "out") == expected


def test_dask_with_a_worker_killed(baseline, choices, expected, tmp_path):
    from distributed import LocalCluster

    out = tmp_path / "out"
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        line = [*call(baseline, out, choices), f"--scheduler={cluster.scheduler_address}"]
        with subprocess.Popen([sys.executable, "-m", "fastem", *line]) as run:
            await_a_shard(out, run)
            os.kill(cluster.workers[0].pid, 9)
            assert len(shards(out)) < len(expected)
    assert run.returncode == 0
    assert shards(out) == expected


def test_updates_supersede_and_delete(baseline, choices, tmp_path):
    out, update = tmp_path / "out", baseline / "n2.xml"
    run_bulk(baseline, out, **choices)
    records = [
        citation(1, "Old."),
        citation(1, "New."),
        citation(3, "Second.", version=2),
        citation(3, "First."),
    ]
    update.write_text(article_set(*records, deletion(2), deletion(999)))
    summary = run_bulk(baseline, out, **choices)
    texts = {d.id: d.text for d in fastem.read(out)}
    assert (summary.extracted, summary.superseded, summary.documents, len(texts)) == (4, 5, 199, 199)
    assert [texts.get(name) for name in ("1", "2", "3", "3.2")] == ["New.", None, None, "Second."]
    run_bulk(baseline, tmp_path / "afresh", **choices)
    assert shards(out) == shards(tmp_path / "afresh")
    update.write_text(article_set(citation(500)))
    assert run_bulk(baseline, out, **choices).extracted == 1
    assert [d.id for d in fastem.read(out)] == [*map(str, range(1, 201)), "500"]


def test_other_formats_keep_documents_that_share_an_id(choices, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"id,text\n1,{name}\n")
    run_bulk([tmp_path / "a.csv", tmp_path / "b.csv"], tmp_path / "out", **choices)
    assert [d.text for d in fastem.read(tmp_path / "out")] == ["a", "b"]


def test_bad_input_is_named_and_the_run_goes_on(baseline, choices, tmp_path):
    (baseline / "a.xml.gz").write_bytes(b"not gzip")
    (baseline / "b.xml").write_text(article_set(citation(300, "a < b"), citation(301)[:-30], citation(302)))
    (baseline / "c.jsonl").write_text('{"text": 1}\n{"text": "Fine."}\n')
    for _ in range(2):
        result = CliRunner().invoke(main, call(baseline, tmp_path / "out", choices))
        assert result.exit_code == 1
        for part in ("a.xml.gz: cannot be read", "PMID 300", "PMID 301", "c.jsonl:1", "Documents: 202."):
            assert part in result.stderr


def test_changes_are_noticed(baseline, choices, expected, tmp_path):
    out = tmp_path / "plain"
    with pytest.raises(FastemError, match="another model"):
        run_bulk(baseline, out, **choices | {"lexicon": None})
    (tmp_path / "other.txt").write_text("Text.")
    with pytest.raises(FastemError, match="not among the inputs"):
        run_bulk(tmp_path / "other.txt", out, **choices)
    with closing(Ledger(out / ".fastem" / "ledger.sqlite")), pytest.raises(FastemError, match="another run"):
        run_bulk(baseline, out, **choices)
    (out / "n1.xml-00003.jsonl").unlink()
    (out / ".fastem" / "n1.xml-00004.gz").unlink()
    assert run_bulk(baseline, out, **choices).extracted == 5
    assert shards(out) == expected
    assert run_bulk(baseline, out, to="edges-csv", overwrite=True, **choices).extracted == 0
    run_bulk(baseline, tmp_path / "edges", to="edges-csv", **choices)
    assert shards(out) == shards(tmp_path / "edges")
    assert run_bulk(baseline, out, overwrite=True, **choices | {"lexicon": None}).extracted == 200


def test_database_ids_reach_the_edges(tmp_path):
    (tmp_path / "a.pubtator").write_text("1|t|Phosphorylation of STAT3.\r\n1\t19\t24\tSTAT3\tGene\t6774\r\n")
    run_bulk(tmp_path / "a.pubtator", tmp_path / "out", to="edges-csv")
    assert b"STAT3,6774,Gene" in shards(tmp_path / "out")["a.pubtator-00000.csv"]


def test_the_guide(tmp_path, monkeypatch):
    guide = (Path(__file__).parents[2] / "docs" / "bulk.md").read_text(encoding="utf-8")
    causes = ["SOCS3", "SOCS3", "IL-4", "IL-10"]
    records = [
        citation(n, f"{cause} inhibits phosphorylation of STAT3.") for n, cause in enumerate(causes, 1)
    ]
    for name, content in [("baseline/n1.xml", records), ("updatefiles/n2.xml", [deletion(4)])]:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(article_set(*content))
    monkeypatch.chdir(tmp_path)
    command = shlex.split(re.search(r"^fastem (bulk .*)", guide, re.MULTILINE)[1])
    assert CliRunner().invoke(main, command).exit_code == 0
    rows = duckdb.sql(re.search(r"```sql\n(.*?)```", guide, re.DOTALL)[1]).fetchall()
    assert [row[:2] for row in rows] == [("SOCS3", 2), ("IL-4", 1)]
