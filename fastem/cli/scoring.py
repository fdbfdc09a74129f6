"""What ``evaluate``, ``compare`` and ``stats`` share."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, TypeVar

import click

from fastem.cli import options
from fastem.evaluation import CRITERIA, Comparison, Report, Statistics

_Command = TypeVar("_Command", bound=Callable[..., Any])

config = click.option("--config", metavar="FILE|paper|bundled", help="Harmonise the annotations first.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")


def settings(command: _Command) -> _Command:
    """The options that say how to score."""
    decorators = [
        click.option("--criteria", type=click.Choice(CRITERIA), default="full", show_default=True),
        click.option("--strict", is_flag=True, help="Match spans and nested events exactly."),
        config,
        click.option(
            "--scope",
            multiple=True,
            metavar="CORPUS",
            callback=lambda context, parameter, value: value or None,
            help="Drop the predictions outside this corpus's scope. Give one for each GOLD, in order.",
        ),
        as_json,
        options.encoding,
    ]
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def columns(paths: tuple[str, ...], names: str, scope: tuple[str, ...] | None) -> list[tuple[str, ...]]:
    """The paths, which repeat the pattern ``names``, as one tuple for each name."""
    width = len(names.split())
    if len(paths) % width:
        raise click.UsageError(f"expected {names}, once for each corpus")
    if scope and len(scope) != len(paths) // width:
        raise click.UsageError("give --scope once for each GOLD, or not at all")
    return [paths[column::width] for column in range(width)]


def show(result: Report | Comparison | Statistics, as_json: bool) -> None:
    for note in result.notes:
        click.echo(note, err=True)
    click.echo(json.dumps(result.to_json()) if as_json else str(result))
