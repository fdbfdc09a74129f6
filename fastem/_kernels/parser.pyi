from collections.abc import Sequence

from fastem._kernels.perceptron import Linear, Perceptron
from fastem._kernels.window import Window
from fastem.arrays import Ints

PLACES: dict[str, tuple[str, ...]]
ACTIONS: int

class Parser:
    def __init__(self, templates: list[str], landmarks: list[int], width: int, margin: int) -> None: ...
    def parse(
        self,
        model: Linear,
        window: Window,
        sentences: Ints,
        tags: Ints,
        heads: Ints,
        beam: Sequence[int] = (),
    ) -> int: ...
    def train(
        self, model: Perceptron, window: Window, sentences: Ints, tags: Ints, heads: Ints, dropout: float
    ) -> None: ...
