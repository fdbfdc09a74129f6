"""brat: the text in ``.txt`` and every annotation in ``.ann``."""

from collections.abc import Iterator

from fastem.document import Document
from fastem.formats.annotation_parser import AnnotationParser
from fastem.formats.annotation_writer import annotation_lines, text_file
from fastem.formats.source import Source

ANSWER_TYPE = "Entity"
"""The type of sites and locations, which are found with the events that use them."""


def read(source: Source) -> Iterator[Document]:
    parser = AnnotationParser(source)
    annotated = ".ann" in source.companions
    if annotated:
        parser.add_file(source.companions[".ann"], given=lambda label: label != ANSWER_TYPE)
    yield parser.finish(entities_given=annotated)


def files(document: Document) -> dict[str, str]:
    return {".txt": text_file(document), ".ann": "".join(annotation_lines(document, modifier_prefix="A"))}
