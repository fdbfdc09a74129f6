"""The clocks and the yardstick that the speed benchmarks share."""

from __future__ import annotations

import multiprocessing
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple, ParamSpec, TypeVar

import click

P = ParamSpec("P")
T = TypeVar("T")
YARDSTICK = "en_core_web_sm"


class Cost(NamedTuple):
    """What a process took, from start to exit."""

    wall: float
    cpu: float
    megabytes: float


def afresh(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a function in a new process, so that no cache has seen its input."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads of NumPy's would count as CPU time
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args, **kwargs).result()


def drain(results: Iterable[object], clock: Callable[[], float] = time.process_time) -> float:
    """The seconds that it takes to produce some lazy results."""
    start = clock()
    deque(results, 0)
    return clock() - start


def yardstick(texts: Sequence[str]) -> float:
    """The CPU seconds in which spaCy tags and parses the texts, loading left out."""
    import spacy

    if not spacy.util.is_package(YARDSTICK):
        raise click.ClickException(f"the yardstick is missing; run: python -m spacy download {YARDSTICK}")
    nlp = spacy.load(YARDSTICK, enable=["tok2vec", "tagger", "parser"])
    return drain(nlp.pipe(texts, batch_size=32))


def command(*arguments: object) -> Cost:
    """Run ``fastem``. The system counts a parent's memory for its child, so a new, small parent starts it."""
    return afresh(_command, [sys.executable, "-m", "fastem", *map(str, arguments)])


def _command(line: list[str]) -> Cost:
    import resource

    start = time.perf_counter()
    result = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode:
        raise click.ClickException(result.stderr)
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)
