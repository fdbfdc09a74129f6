"""``fastem ceilings``."""

import json
from typing import Any

import click

import fastem
from fastem.cli import document_options, options, scoring
from fastem.evaluation.report import counts_table


@click.command()
@click.argument("corpus")
@options.model
@scoring.config
@document_options.domain
@scoring.as_json
@options.encoding
def ceilings(as_json: bool, **settings: Any) -> None:
    """Show which stage loses the most on an annotated corpus."""
    rows = fastem.measure_ceilings(**settings)
    record = {stage: counts.to_json() for stage, counts in rows.items()}
    click.echo(json.dumps(record) if as_json else counts_table("With", rows.items()))
