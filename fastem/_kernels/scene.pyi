import numpy as np
from numpy.typing import NDArray

from fastem._kernels.graph import Graph
from fastem.arrays import Hashes, Ints

class Scene:
    def __init__(self, graph: Graph, nodes: Ints, types: Hashes, likely: NDArray[np.uint8]) -> None: ...
