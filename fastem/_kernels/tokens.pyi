from fastem.arrays import Ints

class WordLists:
    def __init__(
        self, *, abbreviations: list[str], numbered: list[str], openers: list[str], connectors: list[str]
    ) -> None: ...

def tokenize(folded: bytes, documents: Ints, lists: WordLists) -> tuple[Ints, Ints]: ...
