"""Options that several commands share."""

import click

encoding = click.option("--encoding", default="utf-8", show_default=True, help="Of the input files.")
overwrite = click.option("--overwrite", is_flag=True, help="Replace existing output.")
workers = click.option(
    "--workers",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="Cores to use. The result is the same.",
)
model_output = click.option(
    "-o", "--output", required=True, metavar="MODEL", help="The folder to write the model to."
)
exclude = click.option(
    "--exclude",
    multiple=True,
    metavar="CORPUS",
    help="Leave out the articles of a corpus, or of a file of PMIDs.",
)
