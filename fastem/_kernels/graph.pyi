from fastem.arrays import Hashes, Ints
from fastem.events.pieces import Pieces
from fastem.syntax.analyser import Parse

FUNCTIONS: tuple[str, ...]

class Graph:
    def __init__(
        self,
        folded: bytes,
        table: Hashes,
        pieces: Pieces,
        parse: Parse,
        tag_hashes: Hashes,
        label_hashes: Hashes,
        functions: Ints,
        entities: Ints,
        entity_types: Hashes,
    ) -> None: ...
    def span_heads(self, firsts: Ints, lasts: Ints) -> Ints: ...
    def arcs(self) -> list[tuple[int, int]]: ...
