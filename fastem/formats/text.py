"""Plain text: one document a file."""

from collections.abc import Iterator

from fastem.document import Document
from fastem.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    yield Document(source.name, "".join(source.lines()))
