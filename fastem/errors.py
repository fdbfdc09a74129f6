"""The errors that a user's input can cause. The command line prints them without a traceback."""


class FastemError(ValueError):
    """Bad input, or a run that cannot go on. The message names the cause."""


class FormatError(FastemError):
    """A file that does not follow its format."""

    def __init__(self, path: object, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = str(path), line, cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


class ModelError(FastemError):
    """A model that is missing, damaged, or written by a newer fastem."""
