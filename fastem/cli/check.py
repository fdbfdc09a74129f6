"""``fastem check``."""

import json
from typing import Any

import click

import fastem
from fastem.cli import document_options, options, scoring


@click.command()
@click.argument("corpora", nargs=-1, required=True, metavar="CORPUS...")
@document_options.source
@scoring.config
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of lines.")
@options.encoding
def check(corpora: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """List the faults in corpora, and what training would leave out.

    The exit status is 1 if there is an error, which would stop training. Warnings do not count.
    """
    findings = fastem.check(corpora, **settings)
    # A file's name need not be valid Unicode.
    click.echo(json.dumps(findings.to_json()) if as_json else str(findings).encode(errors="backslashreplace"))
    if findings.errors:
        raise SystemExit(1)
