"""``fastem compare``."""

from typing import Any

import click

import fastem
from fastem.cli import scoring
from fastem.evaluation import TRIALS


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="GOLD FIRST SECOND [GOLD FIRST SECOND]...")
@scoring.settings
@click.option("--trials", type=click.IntRange(1), default=TRIALS, show_default=True, help="Random shuffles.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Of the shuffles.")
def compare(paths: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Test whether two systems' F-scores differ.

    The test is approximate randomisation over documents. Several triples are pooled.
    """
    gold, first, second = scoring.columns(paths, "GOLD FIRST SECOND", settings["scope"])
    scoring.show(fastem.compare(gold, first, second, **settings), as_json)
