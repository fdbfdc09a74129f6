"""``fastem bulk``."""

from typing import Any

import click

from fastem.bulk import SHARD_SIZE, SHARDED, run_bulk
from fastem.cli import document_options, options
from fastem.progress import bars


@click.command()
@document_options.inputs
@options.model
@click.option("-o", "--output", required=True, metavar="FOLDER", help="Where the shards go.")
@document_options.source
@click.option("--to", type=click.Choice(SHARDED), default="jsonl", show_default=True, help="Of the shards.")
@document_options.text_column
@document_options.id_column
@options.entities
@options.ner
@options.lexicon
@document_options.domain
@document_options.types
@document_options.min_score
@options.workers
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@click.option(
    "--shard-size", type=click.IntRange(1), default=SHARD_SIZE, show_default=True, help="In records."
)
@options.encoding
@options.overwrite
def bulk(inputs: tuple[str, ...], output: str, **choices: Any) -> None:
    """Extract from many or large files. The same command resumes a run that stopped."""
    with bars():
        summary = run_bulk(inputs, output, **choices)
    click.echo(str(summary), err=True)
    if summary.faults:
        raise click.exceptions.Exit(1)
