"""The command. Each section is a module here, whose ``measure`` yields tables."""

from __future__ import annotations

import tempfile
import time
from importlib import import_module
from pathlib import Path

import click

from benchmarks.common import DATA, show
from benchmarks.speed import chart, comparison, results
from benchmarks.speed.inputs import Bench
from benchmarks.speed.machine import machine, versions
from fastem.cli import Command

SECTIONS = (
    "headline",
    "extraction",
    "interfaces",
    "stages",
    "formats",
    "scoring",
    "workers",
    "scaling",
    "commands",
    "training",
    "crfsuite",
    "svm",
    "bulk",
    "service",
)
FILE, COUNT = click.Path(dir_okay=False, path_type=Path), click.IntRange(1)


def run(name: str, bench: Bench) -> results.Section:
    start, tables = time.perf_counter(), []
    for table in import_module(f"benchmarks.speed.{name}").measure(bench):
        show(f"[{name}] {table.title}", table.rows())
        tables.append(table)
    seconds = round(time.perf_counter() - start)
    return results.Section(tables, bench.settings(), machine(), versions(), time.strftime("%F"), seconds)


@click.command(cls=Command, context_settings={"show_default": True})
@click.option("--only", type=click.Choice(SECTIONS), multiple=True, help="A section to run; repeat for more.")
@click.option(
    "-o",
    "--output",
    type=FILE,
    show_default="build/speed.json, or build/speed-quick.json",
    help="The results. Its other sections are kept, and the chart goes beside it as SVG.",
)
@click.option("--against", type=FILE, help="Earlier results to compare with.")
@click.option("--quick", is_flag=True, help="A smoke run on small inputs, whose figures mean nothing.")
@click.option("--pubmed", type=FILE, default=DATA / "pubmed20n0014.xml.gz", help="Gzipped PubMed XML.")
@click.option("--records", type=click.IntRange(2000), default=12_000, help="PubMed records for bulk runs.")
@click.option("--rounds", type=COUNT, default=3, help="The median is shown.")
@click.option("--seconds", type=COUNT, default=20, help="Of concurrent load on the service.")
def main(
    only: tuple[str, ...],
    output: Path | None,
    against: Path | None,
    quick: bool,
    pubmed: Path,
    records: int,
    rounds: int,
    seconds: int,
) -> None:
    """Time every feature through every interface, beside its peers."""
    output = output or Path("build", "speed-quick.json" if quick else "speed.json")
    earlier = results.load(against) if against else {}
    if output.exists():
        results.load(output)  # another kind of file is refused before any work is done
    fresh: results.Results = {}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), pubmed, records, 1 if quick else rounds, seconds, quick)
        for name in filter((only or SECTIONS).__contains__, SECTIONS):
            fresh[name] = run(name, bench)
            everything = results.add(output, fresh)
    chart.draw(everything, earlier, output.with_suffix(".svg"))
    if against:
        show(f"Against {against}", comparison.rows(fresh, earlier))
        for caveat in comparison.caveats(fresh, earlier):
            click.echo(caveat)
    click.echo(f"Wrote {output} and {output.with_suffix('.svg')}")


if __name__ == "__main__":
    main()
