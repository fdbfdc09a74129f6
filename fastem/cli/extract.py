"""``fastem extract``."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import click

from fastem.cli import document_options, options
from fastem.document import Document
from fastem.formats import read, write
from fastem.formats.originals import Originals
from fastem.progress import bars, track


@click.command()
@document_options.inputs
@options.model
@document_options.output
@document_options.source
@document_options.target
@document_options.text_column
@document_options.id_column
@options.entities
@options.ner
@options.lexicon
@document_options.domain
@document_options.types
@document_options.min_score
@options.workers
@options.encoding
@options.overwrite
def extract(
    inputs: tuple[str, ...],
    model: str | None,
    output: str,
    format: str | None,
    to: str | None,
    text_column: str | None,
    id_column: str | None,
    entities: str,
    ner: str | None,
    lexicon: str | None,
    domain: str | None,
    types: list[str] | None,
    min_score: float,
    workers: int,
    encoding: str,
    overwrite: bool,
) -> None:
    """Find the events in files, folders or standard input (-)."""
    from fastem.entities.lexicon import read_lexicon
    from fastem.model import load

    documents = chain(
        *[
            read(path, format, encoding=encoding, answers=False, text_column=text_column, id_column=id_column)
            for path in inputs
        ]
    )
    loaded = load(model, ner=ner, lexicon=None if lexicon is None else read_lexicon(lexicon, encoding))
    results = loaded.pipe(
        documents, workers=workers, entities=entities, domain=domain, types=types, min_score=min_score
    )
    warnings: Counter[str] = Counter()
    with bars(beside_output=output == "-"):
        counted = track(_noting(results, warnings), "Documents")
        write(counted, output, to, overwrite=overwrite, originals=Originals([*inputs, lexicon], format))
    for message, count in warnings.most_common():
        click.echo(f"Warning: in {count} document{'s' * (count > 1)}, {message}", err=True)


def _noting(documents: Iterable[Document], warnings: Counter[str]) -> Iterator[Document]:
    for document in documents:
        if document.warnings:
            warnings.update(document.warnings)
        yield document
