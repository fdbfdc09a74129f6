"""Extraction from many or large files: in shards, resumable, on local processes or a Dask cluster."""

from fastem.bulk.run import SHARD_SIZE, SHARDED, Summary, run_bulk

__all__ = ["SHARDED", "SHARD_SIZE", "Summary", "run_bulk"]
