"""The bridge to liblinear: one array of feature nodes, of which each problem takes its own rows, uncopied."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from liblinear import liblinear
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fastem.arrays import Floats, Ints, Mask
from fastem.workers import in_processes

_NODE = np.dtype([("index", np.intc), ("value", np.double)], align=True)
_LIBC = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
# A hook written in C, which reads the message and prints nothing. One in Python would swallow Ctrl-C.
_QUIET = ctypes.cast(_LIBC.strlen, liblinear.PRINT_STRING_FUN)
# The dual solver shuffles with libc's one generator, so a process solves one problem at a time.
_SOLVING = threading.Lock()


@dataclass
class Problem:
    """One binary problem: some rows of a matrix, and which of them are positive."""

    rows: Ints
    positive: Mask


def solve(
    matrix: csr_array, problems: Sequence[Problem], cost: float, tolerance: float, workers: int
) -> Iterator[Floats]:
    """The weights of an L2-loss SVM for each problem, in order, the same for any number of workers.

    No row may hold a column twice.
    """
    ends = matrix.indptr[1:] + np.arange(matrix.shape[0])
    nodes = np.zeros(matrix.nnz + matrix.shape[0], _NODE)
    filled = np.ones(len(nodes), bool)
    filled[ends] = False
    nodes["index"][filled], nodes["value"][filled] = matrix.indices + 1, matrix.data
    nodes["index"][ends] = -1
    starts = ends - np.diff(matrix.indptr)
    task = partial(_solve_one, nodes, width=matrix.shape[1], cost=cost, tolerance=tolerance)
    return in_processes((partial(task, starts[own.rows], own.positive) for own in problems), workers)


def _solve_one(
    nodes: NDArray[Any], starts: NDArray[np.int64], positive: Mask, width: int, cost: float, tolerance: float
) -> Floats:
    pointers = (nodes.ctypes.data + starts.astype(np.int64) * _NODE.itemsize).astype(np.uintp)
    labels = np.where(positive, 1.0, -1.0)
    if not len(labels):
        return np.zeros(width, np.float32)
    problem = liblinear.problem.__new__(liblinear.problem)  # its constructor would copy the rows
    problem.l, problem.n, problem.bias = len(labels), width, -1
    problem.y = labels.ctypes.data_as(type(problem.y))
    problem.x = pointers.ctypes.data_as(type(problem.x))
    library = liblinear.liblinear
    with _SOLVING:
        parameter = liblinear.parameter(f"-s 1 -c {cost} -e {tolerance}")
        library.set_print_string_function(_QUIET)
        _LIBC.srand(1)
        model = library.train(problem, parameter)
    try:
        # The weights speak for the first label, which is -1 when no row is positive.
        weights = np.ctypeslib.as_array(model.contents.w, (width,)) * model.contents.label[0]
        return np.asarray(weights, np.float32)
    finally:
        library.free_and_destroy_model(ctypes.pointer(model))
