"""PubMed XML: baseline files, update files and the answers of efetch.

Records are cut out of the text before they are parsed, so that a bad one harms no other and so that worker
processes can share the parsing of one file.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from fastem.document import Document
from fastem.errors import FormatError
from fastem.formats.articles import RETRACTED, article, year_in
from fastem.formats.markup import MAX_TAGS, SAFE, check_root, check_tags, root_of, text_of
from fastem.formats.source import Source, bounded

ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", "PubmedArticle", "PubmedBookArticle")

_OPENING = re.compile(r"<(?:(Pubmed(?:Book)?Article|Delete(?:Citation|Document))[\s>]|!--)")
_COMMENT = "--"
_SEAM = 32
"""Characters: more than any tag that is looked for, which may lie across two blocks."""
_END = re.compile(r"</Pubmed\w*Set\s*>|<Pubmed\w*Set\s*/>")
_PMID = re.compile(r"<PMID[^>]*>\s*([0-9]+)")
_UNUSED = [
    (f"<{name}", f"</{name}>")
    for name in "ReferenceList AuthorList MeshHeadingList History GrantList ChemicalList KeywordList".split()
]
_WRAPPER = '<r xmlns:mml="http://www.w3.org/1998/Math/MathML" xmlns:xlink="http://www.w3.org/1999/xlink">'


class Deletion(NamedTuple):
    """An update file's order to forget a record."""

    pmid: str
    version: int


def read(source: Source) -> Iterator[Document]:
    return (item for item in parse(cut(source), source.label, source.reject) if isinstance(item, Document))


@bounded
def cut(source: Source) -> Iterator[str]:
    """The XML of each record."""
    check_root(source, ROOTS)
    whole = not root_of(source.head()).endswith("Set")
    text, name, at = "", "", 0  # the name of the open record, and how far the text has been searched
    for block in source.blocks():
        text += block
        start = 0
        while name or (opening := _OPENING.search(text, at)):
            if not name and opening:
                name, (start, at) = opening[1] or _COMMENT, opening.span()
            if (found := text.find(f"{name}>", at)) < 0:
                break
            at = found + len(name) + 1
            if name == _COMMENT:
                start, name = at, ""
            elif (closed := text.startswith("</", found - 2)) or text[found - 1] == "<":
                # A record that was broken off must not swallow the next.
                end = at if closed else found - 1
                if end - start > MAX_TAGS:
                    check_tags(source, text.count("<", start, end))
                yield _slim(text[start:end])
                start, name = end, "" if closed else name
        text, at = text[start:], max(at, len(text) - _SEAM) - start
    if name or not (whole or _END.search(text)):
        raise FormatError(source.label, None, "the XML is cut short; download the file again")


def _slim(record: str) -> str:
    """A record less the lists that are most of its size, and that nothing reads."""
    is_book = record.startswith("<PubmedBook")
    for opening, closing in _UNUSED:
        if 0 < (start := record.find(opening)) < (end := record.rfind(closing)):
            # A book has a list of authors on each side of its title.
            if is_book and "Title" in record[start:end]:
                continue
            record = record[:start] + record[end + len(closing) :]
    return record


def parse(
    records: Iterable[str], label: str, reject: Callable[[FormatError], None]
) -> Iterator[Document | Deletion]:
    """The articles and deletions in records that ``cut`` made."""
    from lxml import etree

    parser = etree.XMLParser(remove_pis=True, collect_ids=False, **SAFE)
    for record in records:
        try:
            element = etree.fromstring(f"{_WRAPPER}{record}</r>".encode(errors="replace"), parser)[0]
            if element.tag.startswith("Delete"):
                yield from [Deletion(*_identity(pmid)) for pmid in element.iter("PMID")]
            else:
                yield _document(element)
        except (etree.XMLSyntaxError, ValueError) as error:
            name = f"PMID {match[1]}" if (match := _PMID.search(record)) else "a record"
            cause = re.sub(r",? line \d+(, column \d+)?", "", str(getattr(error, "msg", error)))
            reject(FormatError(label, None, f"{name} is malformed: {cause}"))


def _identity(element: Any) -> tuple[str, int]:
    if not (pmid := text_of(element).strip()):
        raise ValueError("it has no PMID")
    return pmid, int(element.get("Version") or 1)


def _first(element: Any, tag: str) -> Any:
    """The first element with a name below this one, at a fraction of the cost of ``find``."""
    return next(element.iter(tag), None)


def _document(record: Any) -> Document:
    citation = next(record.iterchildren("MedlineCitation", "BookDocument"), record)
    pmid, version = _identity(next(citation.iterchildren("PMID"), None))
    body = next(citation.iterchildren("Article"), citation)
    parts = [("title", text_of(_first(body, "ArticleTitle")) or text_of(_first(body, "BookTitle")))]
    for section in body.iter("AbstractText"):
        label = section.get("Label", "").strip().lower()
        parts.append(("abstract" if label in ("", "unlabelled") else label, text_of(section)))
    ids = {item.get("EIdType"): text_of(item).strip() for item in body.iterchildren("ELocationID")}
    for data in record.iterchildren("*"):
        for items in data.iterchildren("ArticleIdList"):
            ids |= {item.get("IdType"): text_of(item).strip() for item in items}
    return article(
        pmid if version == 1 else f"{pmid}.{version}",
        parts,
        pmid=pmid,
        version=None if version == 1 else version,
        pmcid=ids.get("pmc"),
        doi=ids.get("doi"),
        year=year_in(text_of(_first(body, "PubDate"))),
        retracted=any(kind.text == RETRACTED for kind in body.iter("PublicationType"))
        or any(link.get("RefType") == "RetractionIn" for link in citation.iter("CommentsCorrections")),
    )
