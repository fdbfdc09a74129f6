"""The array types that pass between Python and the kernels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Hashes = NDArray[np.uint64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]


def ints(values: object) -> Ints:
    """Values as the contiguous 32-bit array that kernels take."""
    return np.ascontiguousarray(values, np.int32)


def offsets(sizes: object) -> Ints:
    """Where each of several runs begins, then where the last ends.

    >>> offsets([2, 0, 3]).tolist()
    [0, 2, 2, 5]
    """
    counts = ints(sizes)
    bounds = np.zeros(len(counts) + 1, np.int32)
    np.add.accumulate(counts, out=bounds[1:])
    return bounds


def owners(bounds: Ints, positions: object) -> Ints:
    """The run that each position lies in, given the runs' offsets."""
    return ints(bounds.searchsorted(ints(positions), "right") - 1)


def rows_of(*columns: NDArray[Any]) -> Ints:
    """Some columns side by side. For short ones, this takes far less time than ``np.column_stack``."""
    return np.array(columns, np.int32).T.copy()
