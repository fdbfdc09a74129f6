"""Train the bundled model: ``python -m benchmarks.bundle [CORPUS]... [-o MODEL]``."""

from __future__ import annotations

import click

import fastem
from benchmarks.common import BUNDLED, DATA, TREEBANK, events, held_out
from fastem.cli import Command, options
from fastem.corpora import CorpusSource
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
        model = fastem.train(sources, syntax=syntax, config="bundled", exclude=held_out(), workers=workers)
    model.save(output, overwrite=overwrite)


def _syntax() -> fastem.Model:
    splits = ("dev", "future_use", "train")
    files = [
        TREEBANK / form.format(split) for form in ("ud1/{}.conllu.gz", "ptb/{}.trees.gz") for split in splits
    ]
    return fastem.train_syntax(files, exclude=[DATA / "ge-devel.pmids", *held_out()])


if __name__ == "__main__":
    main()
