"""``fastem extract``."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import click

from fastem.cli import options
from fastem.document import Document
from fastem.formats import READABLE, WRITABLE, read, write
from fastem.progress import bars, track


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@options.model
@click.option(
    "-o", "--output", default="-", metavar="OUT", help="A file or folder. By default, standard output."
)
@click.option("--from", "source", type=click.Choice(READABLE), help="By default, by extension and content.")
@click.option("--to", "target", type=click.Choice(WRITABLE), help="By default, by the extension of OUT.")
@options.entities
@options.ner
@options.lexicon
@click.option("--domain", metavar="NAME", help="The corpus to follow, for a model that depends on one.")
@click.option(
    "--types", multiple=True, metavar="TYPE,...", help="Keep these event types, and what they refer to."
)
@options.workers
@options.encoding
@options.overwrite
def extract(
    inputs: tuple[str, ...],
    model: str | None,
    output: str,
    source: str | None,
    target: str | None,
    entities: str,
    ner: str | None,
    lexicon: str | None,
    domain: str | None,
    types: tuple[str, ...],
    workers: int,
    encoding: str,
    overwrite: bool,
) -> None:
    """Find the events in files, folders or standard input (-)."""
    from fastem.entities.lexicon import read_lexicon
    from fastem.model import load

    wanted = [name.strip() for names in types for name in names.split(",") if name.strip()] or None
    documents = chain(*[read(path, source, encoding=encoding, answers=False) for path in inputs])
    loaded = load(model, ner=ner, lexicon=None if lexicon is None else read_lexicon(lexicon, encoding))
    results = loaded.pipe(documents, workers=workers, entities=entities, domain=domain, types=wanted)
    warnings: Counter[str] = Counter()
    with bars(beside_output=output == "-"):
        write(track(_noting(results, warnings), "Documents"), output, target, overwrite=overwrite)
    for message, count in warnings.most_common():
        click.echo(f"Warning: in {count} document{'s' * (count > 1)}, {message}", err=True)


def _noting(documents: Iterable[Document], warnings: Counter[str]) -> Iterator[Document]:
    for document in documents:
        if document.warnings:
            warnings.update(document.warnings)
        yield document
