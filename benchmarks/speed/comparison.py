"""This run beside an earlier one."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.speed.results import Figure, Results, number

NOISE = 1.1
"""A smaller change gets no verdict."""


def by_key(results: Results) -> dict[tuple[str, str, str, str], Figure]:
    """Each figure by its section, table, name and unit."""
    return {
        (name, table.title, figure.name, figure.unit): figure
        for name, section in results.items()
        for table in section.tables
        for figure in table.figures
    }


def rows(now: Results, earlier: Results) -> Iterator[list[str]]:
    """The figures that both runs have, table by table."""
    before, heading = by_key(earlier), None
    yield ["", "Unit", "Earlier", "Now", "Times better", ""]
    for key, figure in by_key(now).items():
        if key not in before:
            continue
        if heading != key[:2]:
            heading = key[:2]
            yield ["[{}] {}".format(*heading), *[""] * 5]
        gain = figure.gain(before[key].value)
        verdict = "" if gain is None or 1 / NOISE < gain < NOISE else "better" if gain > 1 else "WORSE"
        yield [
            f"  {figure.name}",
            figure.unit,
            *map(number, (before[key].value, figure.value, gain)),
            verdict,
        ]


def caveats(now: Results, earlier: Results) -> Iterator[str]:
    """Why a section's figures may not be comparable."""
    for name, section in now.items():
        if name not in earlier:
            yield f"{name}: the earlier results lack this section"
            continue
        old, new = (own.settings | own.machine for own in (earlier[name], section))
        yield from (f"{name}: {k} was {old.get(k)}, and is {v}" for k, v in new.items() if old.get(k) != v)
