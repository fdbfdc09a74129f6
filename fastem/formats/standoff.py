"""BioNLP standoff: the text in ``.txt``, given entities in ``.a1`` and the answers in ``.a2``."""

from collections.abc import Iterator
from dataclasses import replace

from fastem.document import Document
from fastem.formats.annotation_parser import AnnotationParser
from fastem.formats.annotation_writer import annotation_lines, text_file
from fastem.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    parser = AnnotationParser(source)
    entities_given = ".a1" in source.companions
    if entities_given:
        parser.add_file(source.companions[".a1"], given=True)
    elif source.gold is not None:
        entities_given = source.gold.entities_given
        parser.borrow([replace(entity) for entity in source.gold.entities if entity.given])
    if source.answers and ".a2" in source.companions:
        parser.add_file(source.companions[".a2"], given=False)
    yield parser.finish(entities_given)


def files(document: Document) -> dict[str, str]:
    inputs, answers = annotation_lines(document, modifier_prefix="M")
    return {".txt": text_file(document), ".a1": inputs, ".a2": answers}
