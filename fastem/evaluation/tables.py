"""Plain-text tables."""

from collections.abc import Iterable


def format_table(rows: Iterable[Iterable[object]]) -> str:
    """The first column is aligned to the left, and the others to the right."""
    table = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(
        "  ".join([cells[0].ljust(widths[0]), *map(str.rjust, cells[1:], widths[1:])]) for cells in table
    )
