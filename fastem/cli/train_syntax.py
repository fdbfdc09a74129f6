"""``fastem train-syntax``."""

from __future__ import annotations

import click

import fastem
from fastem.cli import options
from fastem.progress import bars


@click.command("train-syntax")
@click.argument("treebanks", nargs=-1, required=True, metavar="TREEBANK...")
@options.model_output
@options.exclude
@options.overwrite
def train_syntax(treebanks: tuple[str, ...], output: str, exclude: tuple[str, ...], overwrite: bool) -> None:
    """Learn a tagger and parser from CoNLL-U treebanks, and a chunker from any .trees, .mrg or .ptb files."""
    from fastem.storage import check_destination

    check_destination(output, overwrite)
    with bars():
        model = fastem.train_syntax(treebanks, exclude=exclude)
    model.save(output, overwrite=overwrite)
    click.echo(f"Wrote {output}: a parser from {model.parts['syntax']['sentences']} sentences", err=True)
