"""Train the bundled model: ``python -m benchmarks.bundle [CORPUS]... [-o MODEL]``."""

from __future__ import annotations

from typing import Any

import click

import fastem
from benchmarks.common import BUNDLED, DATA, TREEBANK, events, held_out, mentions
from fastem.cli import Command, options
from fastem.corpora import CorpusSource
from fastem.document import ALTERNATIVES
from fastem.progress import bars
from fastem.storage import check_destination


@click.command(cls=Command)
@click.argument("corpora", nargs=-1, metavar="[CORPUS]...")
@click.option("-o", "--output", default="wide-model", show_default=True, help="The folder to write.")
@click.option("--train-syntax", is_flag=True, help="Train the parser too. It needs the GENIA treebank.")
@options.workers
@options.overwrite
def main(corpora: tuple[str, ...], output: str, train_syntax: bool, workers: int, overwrite: bool) -> None:
    """Train the wide-coverage model, with any further corpora in the mix."""
    check_destination(output, overwrite)
    with bars():
        syntax = _syntax() if train_syntax else fastem.load()
        sources: list[CorpusSource] = [*(events(name, "train") for name in BUNDLED), *corpora]
        settings: dict[str, Any] = {"syntax": syntax, "config": "bundled", "workers": workers}
        settings["exclude"] = [DATA / "ge-devel.pmids", *held_out()]
        ner = fastem.train_ner([*entity_corpora(), *corpora], **settings)
        model = fastem.train(sources, ner=ner, **settings)
    model.save(output, overwrite=overwrite)


def entity_corpora() -> list[CorpusSource]:
    """Each type follows the first that annotates it: GE for proteins, and CG13 for organisms."""
    bc2gm = mentions("BC2GM", "train")
    for document in bc2gm.documents:  # its alternatives would blur the boundaries that GE teaches
        document.metadata.pop(ALTERNATIVES, None)
    return [
        *(events(name, "train") for name in sorted(BUNDLED, key="ID11".__eq__)),
        mentions("BC5CDR", "train.pubtator"),
        bc2gm,
        mentions("JNLPBA", "train.iob2"),
    ]


def _syntax() -> fastem.Model:
    splits = ("dev", "future_use", "train")
    files = [
        TREEBANK / form.format(split) for form in ("ud1/{}.conllu.gz", "ptb/{}.trees.gz") for split in splits
    ]
    return fastem.train_syntax(files, exclude=[DATA / "ge-devel.pmids", *held_out()])


if __name__ == "__main__":
    main()
