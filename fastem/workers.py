"""Running work side by side."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from fastem.errors import FastemError
from fastem.interrupts import shielding

T = TypeVar("T")


def check_workers(workers: int) -> None:
    if workers < 1:
        raise FastemError(f"there must be at least one worker, not {workers}")


def in_threads(run: Callable[[T], T], work: Iterator[T], workers: int) -> Iterator[T]:
    """The kernels release the GIL, so threads run side by side with no copy of the model or the results."""
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[T]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        while True:
            try:
                pending.append(pool.submit(run, next(work)))
            except Exception as end:  # of the input, good or bad: first hand over what is under way
                yield from (future.result() for future in pending)
                if isinstance(end, StopIteration):
                    return
                raise
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def in_processes(calls: Iterable[Callable[[], T]], workers: int) -> Iterator[T]:
    """Each call's result, in order. Large arrays reach the workers as mapped files."""
    if workers == 1:
        return (call() for call in calls)
    from multiprocessing import resource_tracker

    import joblib
    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    if sys.platform != "win32":
        for tracker in (resource_tracker, loky_tracker):  # either, on starting, would lift the shield
            tracker.ensure_running()
    with shielding():
        # A process that multiprocessing started cannot end before its own idle workers do.
        pool = joblib.Parallel(workers, return_as="generator", idle_worker_timeout=5)
        results: Iterator[T] = pool(joblib.delayed(call)() for call in calls)
    return results
