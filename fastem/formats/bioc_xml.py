"""BioC XML."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from fastem.document import Document
from fastem.formats import bioc
from fastem.formats.markup import check_root, elements, text_of
from fastem.formats.record_writer import Record
from fastem.formats.source import Source, bounded

ROOTS = ("collection",)

_LISTS = ("passages", "sentences", "annotations", "relations", "locations", "nodes")
_ORDER = {
    "document": ("id", "infons", "passages", "relations"),
    "passage": ("infons", "offset", "text", "annotations"),
    "annotation": ("infons", "locations", "text"),
    "relation": ("infons", "nodes"),
}
"""Each element's children, as the DTD orders them. Its other keys are attributes."""
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@bounded
def read(source: Source) -> Iterator[Document]:
    check_root(source, ROOTS)
    return bioc.documents(map(_item, elements(source, "document")), source)


def _item(element: Any) -> Record:
    item: Record = {"infons": {}, **{name: [] for name in _LISTS}, **element.attrib}
    for child in element.iterchildren("*"):
        if child.tag == "infon":
            item["infons"][child.get("key")] = text_of(child)
        elif child.tag + "s" in _LISTS:
            item[child.tag + "s"].append(_item(child))
        elif child.tag in ("id", "offset", "text"):
            item[child.tag] = text_of(child)
    return item


def write(documents: Iterable[Document], stream: BinaryIO) -> None:
    from lxml import etree

    def add(parent: Any, tag: str, item: Record) -> Any:
        order = _ORDER.get(tag, ())
        attributes = {k: _legal(v) for k, v in item.items() if k not in order and k not in _LISTS}
        element = etree.SubElement(parent, tag, attributes)
        for key in order:
            if key == "infons":
                for name, value in item[key].items():
                    etree.SubElement(element, "infon", key=name).text = _legal(value)
            elif key in _LISTS:
                for child in item[key]:
                    add(element, key[:-1], child)
            else:
                etree.SubElement(element, key).text = _legal(item[key])
        return element

    header = "".join(f"<{key}>{value}</{key}>" for key, value in bioc.HEADER.items())
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<collection>{header}\n'.encode())
    for document in documents:
        element = add(etree.Element("collection"), "document", bioc.to_bioc(document))
        stream.write(etree.tostring(element, encoding="utf-8") + b"\n")
    stream.write(b"</collection>\n")


def _legal(value: object) -> str:
    """A space for each character that XML cannot hold, which keeps the offsets."""
    return _NOT_IN_XML.sub(" ", str(value))
