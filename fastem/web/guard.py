"""What every request must pass before it reaches the service, and the headers on every answer."""

from __future__ import annotations

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    # The pictures place their labels with style attributes. Scripts come only from our own files.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def too_large(what: str, limit: int) -> HTTPException:
    return HTTPException(413, f"{what} is over {limit:,} bytes; send less at once, or raise --max-bytes")


class Guard:
    """Refuses other sites' pages, host names that are not ours, and bodies that are too large."""

    def __init__(
        self, app: ASGIApp, max_bytes: int, hosts: Collection[str], origins: Collection[str]
    ) -> None:
        self._app, self._max_bytes, self._origins = app, max_bytes, origins
        self._hosts = {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > self._max_bytes:  # a body in chunks states no length
                raise too_large("the request", self._max_bytes)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if refusal := self._refusal(Headers(scope=scope)):
            return await JSONResponse({"detail": refusal.detail}, refusal.status_code)(
                scope, receive, secured
            )
        return await self._app(scope, counted, secured)

    def _refusal(self, headers: Headers) -> HTTPException | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(host):
            return HTTPException(400, f"the host {host!r} is not this service's; allow it with --allow-host")
        if origin is not None and origin not in (f"http://{host}", f"https://{host}", *self._origins):
            return HTTPException(
                403, f"pages from {origin!r} may not call this; allow it with --allow-origin"
            )
        if int(headers.get("content-length", 0)) > self._max_bytes:
            return too_large("the request", self._max_bytes)
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine (DNS rebinding), but never an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ip_address(name))
        except ValueError:
            return False
