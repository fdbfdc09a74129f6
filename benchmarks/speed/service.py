"""What the service and the spaCy component cost beside the library, on the GE09 devel abstracts."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from statistics import median, quantiles

import psutil

import fastem
from benchmarks.speed import inputs
from benchmarks.speed.client import ask, encode, serving
from benchmarks.speed.inputs import Bench
from benchmarks.speed.interfaces import events_in, pipeline
from benchmarks.speed.results import Figure, Table, cost, rate
from benchmarks.speed.timing import WALL, check, count_events, warm
from fastem.formats.record_writer import to_record

CLIENTS, BATCH = 32, 50
LONG = 3_000_000
"""Characters in the long request."""


def milliseconds(connection: HTTPConnection, body: bytes | None = None) -> float:
    start = time.perf_counter()
    ask(connection, body)
    return 1000 * (time.perf_counter() - start)


def alone(address: str, model: fastem.Model, texts: list[str], rounds: int) -> Iterator[Figure]:
    batches = [encode(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
    with closing(HTTPConnection(address)) as connection:
        times = [milliseconds(connection, encode(text)) for text in texts]
        library, service = warm(
            rounds,
            lambda: count_events(model.pipe(texts), len(texts)),
            lambda: sum(events_in(json.loads(ask(connection, batch))) for batch in batches),
            clock=WALL,
        )
    yield cost("One abstract alone, median", median(times), "ms")
    yield cost("One abstract alone, 95th percentile", quantiles(times, n=20)[-1], "ms")
    yield rate("The library", len(texts) / library, "abstracts a second")
    yield rate(f"Batches of {BATCH}", len(texts) / service, "abstracts a second")
    yield rate("Batches against the library", library / service, "of its speed")


def crowd(
    address: str, server: psutil.Process, model: fastem.Model, texts: list[str], seconds: int
) -> Iterator[Figure]:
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

    with ThreadPoolExecutor(CLIENTS) as pool:
        counts = pool.map(client, range(CLIENTS))
        for quarter in range(1, 5):
            time.sleep(seconds / 4)
            yield cost(f"Server memory, quarter {quarter}", server.memory_info().rss / 1e6, "MB")
    requests, errors, different = map(sum, zip(*counts, strict=True))
    check(requests > errors + different, "no request under load was answered rightly")
    yield rate(f"{CLIENTS} clients", requests / seconds, "requests a second", f"{requests:,} in {seconds} s")
    yield Figure("Errors", errors, "requests")
    yield Figure("Answers that differ from the library's", different, "requests")


def health(address: str, texts: list[str], size: int) -> Iterator[Figure]:
    text = "\n\n".join(texts)
    body, times = encode((text * (size // len(text) + 1))[:size]), []
    with closing(HTTPConnection(address)) as long, closing(HTTPConnection(address)) as short:
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(milliseconds, long, body)
            while not running.done():
                times.append(milliseconds(short))
                time.sleep(0.01)
        yield cost("One long text", running.result() / 1000, "s", f"{size:,} characters")
    yield cost("Health check meanwhile, median", median(times), "ms")
    yield cost("Health check meanwhile, slowest", max(times), "ms")


def component(model: fastem.Model, texts: list[str], rounds: int) -> Iterator[Figure]:
    nlp = pipeline()
    library, tokens, whole = warm(
        rounds,
        lambda: count_events(model.pipe(texts), len(texts)),
        lambda: sum(len(nlp.make_doc(text)) for text in texts),
        lambda: count_events((doc._ for doc in nlp.pipe(texts)), len(texts)),
    )
    for name, own in {"The library": library, "spaCy's tokenizer": tokens, "The pipeline": whole}.items():
        yield cost(name, 1000 * own / len(texts), "CPU ms an abstract")
    yield cost("The pipeline against the other two", whole / (library + tokens), "times their sum")


def measure(bench: Bench) -> Iterator[Table]:
    model, texts = fastem.load(), [d.text for d in bench.sample(inputs.corpus("GE09", "devel"))]
    rounds = 3 * bench.rounds  # they are short
    with serving() as (address, server):
        figures = [
            *alone(address, model, texts, rounds),
            *crowd(address, server, model, texts, bench.size(bench.seconds)),
            *health(address, texts, bench.size(LONG)),
        ]
    yield Table("The service, in wall time", figures)
    yield Table("The spaCy component", list(component(model, texts, rounds)), "CPU ms an abstract")
