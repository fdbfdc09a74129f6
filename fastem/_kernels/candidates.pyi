import numpy as np
from numpy.typing import NDArray

from fastem._kernels.hashing import Index
from fastem._kernels.scene import Scene
from fastem.arrays import Hashes, Ints

def enumerate_words(
    keys: Hashes,
    families: Hashes,
    sentences: Ints,
    entities: Ints,
    known: Index,
    classes: Hashes,
    known_families: Index,
    family_classes: Hashes,
    alone: Index,
) -> tuple[Ints, Hashes]: ...
def enumerate_pairs(
    scene: Scene, allowed: NDArray[np.uint8], longest_path: int, reach: int
) -> tuple[Ints, Ints]: ...
def enumerate_structures(
    triggers: Ints,
    trigger_keys: Hashes,
    first_link: Ints,
    link_keys: Hashes,
    signatures: Index,
    complete: NDArray[np.uint8],
    width: int,
    limit: int,
) -> tuple[Ints, Ints]: ...
