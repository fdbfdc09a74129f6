"""A document as plain text: each sentence that has events, with the events below it."""

from __future__ import annotations

from collections.abc import Iterator

from fastem.document import Document
from fastem.render.expressions import expression, one_line
from fastem.render.passages import passages


def listing(document: Document) -> Iterator[str]:
    """The lines, less their endings."""
    yield one_line(f"# {heading(document)}")
    yield from (one_line(f"Warning: {warning}") for warning in document.warnings)
    for passage in passages(document):
        if passage.events:
            yield one_line(passage.text)
        for event in passage.events:
            score = "" if event.score is None else f"{event.score:.2f}  "
            yield f"  {score}{expression(event)}"
    yield ""


def heading(document: Document) -> str:
    """The document's id, and how much it holds."""
    return f"{document.id}: {document.summary()}" if document.id else document.summary()
