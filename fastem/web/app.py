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
from fastem.web.reading import from_files, from_json
from fastem.web.writing import answer

STATIC = Path(__file__).parent / "static"
LONG = 200_000
"""Bytes. Longer requests queue apart, so that they never hold up short ones."""
THREADS = 2
"""For each queue. More would only contend for the GIL, and hold more in memory."""

To = Annotated[str | None, Query(description=f"A format in place of JSON: {', '.join(WRITABLE)}.")]
From = Annotated[str | None, Query(alias="from", description=f"One of {', '.join(READABLE)}.")]
Mode = Annotated[str, Query(description="Whose entities to use: auto, given or predict.")]
Types = Annotated[str, Query(description="Event types to keep, with commas between.")]
Domain = Annotated[str | None, Query(description="The corpus to follow, for a model that depends on one.")]
Encoding = Annotated[str, Query(pattern=r"^[\w-]+$", description="Of the files.")]


def create_app(
    model: Model,
    *,
    domain: str | None = None,
    max_bytes: int = MAX_BYTES,
    allow_hosts: Collection[str] = (),
    allow_origins: Collection[str] = (),
) -> FastAPI:
    """The service as an ASGI application."""
    facts, usual_domain = model.info(), domain
    # A model that cannot run fails now, and not at the first request.
    model("Ready.", domain=domain or next(iter(facts.get("domains", ())), None))
    app = _bare_app(max_bytes, allow_hosts, [origin.rstrip("/") for origin in allow_origins])
    short, long = CapacityLimiter(THREADS), CapacityLimiter(THREADS)

    async def respond(
        size: int, to: str | None, work: Callable[[], tuple[Iterable[Document], bool]]
    ) -> Response:
        """Parse, extract and write in a thread, which leaves the event loop free for the health check."""
        chosen = None if to is None else named(to, WRITABLE, "write")

        def run() -> Response:
            documents, is_list = work()
            return answer(documents, chosen, is_list, max_bytes)

        return await to_thread.run_sync(run, limiter=long if size > LONG else short)

    def extracted(documents: list[Document], mode: str, types: str, domain: str | None) -> Iterable[Document]:
        wanted = [name.strip() for name in types.split(",") if name.strip()] or None
        return model.pipe(documents, entities=mode, domain=domain or usual_domain, types=wanted)

    @app.post("/extract", **openapi.operation(openapi.TEXTS))
    async def extract(
        request: Request, to: To = None, entities: Mode = "auto", types: Types = "", domain: Domain = None
    ) -> Response:
        """Find the events in a text, or in a list of texts. Offsets count Unicode code points."""
        body = await request.body()

        def work() -> tuple[Iterable[Document], bool]:
            documents, is_list = from_json(body, answers=False)
            return extracted(documents, entities, types, domain), is_list

        return await respond(len(body), to, work)

    @app.post("/upload", **openapi.operation(openapi.FILES))
    async def upload(
        request: Request,
        source: From = None,
        encoding: Encoding = "utf-8",
        to: To = None,
        entities: Mode = "auto",
        types: Types = "",
        domain: Domain = None,
    ) -> Response:
        """Find the events in files of any format that fastem reads. The answer is always a list."""
        async with request.form() as form:
            files = [(f.filename or "", f.file) for _, f in form.multi_items() if isinstance(f, UploadFile)]
            if not files:
                raise FastemError(
                    "send one or more files as multipart/form-data, as with curl -F files=@a.txt"
                )
            # A packed file's length says little about its work, so every upload counts as long.
            return await respond(
                LONG + 1,
                to,
                lambda: (
                    extracted(from_files(files, source, encoding, max_bytes), entities, types, domain),
                    True,
                ),
            )

    @app.post("/convert", **openapi.operation(openapi.RECORDS))
    async def convert(request: Request, to: To = None) -> Response:
        """Write records in another format, with the events that they already have."""
        body = await request.body()
        return await respond(len(body), to, lambda: from_json(body, answers=True))

    @app.get("/schema")
    async def schema() -> dict[str, Any]:
        """The model's types, roles, modifiers and corpora, and the service's formats and limit."""
        formats = {"read": READABLE, "write": WRITABLE}
        return facts | {"formats": formats, "max_bytes": max_bytes, "domain": usual_domain}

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
        cause = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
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
