"""What a check found."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

ERROR = "error"


@dataclass(frozen=True, slots=True)
class Finding:
    """A fault that stops training, whose ``kind`` is ``error``, or something that training passes over."""

    path: str
    line: int | None
    kind: str
    message: str

    def __str__(self) -> str:
        """
        >>> print(Finding("a.ann", 3, "relation", "R1 is not learned"))
        a.ann:3: relation: R1 is not learned
        """
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.kind}: {self.message}"


@dataclass
class Findings:
    """The findings in some corpora, each list in the order of files and lines."""

    documents: int = 0
    errors: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)

    def summary(self) -> str:
        """The counts, in one line."""
        counts = {"document": self.documents, "error": len(self.errors), "warning": len(self.warnings)}
        kinds = Counter(warning.kind for warning in self.warnings).most_common()
        line = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
        return f"{line} ({', '.join(f'{kind} {count}' for kind, count in kinds)})" if kinds else line

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        """The errors come last, where a long list leaves them in sight."""
        return "\n".join([*map(str, self.warnings), *map(str, self.errors), self.summary()])
