from fastem._kernels.graph import Graph
from fastem.arrays import Hashes, Ints, Mask

class Scene:
    def __init__(self, graph: Graph, nodes: Ints, types: Hashes, likely: Mask) -> None: ...
