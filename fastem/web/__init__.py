"""The REST service and its demo page. They need the extra ``serve``."""

from __future__ import annotations

import logging
import os
import socket
from collections.abc import Collection
from contextlib import suppress

import fastem
from fastem.formats.extras import require

HOST, PORT = "127.0.0.1", 8000
MAX_BYTES = 5_000_000

_EXTRA = ("fastapi", "fastapi_offline", "python_multipart", "uvicorn")


def serve(
    model: fastem.Model | str | os.PathLike[str] | None = None,
    *,
    host: str = HOST,
    port: int = PORT,
    domain: str | None = None,
    max_bytes: int = MAX_BYTES,
    allow_hosts: Collection[str] = (),
    allow_origins: Collection[str] = (),
) -> None:
    """Serve a model, by default the bundled one, until interrupted."""
    require("serve", *_EXTRA)
    import uvicorn

    from fastem.web.app import create_app

    app = create_app(
        model if isinstance(model, fastem.Model) else fastem.load(model),
        domain=domain,
        max_bytes=max_bytes,
        allow_hosts=[host, *allow_hosts],
        allow_origins=allow_origins,
    )
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        name = f"[{host}]" if ":" in host else host
        logging.getLogger(__name__).info("Serving on http://%s:%d/", name, listener.getsockname()[1])
        uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])


def listen(host: str, port: int) -> socket.socket:
    """A listening socket, opened here so that a port in use is an ordinary error."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise fastem.FastemError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
