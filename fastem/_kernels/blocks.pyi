from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastem._kernels.sheet import Sheet
from fastem.arrays import Floats, Hashes, Ints

MAX_LANES: int

def pack_blocks(features: Hashes, numbers: Ints, weights: Floats) -> dict[str, Any]: ...

class Blocks:
    def __init__(
        self,
        templates: Sequence[str],
        buckets: NDArray[np.uint32],
        records: NDArray[np.uint32],
        step: float,
        lanes: int,
    ) -> None: ...

class Scorer:
    look_ups: int
    def __init__(self, blocks: Blocks) -> None: ...
    def turn_to(self, sheet: Sheet) -> None: ...
