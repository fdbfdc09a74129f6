"""What the service and the spaCy component cost beside the library: ``python -m benchmarks.service``."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from statistics import median, quantiles

import click
import psutil

import fastem
from benchmarks.common import events, show
from benchmarks.timing import drain
from fastem.cli import Command
from fastem.formats.record_writer import to_record

Row = list[object]
CLIENTS, BATCH = 32, 50
LONG = 3_000_000
"""Characters in the long request."""


@contextmanager
def serving(path: str | None) -> Iterator[tuple[str, psutil.Process]]:
    """The address and the process of a ``fastem serve`` on loopback."""
    line = [sys.executable, "-m", "fastem", "serve", "--port", "0", *(["-m", path] if path else [])]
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


def milliseconds(connection: HTTPConnection, body: bytes | None = None) -> float:
    start = time.perf_counter()
    ask(connection, body)
    return 1000 * (time.perf_counter() - start)


def encode(texts: str | list[str]) -> bytes:
    return json.dumps({"text": texts} if isinstance(texts, str) else [{"text": t} for t in texts]).encode()


def medians(rounds: int, *runs: Callable[[], float]) -> list[float]:
    """Each run's median. They take turns, after one round that fills the caches."""
    results = [[run() for run in runs] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*results[1:], strict=True)]


def alone(address: str, model: fastem.Model, texts: list[str], rounds: int) -> Iterator[Row]:
    batches = [encode(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
    with closing(HTTPConnection(address)) as connection:
        times = [milliseconds(connection, encode(text)) for text in texts]
        library, service = medians(
            rounds,
            lambda: drain(model.pipe(texts), time.perf_counter),
            lambda: drain((json.loads(ask(connection, batch)) for batch in batches), time.perf_counter),
        )
    yield ["One abstract alone, median, ms", median(times)]
    yield ["One abstract alone, 95th percentile, ms", quantiles(times, n=20)[-1]]
    yield ["The library, abstracts a second", len(texts) / library]
    yield [f"Batches of {BATCH}, abstracts a second", len(texts) / service]
    yield ["Batches, as a share of the library", library / service]


def crowd(
    address: str, server: psutil.Process, model: fastem.Model, texts: list[str], seconds: int
) -> list[Row]:
    expected = [to_record(document) for document in model.pipe(fastem.Document("1", text) for text in texts)]
    cases = list(zip(map(encode, texts), expected, strict=True))
    end = time.perf_counter() + seconds

    def client(first: int) -> tuple[int, int, int]:
        requests = errors = different = 0
        with closing(HTTPConnection(address, timeout=30)) as connection:
            for body, record in islice(cycle(cases), first, None):
                if time.perf_counter() > end:
                    break
                requests += 1
                try:
                    different += json.loads(ask(connection, body)) != record
                except (OSError, HTTPException):
                    errors += 1
                    connection.close()
        return requests, errors, different

    memory: list[Row] = []
    with ThreadPoolExecutor(CLIENTS) as pool:
        counts = pool.map(client, range(CLIENTS))
        for quarter in range(1, 5):
            time.sleep(seconds / 4)
            memory.append(
                [f"Server memory after {quarter * seconds / 4:g} s, MB", server.memory_info().rss / 1e6]
            )
    requests, errors, different = map(sum, zip(*counts, strict=True))
    return [
        [f"{CLIENTS} clients for {seconds} s, requests", requests],
        ["Errors", errors],
        ["Answers that differ from the library's", different],
        *memory,
    ]


def health(address: str, texts: list[str]) -> Iterator[Row]:
    text = "\n\n".join(texts)
    body, times = encode((text * (LONG // len(text) + 1))[:LONG]), []
    with closing(HTTPConnection(address)) as long, closing(HTTPConnection(address)) as short:
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(milliseconds, long, body)
            while not running.done():
                times.append(milliseconds(short))
                time.sleep(0.01)
        yield [f"A text of {LONG:,} characters, s", running.result() / 1000]
    yield ["Health check meanwhile, median, ms", median(times)]
    yield ["Health check meanwhile, slowest, ms", max(times)]


def component(path: str | None, model: fastem.Model, texts: list[str], rounds: int) -> Iterator[Row]:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("fastem", config={"model": path})
    library, tokens, whole = medians(
        rounds,
        lambda: drain(model.pipe(texts)),
        lambda: drain(map(nlp.make_doc, texts)),
        lambda: drain(doc._.events for doc in nlp.pipe(texts)),
    )
    yield ["The library, CPU ms an abstract", 1000 * library / len(texts)]
    yield ["spaCy's tokenizer, CPU ms an abstract", 1000 * tokens / len(texts)]
    yield ["The pipeline, CPU ms an abstract", 1000 * whole / len(texts)]
    yield ["The pipeline over the sum of the two", whole / (library + tokens)]


@click.command(cls=Command)
@click.option("-m", "--model", "path", metavar="MODEL", help="By default, the bundled model.")
@click.option("--seconds", type=click.IntRange(1), default=60, show_default=True, help="Of concurrent load.")
@click.option("--rounds", type=click.IntRange(1), default=9, show_default=True, help="Behind each ratio.")
def main(path: str | None, seconds: int, rounds: int) -> None:
    """Measure on the GE09 devel abstracts, sent as plain text."""
    model, texts = fastem.load(path), [d.text for d in fastem.read(events("GE09", "devel"), answers=False)]
    found = sum(len(document.events) for document in model.pipe(texts))
    heading: Row = ["Measure", "Value"]
    with serving(path) as (address, server):
        rows = [*alone(address, model, texts, rounds), *crowd(address, server, model, texts, seconds)]
        rows += health(address, texts)
    show(f"The service, on {len(texts)} abstracts in which the model finds {found} events", [heading, *rows])
    show("The spaCy component", [heading, *component(path, model, texts, rounds)])


if __name__ == "__main__":
    main()
