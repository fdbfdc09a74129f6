"""Plain text: read as one document a file, and written as each sentence with its events below it."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from fastem.document import Document
from fastem.formats.source import Source, bounded


@bounded
def read(source: Source) -> Iterator[Document]:
    yield Document(source.name, "".join(source.blocks()))


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    from fastem.render.listing import listing

    for document in documents:
        stream.writelines(f"{line}\n".encode() for line in listing(document))
