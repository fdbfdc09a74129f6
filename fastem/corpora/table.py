"""Taking checked values out of a TOML table."""

from __future__ import annotations

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from fastem.errors import FormatError


def _is_name(value: object) -> bool:
    # Standoff separates types and roles by white space.
    return isinstance(value, str) and value.split() == [value]


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_name, value))


class Table:
    """A table that names the file and the key in every complaint. A missing key gives an empty value."""

    def __init__(self, values: dict[str, Any], path: str, place: str = "") -> None:
        self.values, self._path, self._place = values, path, place

    def error(self, key: str, cause: str) -> FormatError:
        return FormatError(self._path, None, f"{self._place}{key}: {cause}")

    def allow(self, *keys: str, required: tuple[str, ...] = ()) -> None:
        """Refuse every other key."""
        known = sorted({*keys, *required})
        for key in self.values:
            if key not in known:
                close = get_close_matches(key, known, 1, 0.75)
                hint = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
                raise self.error(key, f"unknown key; {hint}")
        for key in required:
            if key not in self.values:
                raise self.error(key, "this key is missing")

    def text(self, key: str) -> str:
        return str(self._get(key, lambda value: isinstance(value, str), "a string") or "")

    def name(self, key: str) -> str:
        return str(self._get(key, _is_name, "a name in quotes, without spaces") or "")

    def names(self, key: str) -> frozenset[str] | None:
        names = self._get(key, _is_names, 'a list of names without spaces, such as ["A", "B"]')
        return None if names is None else frozenset(names)

    def count(self, key: str) -> int | None:
        value = self._get(key, lambda value: type(value) is int and value > 0, "a whole number from 1 up")
        return None if value is None else int(value)

    def pattern(self, key: str) -> re.Pattern[str] | None:
        try:
            return re.compile(self.text(key), re.IGNORECASE) if key in self.values else None
        except re.error as error:
            raise self.error(key, f"not a regular expression: {error}") from None

    def pairs(self, key: str) -> list[tuple[str, str]]:
        def fits(value: object) -> bool:
            return isinstance(value, list) and all(_is_names(p) and len(p) == len(set(p)) == 2 for p in value)

        return [
            (a, b) for a, b in self._get(key, fits, 'a list of pairs of names, such as [["A", "B"]]') or []
        ]

    def table(self, key: str) -> Table:
        values = self._get(key, lambda value: isinstance(value, dict), "a table") or {}
        return Table(values, self._path, f"{self._place}{key}.")

    def tables(self, key: str) -> list[Table]:
        def fits(value: object) -> bool:
            return isinstance(value, list) and all(isinstance(item, dict) for item in value)

        items = self._get(key, fits, f"a list of tables, each headed [[{self._place}{key}]]") or []
        return [Table(item, self._path, f"{self._place}{key}[{n}].") for n, item in enumerate(items, 1)]

    def mapping(self, key: str) -> dict[str, str]:
        """A table from names to names."""
        table = self.table(key)
        return {name: table.name(name) for name in table.values}

    def _get(self, key: str, fits: Callable[[object], bool], wanted: str) -> Any:
        value = self.values.get(key)
        if value is not None and not fits(value):
            raise self.error(key, f"expected {wanted}, not {value!r:.60}")
        return value
