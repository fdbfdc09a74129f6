"""Speed, memory and repeatability of ``fastem bulk`` on one PubMed file."""

from __future__ import annotations

import gzip
import hashlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from lxml import etree

import fastem
from benchmarks.common import show
from benchmarks.timing import afresh, command, drain, yardstick
from fastem.bulk import SHARD_SIZE
from fastem.bulk.slices import slices
from fastem.formats.source import Source

SAMPLE = 40
"""The yardstick parses one record in this many."""
PARTS = 20
PUBMED = 36_000_000


def records(path: Path) -> Iterator[Any]:
    """The file's articles as lxml alone sees them."""
    with gzip.open(path) as stream:
        for _, element in etree.iterparse(stream, tag=("PubmedArticle", "PubmedBookArticle")):
            yield element
            element.clear()


def check_and_split(path: Path, texts: list[str], folder: Path) -> int:
    """Count the records that lack any text, and write them all again as ``PARTS`` files."""
    folder.mkdir()
    lacking, held = 0, []
    for number, (record, text) in enumerate(zip(records(path), texts, strict=True), 1):
        parts = record.xpath(".//ArticleTitle|.//Abstract/AbstractText")
        lacking += any(" ".join("".join(part.itertext()).split()) not in text for part in parts)
        held.append(etree.tostring(record, encoding="utf-8"))
        if number * PARTS // len(texts) > (number - 1) * PARTS // len(texts):
            content = b"<PubmedArticleSet>%b</PubmedArticleSet>" % b"".join(held)
            (folder / f"{number:09}.xml.gz").write_bytes(gzip.compress(content, 1))
            held.clear()
    return lacking


def digest(folder: Path) -> str:
    total = hashlib.sha256()
    for shard in sorted(folder.glob("*.jsonl")):
        total.update(shard.name.encode() + shard.read_bytes())
    return total.hexdigest()


def kill_and_resume(path: Path, output: Path, after: int) -> None:
    line = ["bulk", str(path), "-o", str(output), "--workers", "2"]
    with subprocess.Popen([sys.executable, "-m", "fastem", *line], stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and len(list(output.glob("*.jsonl"))) < after:
            time.sleep(0.05)
        if run.poll() is not None:
            raise click.ClickException("the run ended before it could be killed; use a larger file")
        run.kill()
    command(*line)


def on_dask(path: Path, output: Path) -> None:
    import distributed

    start: Any = distributed.LocalCluster
    with start(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        command("bulk", path, "-o", output, "--scheduler", cluster.scheduler_address)


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(path: Path) -> None:
    """Measure bulk extraction from PATH, a gzipped file of PubMed XML."""
    texts = [document.text for document in fastem.read(path)]
    sample = texts[::SAMPLE]
    stick = afresh(yardstick, sample) * sum(map(len, texts)) / sum(map(len, sample))
    cutting = drain(slices("", Source("", str(path), ".xml", "utf-8", False), None, SHARD_SIZE, 0))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        lacking = check_and_split(path, texts, scratch / "parts")
        one = command("bulk", path, "-o", scratch / "one")
        two = command("bulk", path, "-o", scratch / "two", "--workers", 2)
        many_one = command("bulk", scratch / "parts", "-o", scratch / "many-one")
        many_two = command("bulk", scratch / "parts", "-o", scratch / "many-two", "--workers", 2)
        # The other nine tenths are other articles, so they bring words that the worker has not seen.
        tenth = command(
            "bulk", *sorted((scratch / "parts").iterdir())[: PARTS // 10], "-o", scratch / "tenth"
        )
        on_dask(path, scratch / "dask")
        kill_and_resume(path, scratch / "resumed", len(texts) // SHARD_SIZE // 2)
        same = len({digest(scratch / run) for run in ("one", "two", "dask", "resumed")}) == 1
    rows: list[tuple[str, object]] = [
        ("Measure", "Result"),
        ("Records a second on one core", round(len(texts) / one.cpu)),
        ("Times as fast as the yardstick, in CPU time", stick / one.cpu),
        ("Core hours for 36 million records", one.cpu / len(texts) * PUBMED / 3600),
        ("Two workers against one, on one file", one.wall / two.wall),
        (f"Two workers against one, on {PARTS} files", many_one.wall / many_two.wall),
        ("Peak memory of a worker, MB", round(max(one.megabytes, two.megabytes))),
        (
            "Growth in memory from a tenth of the file to all, %",
            100 * (many_one.megabytes / tenth.megabytes - 1),
        ),
        ("One worker, two, Dask, killed and resumed", "identical" if same else "DIFFERENT"),
        ("Records that lack any title or abstract text", lacking),
        ("Workers that one reading process can feed", int(one.cpu / cutting)),
    ]
    show(f"{path.name}: {len(texts):,} records; the yardstick parsed every {SAMPLE}th", rows)


if __name__ == "__main__":
    main()
