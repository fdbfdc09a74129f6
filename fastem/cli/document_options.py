"""Options of the commands that read and write documents."""

import click

from fastem.formats import READABLE, WRITABLE

inputs = click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
output = click.option(
    "-o", "--output", default="-", metavar="OUT", help="A file or folder. By default, standard output."
)
source = click.option(
    "--from", "format", type=click.Choice(READABLE), help="By default, by extension and content."
)
target = click.option("--to", type=click.Choice(WRITABLE), help="By default, by the extension of OUT.")
text_column = click.option(
    "--text-column", metavar="NAME", help="In CSV or TSV. By default, text or abstract."
)
id_column = click.option("--id-column", metavar="NAME", help="In CSV or TSV. By default, id or pmid.")
domain = click.option(
    "--domain", metavar="NAME", help="The corpus to follow, for a model that depends on one."
)
types = click.option(
    "--types",
    multiple=True,
    metavar="TYPE,...",
    callback=lambda _, __, lists: (
        [n.strip() for names in lists for n in names.split(",") if n.strip()] or None
    ),
    help="Keep these event types, and what they refer to.",
)
min_score = click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="Keep only the events and found entities that are at least this likely to be right.",
)
