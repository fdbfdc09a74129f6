"""A bulk run from start to end."""

from __future__ import annotations

import json
import logging
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fastem.bulk import planning, shards
from fastem.bulk.ledger import Ledger
from fastem.bulk.planning import Input
from fastem.bulk.pools import RESUME, open_pool
from fastem.bulk.shards import STATE, Job, Receipt, Recipe
from fastem.bulk.slices import slices
from fastem.errors import FastemError
from fastem.formats.converting import Place, places
from fastem.formats.extras import require
from fastem.formats.registry import FORMATS, READABLE, Format, named
from fastem.progress import Meter
from fastem.workers import check_workers

SHARD_SIZE = 1000
SHARDED = tuple(name for name, entry in FORMATS.items() if entry.write)
_SHOWN = 10

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Summary:
    """What an output folder holds, whichever run made it."""

    documents: int = 0
    shards: int = 0
    extracted: int = 0
    """The documents that this run extracted from."""
    superseded: int = 0
    """The records left out because later ones replace or delete them."""
    faults: list[str] = field(default_factory=list)
    """A message for each record or file that could not be read."""
    warnings: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        lines = [f"Warning: in {n:,} of the documents, {text}" for text, n in self.warnings.most_common()]
        lines += [f"Failed: {fault}" for fault in self.faults[:_SHOWN]]
        if self.faults[_SHOWN:]:
            lines.append(f"All the faults are listed in {STATE}/faults.log in the output folder.")
        lines.append(
            f"Documents: {self.documents:,}. Shards: {self.shards:,}. "
            f"Extracted in this run: {self.extracted:,}. "
            f"Superseded or deleted: {self.superseded:,}. Faults: {len(self.faults):,}."
        )
        return "\n".join(lines)


def run_bulk(
    inputs: Place | Iterable[Place],
    output: Place,
    *,
    model: Place | None = None,
    format: str | None = None,
    to: str = "jsonl",
    text_column: str | None = None,
    id_column: str | None = None,
    entities: str = "auto",
    ner: Place | None = None,
    lexicon: Place | None = None,
    domain: str | None = None,
    types: Collection[str] | None = None,
    min_score: float = 0.0,
    workers: int = 1,
    scheduler: str | None = None,
    shard_size: int = SHARD_SIZE,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> Summary:
    """Extract from files into a folder of shards, or finish doing so. Bad input goes to ``Summary.faults``.

    ``model``, ``ner`` and ``lexicon`` are paths, because each worker loads them for itself.
    """
    check_workers(workers)
    if shard_size < 1:
        raise FastemError(f"a shard must hold at least one record, not {shard_size}")
    if named(to, SHARDED, "write shards in").name.endswith("parquet"):
        require("parquet", "pyarrow")
    chosen, folder = named(format, READABLE, "read") if format else None, Path(output).resolve()
    found = planning.list_inputs(places(inputs), chosen, encoding, folder)
    for entry in found.values():
        entry.source.text_column, entry.source.id_column = text_column, id_column
    recipe = Recipe(_absolute(model), _absolute(ner), _absolute(lexicon), encoding)
    wanted = None if types is None else (types,) if isinstance(types, str) else tuple(sorted(types))
    job = Job(folder, to, recipe, "", entities, domain, wanted, min_score).checked()
    settings = {
        "model": job.model_name,
        "--to": to,
        "--from": format,
        "--text-column": text_column,
        "--id-column": id_column,
        "--entities": entities,
        "--domain": domain,
        "--types": (wanted and ",".join(wanted)) or None,
        "--min-score": min_score or None,
        "--shard-size": shard_size,
        "--encoding": encoding,
    }
    try:
        planning.claim(folder, overwrite)
        with (
            closing(Ledger(folder / STATE / "ledger.sqlite")) as ledger,
            open_pool(workers, scheduler) as pool,
        ):
            planning.reconcile(ledger, job, settings, found, overwrite)
            summary, meter = Summary(), Meter(sum(entry.size for entry in found.values()))
            for receipt in pool.run(_extractions(ledger, job, found, chosen, shard_size, meter)):
                ledger.add(receipt)
                summary.extracted += receipt.documents
                meter.advance(receipt.work, receipt.documents)
                for fault in receipt.faults:
                    log.warning("Skipped: %s", fault)
            planning.sweep(ledger, job, found)
            for name, size in pool.run(_rewrites(ledger, job, found, summary)):
                ledger.rewritten(name, size)
            report = "".join(f"{fault}\n" for fault in summary.faults)
            (folder / STATE / "faults.log").write_text(report, "utf-8", "backslashreplace")
    except (OSError, sqlite3.DatabaseError) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise FastemError(f"another run is writing to {folder}") from None
        raise FastemError(
            f"the run in {folder} stopped: {error}; once that is put right, {RESUME}"
        ) from error
    return summary


def _absolute(path: Place | None) -> str | None:
    return None if path is None else str(Path(path).resolve())


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else -1


def _extractions(
    ledger: Ledger, job: Job, inputs: dict[str, Input], chosen: Format | None, size: int, meter: Meter
) -> Iterator[Callable[[], Receipt]]:
    """A task for each slice that has no stored results. A finished input is not even opened."""
    for name, entry in inputs.items():
        done = {}
        for shard in ledger.shards(name):
            if shard["broken"] or _size(job.stored(shard["name"])) != shard["stored_size"]:
                ledger.forget(shard["name"])
            else:
                done[shard["number"]] = shard["last"]
        if done.get(len(done) - 1) and max(done) == len(done) - 1:
            meter.skip(entry.size)
            continue
        for piece in slices(name, entry.source, chosen, size, entry.size):
            if piece.number not in done:
                yield partial(shards.extract, job, piece)
            elif piece.broken:  # what was read before cannot be now
                raise FastemError(f"{piece.faults[-1]}; once that is put right, {RESUME}")
            else:
                meter.skip(piece.work)


def _rewrites(
    ledger: Ledger, job: Job, inputs: Iterable[str], summary: Summary
) -> Iterator[Callable[[], tuple[str, int]]]:
    """A task for each shard that is missing or holds the wrong records. The summary is made on the way."""
    ledger.resolve()
    for name in inputs:
        for shard in ledger.shards(name):
            dropped = ledger.superseded(shard["id"])
            summary.shards += 1
            summary.documents += shard["documents"] - len(dropped)
            summary.superseded += len(dropped)
            summary.faults += json.loads(shard["faults"])
            summary.warnings.update(json.loads(shard["warnings"]))
            if dropped != json.loads(shard["dropped"]) or _size(job.shard(shard["name"])) != shard["size"]:
                ledger.rewriting(shard["name"], dropped)
                yield partial(shards.rewrite, job, shard["name"], set(dropped))
