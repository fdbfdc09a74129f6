import numpy as np
from numpy.typing import NDArray

from fastem.arrays import Hashes

class Linear:
    @property
    def classes(self) -> int: ...

class Table(Linear):
    def __init__(self, rows: NDArray[np.int8], classes: int) -> None: ...

class Perceptron(Linear):
    def __init__(self, classes: int) -> None: ...
    def averaged(self) -> tuple[Hashes, NDArray[np.float64]]: ...

def pack_table(
    features: Hashes, weights: NDArray[np.float64], bits: int, step: float
) -> NDArray[np.int8]: ...
