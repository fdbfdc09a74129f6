"""Speed, memory and repeatability of ``fastem bulk``, from gzipped PubMed XML to JSON Lines."""

from __future__ import annotations

import hashlib
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from lxml import etree

import fastem
from benchmarks.speed import inputs
from benchmarks.speed.extraction import RATIO, yardstick_for
from benchmarks.speed.inputs import Bench
from benchmarks.speed.results import Figure, Table, cost, rate
from benchmarks.speed.timing import Cost, check, command, command_line, seconds
from fastem.bulk import SHARD_SIZE
from fastem.bulk.slices import slices
from fastem.formats.source import Source

PARTS = 20
PUBMED = 36_000_000


def lacks_text(record: bytes, text: str) -> bool:
    """Whether lxml alone sees any title or abstract that the text lacks."""
    parts = etree.fromstring(record, etree.XMLParser(recover=True)).xpath(
        ".//ArticleTitle|.//Abstract/AbstractText"
    )
    return any(" ".join("".join(part.itertext()).split()) not in text for part in parts)


def split(records: list[bytes], folder: Path) -> list[Path]:
    folder.mkdir()
    return [
        inputs.write_pubmed(
            records[i * len(records) // PARTS : (i + 1) * len(records) // PARTS], folder / f"{i:02}.xml.gz"
        )
        for i in range(PARTS)
    ]


def digest(folder: Path) -> str:
    total = hashlib.sha256()
    for shard in sorted(folder.glob("*.jsonl")):
        total.update(shard.name.encode() + shard.read_bytes())
    return total.hexdigest()


def kill_midway(line: list[object], output: Path, after: int) -> None:
    with subprocess.Popen(command_line(*line), stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and len(list(output.glob("*.jsonl"))) < after:
            time.sleep(0.01)
        if run.poll() is not None:
            raise click.ClickException("the run ended before it could be killed; use more --records")
        run.kill()


def local_cluster() -> Any:
    import distributed

    start: Any = distributed.LocalCluster
    return start(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")


def measure(bench: Bench) -> Iterator[Table]:
    records, scratch = bench.sample(inputs.pubmed_records(bench.pubmed), bench.records), bench.place().parent
    path, parts = inputs.write_pubmed(records, scratch / "whole.xml.gz"), split(records, scratch / "parts")
    documents, shard = list(fastem.read(path)), bench.size(SHARD_SIZE)

    def line(name: str, *arguments: object) -> list[object]:
        return ["bulk", *arguments, "-o", scratch / name, "--shard-size", shard]

    def bulk(name: str, *arguments: object) -> Cost:
        return command(*line(name, *arguments))

    stick = yardstick_for(bench, documents)
    one, two = bulk("one", path), bulk("two", path, "--workers=2")
    many_one, many_two = bulk("many-one", *parts), bulk("many-two", *parts, "--workers=2")
    # The other nine tenths are other articles, so they bring words that the worker has not seen.
    tenth = bulk("tenth", *parts[: PARTS // 10])
    with local_cluster() as cluster:
        bulk("dask", path, "--scheduler", cluster.scheduler_address)
    kill_midway(line("resumed", path, "--workers=2"), scratch / "resumed", len(records) // shard // 2)
    bulk("resumed", path, "--workers=2")
    by_version = sorted(documents, key=lambda document: document.metadata.get("version", 1))
    standing = sorted({d.metadata["pmid"]: d.text for d in by_version}.values())
    for name in ("one", "many-one", "many-two"):
        found = [d for own in (scratch / name).glob("*.jsonl") for d in fastem.read(own)]
        check(sorted(d.text for d in found) == standing, f"the run {name!r} lost records")
        check(any(d.events for d in found), "no event was found")
    outputs = len({digest(scratch / name) for name in ("one", "two", "dask", "resumed")})
    source = Source("", str(path), ".xml", "utf-8", False)
    cutting = seconds(lambda: sum(len(own.records) for own in slices("", source, None, shard, 0)))
    lacking = sum(lacks_text(record, d.text) for record, d in zip(records, documents, strict=True))
    figures = [
        rate("One core", len(records) / one.cpu, "records a second", f"{len(records):,} records"),
        rate("One core, start included", stick / one.cpu, RATIO),
        cost("36 million records", one.cpu / len(records) * PUBMED / 3600, "core hours"),
        rate("Two workers, on one file", one.wall / two.wall, "times one"),
        rate(f"Two workers, on {PARTS} files", many_one.wall / many_two.wall, "times one"),
        cost("Peak memory of a worker", max(one.megabytes, two.megabytes), "MB"),
        cost("Growth in memory from a tenth to all", 100 * (many_one.megabytes / tenth.megabytes - 1), "%"),
        cost(
            "One worker, two, Dask, killed and resumed",
            outputs,
            "distinct outputs",
            "DIFFERENT" if outputs > 1 else "",
        ),
        Figure("Lacking any title or abstract text", lacking, "records"),
        rate("One reading process can feed", one.cpu / cutting, "workers"),
    ]
    yield Table("Bulk runs on PubMed XML", figures)
