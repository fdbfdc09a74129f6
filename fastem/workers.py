"""Running batches side by side."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import TypeVar

from fastem.errors import FastemError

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
