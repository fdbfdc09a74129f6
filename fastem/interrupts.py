"""Ending a process promptly and cleanly, even while native code keeps Python from seeing Ctrl-C."""

from __future__ import annotations

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

GRACE = 1.0
"""The seconds that a command has to stop by itself."""

_cleanups: dict[object, Callable[[], object]] = {}


@contextmanager
def tidying(cleanup: Callable[[], object]) -> Iterator[None]:
    """Call ``cleanup`` when the block ends, or when the process is abandoned within it."""
    key = object()
    _cleanups[key] = cleanup
    try:
        yield
    finally:
        cleanup()
        del _cleanups[key]


@contextmanager
def shielding() -> Iterator[None]:
    """Where signals can be masked, leave Ctrl-C to this process, and keep it from workers started here."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def abandon() -> NoReturn:
    """Tidy up and end this process and its workers, from any thread, waiting for no other."""
    try:
        import multiprocessing

        for child in multiprocessing.active_children():
            child.kill()
        for cleanup in reversed(_cleanups.copy().values()):
            with suppress(OSError):
                cleanup()
    finally:
        os._exit(1)


def enforce_ctrl_c() -> None:
    """Abandon this process if it outlives Ctrl-C by ``GRACE``. Only a program's main thread may ask this.

    Python runs signal handlers between bytecodes, but it writes to the wake-up socket at once.
    """
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach(), warn_on_full_buffer=False)

    def watch() -> None:
        while number := receiver.recv(1):
            if number[0] == signal.SIGINT:
                time.sleep(GRACE)
                abandon()

    threading.Thread(target=watch, name="fastem-ctrl-c", daemon=True).start()
