from fastem._kernels.tokens import WordLists
from fastem.arrays import Ints

def split_sentences(folded: bytes, documents: Ints, starts: Ints, ends: Ints, lists: WordLists) -> Ints: ...
