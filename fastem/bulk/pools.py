"""Where tasks run: in this process, in spawned processes, or on a Dask cluster."""

from __future__ import annotations

import multiprocessing
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    as_completed,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import wait as wait_for
from typing import Any, TypeVar

from fastem.errors import FastemError
from fastem.formats.extras import require
from fastem.interrupts import abandon, shielding

T = TypeVar("T")
RESUME = "the same command resumes the run"


@dataclass(frozen=True, slots=True)
class Pool:
    executor: Executor | None = None
    capacity: Callable[[], int] = lambda: 1
    """How many tasks may be under way, which bounds the slices held in memory."""

    def run(self, tasks: Iterable[Callable[[], T]]) -> Iterator[T]:
        """The results, as they come."""
        if self.executor is None:
            yield from (task() for task in tasks)
            return
        pending: set[Future[T]] = set()
        for task in tasks:
            with shielding():  # submitting may start a worker
                pending.add(self.executor.submit(task))
            full = len(pending) >= self.capacity()
            done, pending = wait(pending, None if full else 0, FIRST_COMPLETED)
            yield from (future.result() for future in done)
        yield from (future.result() for future in as_completed(pending))


@contextmanager
def open_pool(workers: int, scheduler: str | None) -> Iterator[Pool]:
    if scheduler is not None:
        with _cluster(scheduler) as pool:
            yield pool
    elif workers == 1:
        yield Pool()
    else:
        with _processes(workers) as pool:
            yield pool


@contextmanager
def _processes(workers: int) -> Iterator[Pool]:
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, context, _follow_parent, (lifeline,))
    with lifeline, held:
        try:
            yield Pool(executor, lambda: 2 * workers)
        except BrokenExecutor:
            raise FastemError(f"a worker process died, perhaps for lack of memory; {RESUME}") from None
        except KeyboardInterrupt:
            held.close()
            raise
        finally:
            executor.shutdown(cancel_futures=True)


def _follow_parent(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end once it lets go or dies, so that no orphan goes on writing."""

    def watch() -> None:
        wait_for([lifeline])
        abandon()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    require("dask", "distributed")
    from distributed import Client, KilledWorker

    connect: Any = Client
    try:
        client = connect(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FastemError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            # Workers come and go, above all under a batch system.
            yield Pool(client.get_executor(pure=False), lambda: 2 * max(sum(client.nthreads().values()), 1))
        except (KilledWorker, CancelledError, ImportError) as error:
            raise FastemError(f"the cluster could not finish a shard ({error!r}); {RESUME}") from None
