"""The ``fastem`` command. Each subcommand is a module here, imported only when it is called."""

from __future__ import annotations

import atexit
import gc
import logging
import os
import threading
from importlib import import_module
from typing import Any

import click

from fastem.errors import FastemError
from fastem.interrupts import enforce_ctrl_c

COMMANDS = (
    "extract",
    "bulk",
    "convert",
    "check",
    "train",
    "train-ner",
    "train-syntax",
    "evaluate",
    "compare",
    "ceilings",
    "stats",
    "info",
    "serve",
)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


class Command(click.Command):
    """Shows fastem's messages, and a user's mistake without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        log, handler = logging.getLogger("fastem"), _Messages()
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `fastem extract ... | head` expects
        except (FastemError, OSError) as error:
            raise click.ClickException(str(error)) from error
        finally:
            log.removeHandler(handler)


class _Commands(Command, click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # A program that passes its own arguments goes on afterwards, so its process is not ours to end.
        if not (args or kwargs) and threading.current_thread() is threading.main_thread():
            enforce_ctrl_c()
            # The kernels multiply no matrices, and BLAS's threads are slow to start.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
            # Few objects are in cycles, so frequent collections, and the one at exit, find little.
            gc.set_threshold(50_000)
            atexit.register(gc.freeze)
        return super().__call__(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        return getattr(import_module(f"fastem.cli.{name}"), name) if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fastem")
def main() -> None:
    """Extract entities and nested events from biomedical text."""
