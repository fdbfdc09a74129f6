"""HTML: the documents as one page of pictures, which needs no network."""

from collections.abc import Iterable
from typing import BinaryIO

from fastem.document import Document


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    from fastem.render.page import encoded, page

    stream.writelines(encoded(page(documents)))
