"""What a run has finished, in SQLite, so that memory stays flat. Only one run can hold it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from fastem.bulk.shards import DELETED, Receipt
from fastem.bulk.slices import shard_name

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA foreign_keys = ON;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS inputs (name TEXT PRIMARY KEY, stamp TEXT, position INTEGER);
CREATE TABLE IF NOT EXISTS shards (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE, input TEXT REFERENCES inputs ON DELETE CASCADE, number INTEGER,
    last INTEGER, broken INTEGER, documents INTEGER, faults TEXT, warnings TEXT, stored_size INTEGER,
    size INTEGER, dropped TEXT);
CREATE INDEX IF NOT EXISTS shards_by_input ON shards (input);
CREATE TABLE IF NOT EXISTS citations (
    shard INTEGER REFERENCES shards ON DELETE CASCADE,
    place INTEGER, pmid TEXT, version INTEGER, line INTEGER,
    PRIMARY KEY (shard, place)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS citations_by_pmid ON citations (pmid);
CREATE TEMP TABLE superseded (shard INTEGER, line INTEGER, PRIMARY KEY (shard, line)) WITHOUT ROWID;
COMMIT;
"""
_RIVALS = """
SELECT pmid, version, shard, line FROM citations
JOIN shards ON shards.id = shard JOIN inputs ON inputs.name = input
WHERE pmid IN (SELECT pmid FROM citations GROUP BY pmid HAVING count(*) > 1)
ORDER BY pmid, position, number, place
"""


class Ledger:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, timeout=0)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self._db.execute("SELECT * FROM settings")}

    def stamps(self) -> dict[str, str]:
        """The inputs that have any shard, and the state of their files when it was made."""
        return dict(
            self._db.execute("SELECT name, stamp FROM inputs WHERE name IN (SELECT input FROM shards)")
        )

    def begin(self, settings: dict[str, Any], stamps: dict[str, str], forget: list[str]) -> None:
        """Note this run's settings and inputs, and forget the shards of some inputs."""
        with self._db as db:
            db.executemany("DELETE FROM inputs WHERE name = ?", ((name,) for name in forget))
            db.executemany(
                "REPLACE INTO settings VALUES (?, ?)", ((k, json.dumps(v)) for k, v in settings.items())
            )
            db.executemany(
                "INSERT INTO inputs VALUES (?, ?, ?) "
                "ON CONFLICT (name) DO UPDATE SET stamp = excluded.stamp, position = excluded.position",
                ((name, stamp, position) for position, (name, stamp) in enumerate(stamps.items())),
            )

    def shards(self, input: str) -> list[sqlite3.Row]:
        return self._db.execute("SELECT * FROM shards WHERE input = ? ORDER BY number", (input,)).fetchall()

    def forget(self, shard: str) -> None:
        with self._db as db:
            db.execute("DELETE FROM shards WHERE name = ?", (shard,))

    def add(self, done: Receipt) -> None:
        row = (shard_name(done.input, done.number), done.input, done.number, done.last, done.broken)
        facts = (
            done.documents,
            json.dumps(done.faults),
            json.dumps(done.warnings),
            done.stored_size,
            done.size,
        )
        with self._db as db:
            insert = "INSERT INTO shards VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '[]')"
            shard = db.execute(insert, row + facts).lastrowid
            citations = ((shard, place, *citation) for place, citation in enumerate(done.citations))
            db.executemany("INSERT INTO citations VALUES (?, ?, ?, ?, ?)", citations)

    def rewriting(self, shard: str, dropped: list[int]) -> None:
        """Note the lines that a shard is to leave out. Until ``rewritten``, its file is not trusted."""
        with self._db as db:
            db.execute(
                "UPDATE shards SET dropped = ?, size = NULL WHERE name = ?", (json.dumps(dropped), shard)
            )

    def rewritten(self, shard: str, size: int) -> None:
        with self._db as db:
            db.execute("UPDATE shards SET size = ? WHERE name = ?", (size, shard))

    def resolve(self) -> None:
        """Work out which records later ones replace or delete."""
        with self._db as db:
            db.executemany("INSERT INTO superseded VALUES (?, ?)", self._losers())

    def superseded(self, shard: int) -> list[int]:
        return [
            row[0]
            for row in self._db.execute("SELECT line FROM superseded WHERE shard = ? ORDER BY 1", (shard,))
        ]

    def _losers(self) -> Iterator[tuple[int, int]]:
        """The last word on each version of a PMID stands, and the highest version that is left wins."""
        for _, group in groupby(self._db.execute(_RIVALS), itemgetter(0)):
            rivals = [(version, (shard, line)) for _, version, shard, line in group]
            alive = {version: place for version, place in dict(rivals).items() if place[1] != DELETED}
            winner = alive[max(alive)] if alive else None
            yield from (place for _, place in rivals if place != winner and place[1] != DELETED)
