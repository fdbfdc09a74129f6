"""A ``fastem serve`` on loopback, and requests to it."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException

import click
import psutil

from benchmarks.speed.timing import command_line


@contextmanager
def serving() -> Iterator[tuple[str, psutil.Process]]:
    """The server's address and process."""
    line = command_line("serve", "--host", "127.0.0.1", "--port", 0)
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            if not (greeting := server.stderr.readline()).startswith("Serving on"):
                raise click.ClickException(greeting)
            yield greeting.split("/")[2], psutil.Process(server.pid)
        finally:
            server.terminate()


def ask(connection: HTTPConnection, body: bytes | None = None) -> bytes:
    """The answer to an extraction, or with no body to the health check."""
    connection.request(*(("POST", "/extract") if body else ("GET", "/health")), body)
    response = connection.getresponse()
    content = response.read()
    if response.status != 200:
        raise HTTPException(f"{response.status}: {content!r}")
    return content


def encode(texts: str | list[str]) -> bytes:
    return json.dumps({"text": texts} if isinstance(texts, str) else [{"text": t} for t in texts]).encode()
