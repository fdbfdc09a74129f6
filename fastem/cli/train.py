"""``fastem train``."""

from __future__ import annotations

from typing import Any

import click

import fastem
from fastem.cli import options
from fastem.progress import bars


@click.command()
@click.argument("corpora", nargs=-1, required=True, metavar="CORPUS...")
@options.model_output
@click.option(
    "--method",
    type=click.Choice(["multiple", "single", "merge", "stacking", "easyadapt"]),
    default="multiple",
    show_default=True,
    help="How to learn from several corpora.",
)
@click.option(
    "--syntax", default="builtin", show_default=True, metavar="builtin|MODEL|spacy:NAME", help="The parser."
)
@click.option("--config", metavar="FILE|paper|bundled", help="How to harmonise the corpora.")
@options.exclude
@click.option("--triggers", metavar="FILE", help="A list of further trigger candidates.")
@click.option("--cues", metavar="FILE", help="A list of further cues for negation and speculation.")
@click.option(
    "--ner", metavar="MODEL|none", help="Take this model's recogniser, or none, and learn no other."
)
@click.option(
    "--tune/--no-tune", default=True, help="Train on folds too, to tune, calibrate and estimate the score."
)
@options.workers
@options.encoding
@options.overwrite
def train(corpora: tuple[str, ...], output: str, overwrite: bool, ner: str | None, **settings: Any) -> None:
    """Learn an event model from annotated corpora."""
    from fastem.storage import check_destination

    check_destination(output, overwrite)
    with bars():
        model = fastem.train(corpora, ner=True if ner is None else ner != "none" and ner, **settings)
    model.save(output, overwrite=overwrite)
    info = model.info()
    documents = sum(corpus["documents"] for corpus in info["corpora"])
    click.echo(f"Wrote {output}: {len(info['event_types'])} event types from {documents} documents", err=True)
