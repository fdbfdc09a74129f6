"""``fastem train-ner``."""

from __future__ import annotations

from typing import Any

import click

import fastem
from fastem.cli import options
from fastem.formats import READABLE
from fastem.progress import bars


@click.command("train-ner")
@click.argument("corpora", nargs=-1, required=True, metavar="CORPUS...")
@options.model_output
@click.option(
    "--ensemble", is_flag=True, help="Train CRFs and SVMs and weight their vote, in place of one CRF."
)
@click.option(
    "--method",
    type=click.Choice(["multiple", "partial", "easyadapt", "merge"]),
    default="multiple",
    show_default=True,
    help="How to learn from several corpora.",
)
@click.option("--from", "format", type=click.Choice(READABLE), help="By default, by extension and content.")
@click.option("--syntax", default="builtin", show_default=True, metavar="builtin|MODEL", help="The tagger.")
@click.option("--config", metavar="FILE|paper|bundled", help="How to harmonise the corpora.")
@options.exclude
@options.workers
@options.encoding
@options.overwrite
def train_ner(corpora: tuple[str, ...], output: str, overwrite: bool, **settings: Any) -> None:
    """Learn an entity recogniser from annotated corpora."""
    from fastem.storage import check_destination

    check_destination(output, overwrite)
    with bars():
        model = fastem.train_ner(corpora, **settings)
    model.save(output, overwrite=overwrite)
    info = model.info()
    documents = sum(corpus["documents"] for corpus in info["corpora"])
    click.echo(f"Wrote {output}: {', '.join(info['entity_types'])} from {documents} documents", err=True)
