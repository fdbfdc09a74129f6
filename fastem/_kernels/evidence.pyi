from fastem.arrays import Floats, Ints
from fastem.storage import Tree

def priors(
    structures: Ints, links: Ints, link_margins: Floats, node_margins: Floats, settings: Tree
) -> Floats: ...
def gather(
    structures: Ints,
    margins: Floats,
    own_margins: Floats,
    links: Ints,
    link_margins: Floats,
    first_link: Ints,
    nodes: Floats,
    nested: Ints,
) -> Floats: ...
def rank(evidence: Floats, inputs: Floats, outputs: Floats) -> Floats: ...
