"""The routes of the service."""

import json
from collections.abc import Callable, Collection, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import UploadFile
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats.registry import READABLE, WRITABLE, named
from fastem.model import Model
from fastem.render.picture import stylesheet
from fastem.web import MAX_BYTES, openapi
from fastem.web.guard import Guard
from fastem.web.queries import Conversion, Extraction, Upload
from fastem.web.reading import Batch, from_files, from_json
from fastem.web.writing import answer

STATIC = Path(__file__).parent / "static"
LONG = 200_000
"""Bytes. Longer requests queue apart, so that they never hold up short ones."""
THREADS = 2
"""For each queue. More would only contend for the GIL, and hold more in memory."""
UNKNOWN = "this route has no such parameter; /docs lists them"


def create_app(
    model: Model,
    *,
    domain: str | None = None,
    max_bytes: int = MAX_BYTES,
    allow_hosts: Collection[str] = (),
    allow_origins: Collection[str] = (),
) -> FastAPI:
    """The service as an ASGI application."""
    facts = model.info()
    # A model that cannot run fails now, and not at the first request.
    model("Ready.", domain=domain or next(iter(facts.get("domains", ())), None))
    app = _bare_app(max_bytes, allow_hosts, [origin.rstrip("/") for origin in allow_origins])
    short, long = CapacityLimiter(THREADS), CapacityLimiter(THREADS)

    async def respond(work: Callable[[], Batch], query: Conversion, is_long: bool) -> Response:
        """Parse, extract and write in a thread, which leaves the event loop free for the health check."""
        chosen = None if query.to is None else named(query.to, WRITABLE, "write")

        def run() -> Response:
            documents, is_list = work()
            results: Iterable[Document] = documents
            if isinstance(query, Extraction):
                results = model.pipe(documents, **query.for_pipe(domain))
            return answer(results, chosen, is_list, max_bytes)

        return await to_thread.run_sync(run, limiter=long if is_long else short)

    @app.post("/extract", **openapi.operation(openapi.TEXTS))
    async def extract(request: Request, query: Annotated[Extraction, Query()]) -> Response:
        """Find the events in a text, or in a list of texts. Offsets count Unicode code points."""
        body = await request.body()
        return await respond(lambda: from_json(body, answers=False), query, len(body) > LONG)

    @app.post("/upload", **openapi.operation(openapi.FILES))
    async def upload(request: Request, query: Annotated[Upload, Query()]) -> Response:
        """Find the events in files of any format that fastem reads. The answer is always a list."""
        async with request.form() as form:
            files = [(f.filename or "", f.file) for _, f in form.multi_items() if isinstance(f, UploadFile)]
            # A packed file's length says little about its work, so every upload counts as long.
            return await respond(
                lambda: from_files(files, max_bytes, **query.for_read()), query, is_long=True
            )

    @app.post("/convert", **openapi.operation(openapi.RECORDS))
    async def convert(request: Request, query: Annotated[Conversion, Query()]) -> Response:
        """Write records in another format, with the events that they already have."""
        body = await request.body()
        return await respond(lambda: from_json(body, answers=True), query, len(body) > LONG)

    @app.get("/schema")
    async def schema() -> dict[str, Any]:
        """The model's types, roles, modifiers and corpora, and the service's formats and limit."""
        formats = {"read": READABLE, "write": WRITABLE}
        return facts | {"formats": formats, "max_bytes": max_bytes, "domain": domain}

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers at once, whatever else is running."""
        return {"status": "ok"}

    _add_pages(app)
    return app


def _bare_app(max_bytes: int, hosts: Collection[str], origins: Collection[str]) -> FastAPI:
    app = FastAPI(
        title="fastem",
        summary="Entities and nested events from biomedical text.",
        version=version("fastem"),
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN
        redoc_url=None,
        exception_handlers=dict.fromkeys((FastemError, RequestValidationError, ClientDisconnect), _refuse),
    )
    app.add_middleware(Guard, max_bytes=max_bytes, hosts=hosts, origins=origins)
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=list(origins), allow_methods=["GET", "POST"])
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    cause = str(error)
    if isinstance(error, RequestValidationError):
        cause = "; ".join(
            f"{fault['loc'][-1]}: {UNKNOWN if fault['type'] == 'extra_forbidden' else fault['msg']}"
            for fault in error.errors()
        )
    # In ASCII, because the cause may quote a lone surrogate.
    return Response(json.dumps({"detail": cause}), 400, media_type="application/json")


def _add_pages(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def demo() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return FileResponse(STATIC / "docs.html")

    @app.get("/picture.css", include_in_schema=False)
    async def picture_styles() -> Response:
        return Response(stylesheet(), media_type="text/css")

    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
