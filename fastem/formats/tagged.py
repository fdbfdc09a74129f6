"""From sentences of tagged tokens to a document that keeps them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fastem.document import LAYOUT, TOKEN_LINES, Document
from fastem.formats.mentions import add_entity

Sentence = list[tuple[str, str]]
"""Each token with its tag: ``O``, or one of the letters BIESLU, a hyphen and a type."""

_TOKEN = re.compile(r"\S+")


def token_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TOKEN.finditer(text)]


def tagged_document(name: str, sentences: Sequence[Sentence]) -> Document:
    """As in conlleval, a tag that cannot continue an entity starts one.

    >>> document = tagged_document("d", [[("IL-2", "I-DNA"), ("gene", "I-DNA"), ("Fos", "B-DNA")]])
    >>> [entity.text for entity in document.entities]
    ['IL-2 gene', 'Fos']
    """
    text = "\n".join(" ".join([word for word, _ in sentence]) for sentence in sentences)
    document = Document(name, text, entities_given=True, metadata={LAYOUT: TOKEN_LINES})
    start = 0
    for sentence in sentences:
        entity = None
        for word, tag in sentence:
            end = start + len(word)
            if entity and tag[0] in "IEL" and tag[2:] == entity.type:
                entity.end = end
            else:
                entity = None if tag == "O" else add_entity(document, tag[2:], start, end)
            if tag[0] in "ELSU":
                entity = None
            start = end + 1
    for entity in document.entities:
        entity.text = text[entity.start : entity.end]
    return document
