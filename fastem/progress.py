"""Progress bars on standard error. They show only inside ``bars()``, and only on a terminal."""

from __future__ import annotations

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import TYPE_CHECKING, TypeVar

from fastem.interrupts import tidying

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
_display: ContextVar[Progress | None] = ContextVar("display", default=None)


@contextmanager
def bars(beside_output: bool = False) -> Iterator[None]:
    """Show the progress of the work done in this block, unless its output goes to the terminal too."""
    if not sys.stderr.isatty() or (beside_output and sys.stdout.isatty()):
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    display = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    with tidying(display.stop):  # which gives the terminal its cursor back
        display.start()
        token = _display.set(display)
        try:
            yield
        finally:
            _display.reset(token)


class Meter:
    """A long run's share done, rate and time left: on a bar, or else in a message every half minute."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._documents = max(total, 1), 0, 0
        self._start = self._told = time.monotonic()
        self._display = _display.get()
        if self._display is not None:
            self._task = self._display.add_task("Starting", total=100)

    def skip(self, work: int) -> None:
        """Leave out work that an earlier run did."""
        self._total = max(self._total - work, 1)

    def advance(self, work: int, documents: int) -> None:
        self._done += work
        self._documents += documents
        now, share = time.monotonic(), min(self._done / self._total, 1)
        spent = max(now - self._start, 1e-3)
        left = timedelta(seconds=round(spent * (1 - share) / share)) if share else "unknown time"
        state = f"{self._documents:,} documents, {self._documents / spent:,.0f} a second, {left} left"
        if self._display is not None:
            self._display.update(self._task, description=state, completed=100 * share)
        elif now - self._told >= 30:
            self._told = now
            logging.getLogger(__name__).info("%d%%: %s", 100 * share, state)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """The items, counted on a bar as they are taken."""
    display = _display.get()
    if display is None:
        yield from items
        return
    task = display.add_task(description, total=total)
    try:
        for item in items:
            yield item
            display.advance(task)
    finally:
        display.remove_task(task)
