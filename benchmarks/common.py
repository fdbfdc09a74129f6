"""Where the corpora are, and how a benchmark prints."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

import fastem
from fastem.corpora import Corpus
from fastem.evaluation import Counts
from fastem.evaluation.tables import format_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DATA = Path(os.environ.get("FASTEM_DATA", "../shared/data"))
TREEBANK = DATA / "treebanks" / "GENIA"
PAPER = ("GE11", "ID11", "EPI11", "DNAm", "EPTM", "mTOR", "MLEE")
"""The corpora of the event paper."""
BUNDLED = ("GE09", "GE13", "ID11", "EPI11", "DNAm", "EPTM", "mTOR", "CG13", "PC13")
"""The corpora whose licences allow commercial use."""


def events(name: str, split: str = "") -> Path:
    """A split of an event corpus, or the whole."""
    folder = DATA / "events" / name / split
    if not folder.is_dir():
        raise click.ClickException(
            f"there is no {folder}; set FASTEM_DATA, and fill it with: python -m benchmarks.download"
        )
    return folder


def mentions(name: str, split: str) -> Corpus:
    """A split of an entity corpus, with PMIDs in the ids that hide them, so that exclusion sees them."""
    documents = list(fastem.read(DATA / "ner" / name / split))
    if name == "JNLPBA":
        pmids = dict(map(str.split, (DATA / "ner/JNLPBA/muid-to-pmid.txt").read_text().splitlines()))
        for document in documents:
            if pmid := pmids.get(document.id.rpartition(":")[2].partition("#")[0]):
                document.id = f"PMID-{pmid}-{document.id}"
    elif name == "BC2GM":
        for document in documents:
            document.id = re.sub(r"^P(?=\d)", "PMID-", document.id)
    return Corpus(name, documents)


def held_out() -> list[Path]:
    """The devel split of every event corpus, which no model that is scored may learn from."""
    return sorted((DATA / "events").glob("*/devel"))


def scores(counts: Counts) -> list[float]:
    return [counts.recall, counts.precision, counts.f1]


def show(title: str, rows: Iterable[Iterable[object]]) -> None:
    """Print a table, with its fractions to two places."""
    cells = ([f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row] for row in rows)
    click.echo(f"{title}\n\n{format_table(cells)}\n")


def save_chart(figure: Figure, path: Path) -> None:
    """The same figure gives the same file, with its text as text."""
    import matplotlib

    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fastem"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
