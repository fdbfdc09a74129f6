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

model = click.option(
    "-m", "--model", metavar="MODEL", help="A model's folder. By default, the bundled model."
)
ner = click.option("--ner", metavar="MODEL", help="Find entities with this model's recogniser.")
lexicon = click.option(
    "--lexicon", metavar="FILE", help="Further names: a name, a type and perhaps an id a line."
)
entities = click.option(
    "--entities",
    type=click.Choice(["auto", "given", "predict"]),
    default="auto",
    show_default=True,
    help="Use the input's entities, find them, or (auto) find them if the input has no place for any.",
)
