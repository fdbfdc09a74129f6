"""Reading XML, with no DTD, external entity or network."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from fastem.errors import FormatError
from fastem.formats.source import Source

MAX_TAGS = 2_000_000
"""In one record. A tree takes many times the memory of its text."""

_PROLOGUE = re.compile(r"\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)", re.DOTALL)
_TAG = re.compile(r"\s*<(?:[\w.-]+:)?([\w.-]+)")
SAFE = {"load_dtd": False, "resolve_entities": False, "no_network": True, "remove_comments": True}


def root_of(head: str) -> str:
    """The name of the root element of XML that starts so, or nothing.

    >>> root_of('<?xml version="1.0"?><!DOCTYPE a SYSTEM "a.dtd"><!-- <b> --><a>')
    'a'
    """
    position = 0
    while match := _PROLOGUE.match(head, position):
        position = match.end()
    return match[1] if (match := _TAG.match(head, position)) else ""


def check_root(source: Source, roots: tuple[str, ...]) -> None:
    if (root := root_of(source.head())) not in roots:
        found = f"<{root}>" if root else "no XML"
        raise FormatError(source.label, 1, f"expected <{roots[0]}>, found {found}")


def check_tags(source: Source, count: int) -> None:
    if count > MAX_TAGS:
        raise FormatError(source.label, None, f"a record has more than {MAX_TAGS:,} XML tags; split it")


def elements(source: Source, tag: str) -> Iterator[Any]:
    """Each element with a name, in any namespace. It is freed when the next is taken."""
    from lxml import etree

    parser = etree.XMLPullParser(("end",), tag="{*}" + tag, encoding="utf-8", remove_pis=True, **SAFE)
    tags = 0

    def finished() -> Iterator[Any]:
        nonlocal tags
        for _, element in parser.read_events():
            tags = 0
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]

    try:
        for block in source.blocks():
            check_tags(source, tags)
            tags += block.count("<")
            parser.feed(block.encode(errors="replace"))
            yield from finished()
        parser.close()
    except etree.XMLSyntaxError as error:
        yield from finished()
        raise FormatError(source.label, error.lineno or None, f"not well-formed XML: {error.msg}") from None
    yield from finished()


def text_of(element: Any) -> str:
    """All the text in an element, through any inline markup."""
    if element is None:
        return ""
    return "".join(element.itertext()) if len(element) else element.text or ""
