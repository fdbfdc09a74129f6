"""BioC JSON: a collection, a list of collections, or PubTator 3's list of documents."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from fastem.document import Document
from fastem.errors import FormatError
from fastem.formats import bioc
from fastem.formats.jsonl import encode
from fastem.formats.record_writer import Record
from fastem.formats.source import Source, bounded

_LIST = re.compile(r'"(documents|PubTator3)"\s*:\s*\[\s*(?:\]|\{(?=.*?"(?:passages|infons)"))', re.DOTALL)
_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:source|date|key|infons|version|bioctype|documents|PubTator3)"')


def opens(head: str) -> bool:
    return bool(_OPENING.match(head) and _LIST.search(head))


@bounded
def read(source: Source) -> Iterator[Document]:
    return bioc.documents(_items(source), source)


def _items(source: Source) -> Iterator[Record]:
    import ijson

    if not (key := _LIST.search(source.head())):
        raise FormatError(source.label, None, 'expected a BioC collection, with a list of "documents"')
    found = ijson.sendable_list()
    prefix = "item." * source.head().lstrip().startswith("[") + key[1] + ".item"
    parser = ijson.items_coro(found, prefix, use_float=True, multiple_values=True)
    try:
        for block in source.blocks():
            parser.send(block.encode(errors="replace"))
            yield from found
            found.clear()
        parser.close()
    except (ijson.JSONError, UnicodeError) as error:
        yield from found
        raise FormatError(source.label, None, f"not well-formed JSON: {str(error).splitlines()[0]}") from None
    yield from found


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    stream.write(encode(bioc.HEADER | {"infons": {}, "documents": []}, "").removesuffix(b"]}"))
    for number, document in enumerate(documents):
        stream.write((b",\n" if number else b"\n") + encode(bioc.to_bioc(document), document.id))
    stream.write(b"\n]}\n")
