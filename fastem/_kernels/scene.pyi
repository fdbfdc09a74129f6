from fastem._kernels.graph import Graph
from fastem.arrays import Hashes, Ints

class Scene:
    def __init__(self, graph: Graph, nodes: Ints, types: Hashes) -> None: ...
