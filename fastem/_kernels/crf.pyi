import numpy as np
from numpy.typing import NDArray

from fastem.arrays import Bytes, Floats, Ints

MAX_TYPES: int

def count_types(columns: Ints, starts: NDArray[np.int64], units: Ints, tags: Ints, counts: Bytes) -> None: ...

class Learner:
    def __init__(
        self,
        columns: Ints,
        starts: NDArray[np.int64],
        shifts: Ints,
        bounds: Ints,
        sets: Floats,
        allowed: Ints,
        features: Ints,
        numbers: Ints,
        width: int,
        *,
        rate: float,
        dropout: float,
        margin: float,
        miss: float,
        tolerance: float,
    ) -> None: ...
    def weights(self) -> Floats: ...
    def train(self, sentences: Ints) -> None: ...
