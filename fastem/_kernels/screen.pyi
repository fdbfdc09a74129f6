from fastem._kernels.scoring import Sink
from fastem._kernels.templates import Templates
from fastem.arrays import Hashes, Ints

PLACES: dict[str, tuple[str, ...]]

def describe_surface(
    templates: Templates,
    sink: Sink,
    table: Hashes,
    words: Ints,
    sentences: Ints,
    entities: Ints,
    types: Hashes,
    candidates: Ints,
    entries: Hashes,
) -> None: ...
