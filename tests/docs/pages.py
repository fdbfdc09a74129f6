"""The manual's pages, and the code blocks, links and headings in them."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@dataclass
class Block:
    language: str
    file: str | None
    """The name under which later examples read it."""
    line: int
    """Of its first line of code, from 1."""
    code: str


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def blocks(page):
    for token in tokens(page):
        if token.type == "fence":
            file = re.search(r"\bfile=(\S+)", token.info)
            yield Block(token.info.partition(" ")[0], file and file[1], token.map[0] + 2, token.content)


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    return [t.attrs.get("href") or t.attrs["src"] for t in inline if t.type in ("link_open", "image")]


def anchors(page):
    """As GitHub makes them from headings."""
    found, counts = tokens(page), Counter()
    for place, token in enumerate(found):
        if token.type == "heading_open":
            words = "".join(child.content for child in found[place + 1].children)
            counts[re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")] += 1
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}
