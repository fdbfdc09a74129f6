from scipy.sparse import csr_array

from fastem.arrays import Floats, Ints, Mask
from fastem.storage import Tree

class Descent:
    def __init__(
        self, inputs: Floats, outputs: Floats, matrix: csr_array, used: Mask, positive: Mask, recipe: Tree
    ) -> None: ...
    def learn(self, rows: Ints) -> None: ...
