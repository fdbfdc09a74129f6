from collections.abc import Iterable

from fastem.arrays import Hashes, Ints

ATTRIBUTES: tuple[str, ...]

def hash_tags(tags: Iterable[str]) -> Hashes: ...

class Window:
    def __init__(
        self, table: Hashes, words: Ints, sentences: Ints, tag_hashes: Hashes, usual: Hashes | None = None
    ) -> None: ...
