"""``fastem convert``."""

from typing import Any

import click

from fastem import formats
from fastem.cli import document_options, options
from fastem.progress import bars


@click.command()
@document_options.inputs
@document_options.output
@document_options.source
@document_options.target
@document_options.text_column
@document_options.id_column
@options.encoding
@options.overwrite
def convert(inputs: tuple[str, ...], output: str, **choices: Any) -> None:
    """Write documents and their annotations in another format."""
    with bars(beside_output=output == "-"):
        formats.convert(inputs, output, **choices)
