from fastem._kernels.perceptron import Linear, Perceptron
from fastem._kernels.window import Window
from fastem.arrays import Hashes, Ints

PLACES: dict[str, tuple[str, ...]]

class Tagger:
    def __init__(self, templates: list[str], forms: Hashes, lexicon: Ints) -> None: ...
    def tag(self, model: Linear, window: Window, sentences: Ints, tags: Ints) -> None: ...
    def train(self, model: Perceptron, window: Window, sentences: Ints, tags: Ints, gold: Ints) -> None: ...
