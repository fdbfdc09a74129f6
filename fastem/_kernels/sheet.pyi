from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastem.arrays import Hashes, Ints
from fastem.entities.units import Units

PLACES: tuple[str, ...]
WORD_ATTRIBUTES: tuple[str, ...]
CONTEXT_ATTRIBUTES: tuple[str, ...]

class Sheet:
    def __init__(
        self, words: Hashes, context: Hashes, unit_rows: Ints, token_rows: Ints, units: Units
    ) -> None: ...
    def set_labels(self, labels: Hashes) -> None: ...

class Reader:
    def __init__(self, templates: Sequence[str]) -> None: ...
    def matrix(self, sheet: Sheet) -> tuple[Hashes, Ints, NDArray[np.int64]]: ...
