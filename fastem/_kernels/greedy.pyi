from fastem._kernels.blocks import Scorer
from fastem.arrays import Bytes, Hashes, Ints

def decode(
    scorer: Scorer, contests: Ints, labels: Hashes, leftward: bool, sentences: Ints, limits: Bytes, tags: Ints
) -> None: ...
