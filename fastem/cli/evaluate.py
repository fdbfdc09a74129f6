"""``fastem evaluate``."""

from typing import Any

import click

import fastem
from fastem.cli import options, scoring


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="GOLD PREDICTED [GOLD PREDICTED]...")
@scoring.settings
@click.option("--html", metavar="FILE", help="Also write a page of the missed and spurious events.")
@options.overwrite
def evaluate(paths: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Score predictions against gold annotations.

    Several pairs give pooled scores, with subtotals for events and hedges, and for the types that are in one
    corpus's scope (isolated) or in several (overlapping).
    """
    gold, predicted = scoring.columns(paths, "GOLD PREDICTED", settings["scope"])
    scoring.show(fastem.evaluate(gold, predicted, **settings), as_json)
