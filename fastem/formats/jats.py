"""JATS, the XML of PubMed Central's full texts."""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import Any

from fastem.document import Document
from fastem.formats.articles import article, year_in
from fastem.formats.markup import check_root, elements, text_of
from fastem.formats.source import Source, bounded

ROOTS = ("article", "pmc-articleset")

_NOT_PROSE = frozenset(
    "table table-wrap table-wrap-group array ref-list tex-math annotation annotation-xml disp-formula "
    "object-id label alt-text fn permissions code sec-meta".split()
)
_BLOCKS = frozenset("p title sec list-item def-item caption disp-quote boxed-text td".split())
_FLOATS = frozenset(["fig", "supplementary-material"])
_BREAK = "\0"  # XML cannot hold it


@bounded
def read(source: Source) -> Iterator[Document]:
    check_root(source, ROOTS)
    for number, element in enumerate(elements(source, "article"), 1):
        yield _document(element, source.name if element.getparent() is None else f"{source.name}-{number}")


def _document(root: Any, fallback: str) -> Document:
    def front(path: str) -> list[Any]:
        return list(root.iterfind("/".join("{*}" + step for step in f"front/article-meta/{path}".split("/"))))

    ids = {item.get("pub-id-type"): text_of(item).strip() for item in front("article-id")}
    number = (ids.get("pmc") or ids.get("pmcid") or "").removeprefix("PMC")
    pmcid = number and f"PMC{number}"
    parts = [("title", item) for item in front("title-group/article-title") + front("title-group/subtitle")]
    parts += [("abstract", item) for item in front("abstract")]
    for item in root.iterfind("{*}body/*"):
        heading = " ".join(text_of(item.find("{*}title")).lower().split())
        parts.append((heading or item.get("sec-type") or "body", item))
    parts += [("figure", item) for item in root.iterfind("{*}floats-group/{*}fig")]
    years = [year for item in front("pub-date/year") if (year := year_in(item.text))]
    notices = [item.get("related-article-type") for item in front("related-article")]
    return article(
        pmcid or ids.get("pmid") or fallback,
        _paragraphs(parts),
        pmid=ids.get("pmid"),
        pmcid=pmcid,
        doi=ids.get("doi"),
        year=min(years, default=None),
        retracted="retraction-forward" in notices,
    )


def _paragraphs(parts: list[tuple[str, Any]]) -> Iterator[tuple[str, str]]:
    for name, element in parts:
        captions: list[str] = []
        yield from ((name, text) for text in _prose(element, captions).split(_BREAK))
        yield from (("figure", text) for caption in captions for text in caption.split(_BREAK))


def _prose(element: Any, captions: list[str]) -> str:
    """An element's text. Captions are set aside, because a figure can stand in the middle of a sentence."""
    if not isinstance(element.tag, str):  # an entity that only the DTD defines, such as &alpha;
        return html.unescape(str(element.text))
    tag = element.tag.rpartition("}")[2]
    if tag in _NOT_PROSE or tag == "break":
        return " "
    text: str = (element.text or "") + "".join(_prose(item, captions) + (item.tail or "") for item in element)
    if tag in _FLOATS:
        captions.append(text)
        return " "
    return f"{_BREAK}{text}{_BREAK}" if tag in _BLOCKS else text
