import numpy as np
from numpy.typing import NDArray

from fastem.arrays import Ints
from fastem.document import Event
from fastem.events.assembly import Assembler

MAX_EVENTS: int
MAX_DEPTH: int

class Builder:
    made: list[tuple[Event, int]]
    def __init__(
        self,
        source: Assembler,
        structures: Ints,
        chosen: Ints,
        scores: NDArray[np.float64],
        flags: list[list[bool]],
    ) -> None: ...
    def build(self) -> None: ...
