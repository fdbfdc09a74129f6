"""Comparing a run's inputs and settings with what its folder already holds."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from fastem.bulk.ledger import Ledger
from fastem.bulk.shards import STATE, Job
from fastem.errors import FastemError
from fastem.formats.converting import Place
from fastem.formats.reading import find
from fastem.formats.registry import FORMATS, Format
from fastem.formats.source import STANDARD_STREAM, Source

log = logging.getLogger(__name__)


class Input(NamedTuple):
    source: Source
    size: int
    stamp: str
    """The sizes and modification times of its files."""


def list_inputs(
    paths: Iterable[Place], chosen: Format | None, encoding: str, folder: Path
) -> dict[str, Input]:
    """The inputs in order, by the name that their shards start with."""
    inputs: dict[str, Input] = {}
    for path in paths:
        if path == STANDARD_STREAM or Path(path).is_fifo():
            raise FastemError("a bulk run cannot resume from a pipe; name files, or use fastem extract")
        _keep_apart(Path(path), folder)
        for source in find(path, chosen, encoding, answers=False):
            name = (source.name + source.suffix).replace("/", "+").lstrip(".")
            if name in inputs:
                raise FastemError(
                    f"{inputs[name].source.label} and {source.label} would have the same shards; "
                    "rename one, or name a folder that holds both"
                )
            files = [Path(file) for file in (source.path, *source.companions.values())]
            for file in filter(Path.is_file, files):  # which may be links
                _keep_apart(file, folder)
            states = [
                (state.st_size, state.st_mtime_ns) for state in (f.stat() for f in files if f.is_file())
            ]
            inputs[name] = Input(source, sum(size for size, _ in states), str(states))
    if not inputs:
        raise FastemError("there are no inputs")
    return inputs


def _keep_apart(path: Path, folder: Path) -> None:
    real = Path(os.path.realpath(path))
    if folder.is_relative_to(real) or real.is_relative_to(folder):
        raise FastemError(f"the input {path} and the output folder overlap; write somewhere else")


def claim(folder: Path, overwrite: bool) -> None:
    """Make the output folder, unless it holds something other than a run."""
    if folder.is_file():
        raise FastemError(f"{folder} is a file, but shards are written to a folder")
    if folder.is_dir() and not (folder / STATE).is_dir() and any(folder.iterdir()) and not overwrite:
        raise FastemError(f"{folder} is not empty; write somewhere else, or allow it with --overwrite")
    (folder / STATE).mkdir(parents=True, exist_ok=True)


def reconcile(
    ledger: Ledger, job: Job, settings: dict[str, Any], inputs: dict[str, Input], overwrite: bool
) -> None:
    """Remove the shards that no longer hold. Only a changed input is redone without ``overwrite``."""
    before, stamps = ledger.settings(), ledger.stamps()
    changed = [name for name, value in settings.items() if stamps and before.get(name) != value]
    gone = [name for name in stamps if name not in inputs]
    if changed and not overwrite:
        raise FastemError(
            f"{job.folder} was begun with another {changed[0]} ({before.get(changed[0])}, not "
            f"{settings[changed[0]]}); write somewhere else, or redo it with --overwrite"
        )
    if gone and not overwrite:
        raise FastemError(
            f"{job.folder} holds results of {gone[0]}, which is not among the inputs; "
            "name it too, or remove its results with --overwrite"
        )
    stale = {name for name in stamps if name in inputs and stamps[name] != inputs[name].stamp}
    for name in sorted(stale):
        log.info("%s has changed, and is done again", inputs[name].source.label)
    stale.update(stamps if set(changed) - {"--to"} else gone)
    for name in stamps if changed else stale:
        for shard in ledger.shards(name):
            (job.folder / (shard["name"] + FORMATS[before["--to"]].endings[0])).unlink(missing_ok=True)
            if name in stale:
                job.stored(shard["name"]).unlink(missing_ok=True)
    for place in (job.folder, job.folder / STATE):
        for partial in place.glob(".fastem-*.partial"):
            partial.unlink(missing_ok=True)
    ledger.begin(settings, {name: entry.stamp for name, entry in inputs.items()}, list(stale))


def sweep(ledger: Ledger, job: Job, inputs: Iterable[str]) -> None:
    """Remove the shards that a killed run wrote but never noted, and that this run has no use for."""
    known = {shard["name"] for name in inputs for shard in ledger.shards(name)}
    for stored in (job.folder / STATE).glob("*.gz"):
        if stored.stem not in known:
            for ending in {entry.endings[0] for entry in FORMATS.values() if entry.write}:
                (job.folder / (stored.stem + ending)).unlink(missing_ok=True)
            stored.unlink()
