"""GENETAG: a sentence of ``word/TAG`` a line, with alternatives in ``Correct.Data``.

The tag of a gene stands in place of its part of speech, so the other tags are dropped: their presence would
give the answer away.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from fastem.document import ALTERNATIVES, Document
from fastem.errors import FormatError
from fastem.formats.mentions import GENE, MentionFile, numbered_lines
from fastem.formats.source import Source, bounded
from fastem.formats.spans import excerpt
from fastem.formats.tagged import tagged_document, token_spans

CORPUS = "TAGGED_GENE_CORPUS"
_GENE_TAGS = ("NEWGENE", "NEWGENE1")
_OPENING = re.compile(r"\s*@@\S+\s+\S+/\S")


def recognises(first_line: str) -> bool:
    return _OPENING.match(first_line) is not None


@bounded
def read(source: Source) -> Iterator[Document]:
    alternatives = MentionFile(source, "Correct.Data", source.answers)
    for number, line in numbered_lines(source):
        if not line.strip():
            continue
        name, *items = line.split()
        if not name.startswith("@@"):
            cause = f"expected an id that starts with @@, found {excerpt(name)}"
            source.flag(FormatError(source.label, number, cause))
            continue
        source.line = number
        sentence, previous = [], ""
        for item in items:
            word, _, tag = item.rpartition("/")
            if not word or not tag:
                source.flag(FormatError(source.label, number, f"expected word/TAG, found {excerpt(item)}"))
                word = item
            sentence.append((word, f"{'I' if tag == previous else 'B'}-{GENE}" if tag in _GENE_TAGS else "O"))
            previous = tag
        document = tagged_document(name, [sentence])
        if others := alternatives.spans(name, token_spans(document.text), "tokens"):
            document.metadata[ALTERNATIVES] = others
        yield document
