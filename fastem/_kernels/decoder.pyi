from fastem._kernels.blocks import Scorer
from fastem.arrays import Bytes, Floats, Ints

class Decoder:
    def __init__(
        self, scorer: Scorer, transitions: Floats, window: float = ..., span: float = ...
    ) -> None: ...
    def decode(
        self, sentences: Ints, limits: Bytes, tags: Ints, probabilities: Floats | None = None
    ) -> None: ...
