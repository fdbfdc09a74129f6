"""The BioCreative II gene mention task: sentences, with ``GENE.eval`` and ``ALTGENE.eval`` beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fastem.document import ALTERNATIVES, LAYOUT, SENTENCE_LINES, Document
from fastem.errors import FormatError
from fastem.formats.mentions import GENE, MentionFile, add_entity, numbered_lines
from fastem.formats.source import Source, bounded

_CHARACTER = re.compile(r"\S")


@bounded
def read(source: Source) -> Iterator[Document]:
    mentions, alternatives = (
        MentionFile(source, "GENE.eval"),
        MentionFile(source, "ALTGENE.eval", source.answers),
    )
    for number, line in numbered_lines(source):
        if not (columns := line.rstrip().split(None, 1)):
            continue
        if len(columns) == 1:
            source.flag(FormatError(source.label, number, "expected an id, a space and a sentence"))
            continue
        source.line, (name, text) = number, columns
        document = Document(name, text, entities_given=mentions.exists, metadata={LAYOUT: SENTENCE_LINES})
        characters = [match.span() for match in _CHARACTER.finditer(text)]
        for start, end in sorted(mentions.spans(name, characters, "characters without its spaces")):
            add_entity(document, GENE, start, end)
        if others := alternatives.spans(name, characters, "characters without its spaces"):
            document.metadata[ALTERNATIVES] = others
        yield document
