ATTRIBUTES: tuple[str, ...]
SENTENCE_ATTRIBUTES: tuple[str, ...]
