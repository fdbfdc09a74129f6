import numpy as np
from numpy.typing import NDArray

from fastem.arrays import Floats, Hashes, Ints

MAX_CLASSES: int

class Sink: ...

class Rows(Sink):
    def features(self) -> Hashes: ...
    def arrays(self) -> tuple[Floats, Ints, NDArray[np.int64]]: ...

class Weights:
    def __init__(
        self, buckets: NDArray[np.uint32], entries: NDArray[np.uint32], classes: int, step: float
    ) -> None: ...
    @property
    def classes(self) -> int: ...

def pack_weights(
    features: Hashes, classes: Ints, values: Floats
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], float]: ...

class Scores(Sink):
    def __init__(self, weights: Weights) -> None: ...
    def matrix(self) -> Floats: ...
