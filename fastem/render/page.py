"""Whole documents as HTML: for a file of their own, or for a notebook's cell."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

from fastem.document import Document
from fastem.render.listing import heading
from fastem.render.passages import passages
from fastem.render.picture import picture, stylesheet

KEY = (
    '<p class="key">Rounded labels are entities and square ones events; a number is a further event on the '
    "same word. Crossed out: negated. Dashed: speculated. Hover over a label for its score.</p>"
)
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
NOTEBOOK_LIMIT = 50_000
"""Characters that a notebook shows of one document."""


def page(documents: Iterable[Document]) -> Iterator[str]:
    """One file, in pieces, written as the documents come."""
    return shell("Events", (piece for document in documents for piece in _document(document)))


def fragment(document: Document) -> str:
    """HTML that carries its own styles, to place in another page."""
    return "".join([f"<style>{stylesheet()}</style>", *_document(document, NOTEBOOK_LIMIT)])


def shell(title: str, body: Iterable[str], style: str = "") -> Iterator[str]:
    """A page that can neither run a script nor fetch anything."""
    own = files(__package__).joinpath("page.css").read_text("utf-8")
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{stylesheet()}{own}{style}</style></head>\n<body><h1>{title}</h1>{KEY}\n"
    )
    yield from body
    yield "</body></html>\n"


def encoded(pieces: Iterable[str]) -> Iterator[bytes]:
    """In UTF-8, which cannot hold a lone surrogate."""
    return (piece.encode(errors="replace") for piece in pieces)


def _document(document: Document, limit: int | None = None) -> Iterator[str]:
    yield f'<section class="fe-document"><div class="fe-heading">{escape(heading(document))}</div>'
    yield from (f'<div class="fe-warning">{escape(warning)}</div>' for warning in document.warnings)
    for passage in passages(document):
        if limit is not None and passage.start > limit:
            yield '<div class="fe-warning">For the rest: fastem.write([doc], "doc.html")</div>'
            break
        yield "".join(picture(passage))
    yield "</section>\n"
