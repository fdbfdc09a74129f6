from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fastem.arrays import Hashes, Ints

ATTRIBUTES: tuple[str, ...]

class Vocabulary:
    def __init__(self, analyse: Callable[[list[str]], tuple[list[bytes], list[bytes]]]) -> None: ...
    def __len__(self) -> int: ...
    @property
    def table(self) -> Hashes: ...
    def lookup(self, text: str, codes: NDArray[np.uint32], starts: Ints, ends: Ints) -> Ints: ...
