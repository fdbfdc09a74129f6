"""``fastem stats``."""

from typing import Any

import click

import fastem
from fastem.cli import options, scoring


@click.command()
@click.argument("corpora", nargs=-1, required=True, metavar="CORPUS...")
@scoring.config
@options.exclude
@scoring.as_json
@options.encoding
def stats(corpora: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Count the annotations of corpora.

    Shows their sizes, their entity and event types, and the events that each could lend another. Splits of
    one corpus, such as GE11/train and GE11/devel, count together.
    """
    scoring.show(fastem.stats(corpora, **settings), as_json)
