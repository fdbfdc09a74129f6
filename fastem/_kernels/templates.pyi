from collections.abc import Iterable

class Templates:
    def __init__(self, groups: Iterable[Iterable[str]], places: dict[str, tuple[str, ...]]) -> None: ...
