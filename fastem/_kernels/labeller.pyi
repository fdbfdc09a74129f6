from fastem._kernels.perceptron import Linear
from fastem._kernels.window import Window
from fastem.arrays import Ints

PLACES: dict[str, tuple[str, ...]]

class Labeller:
    def __init__(self, templates: list[str]) -> None: ...
    def label(
        self,
        model: Linear,
        window: Window,
        sentences: Ints,
        tags: Ints,
        heads: Ints,
        labels: Ints,
        gold: Ints | None = None,
    ) -> None: ...
