"""Ctrl-C stops every command within two seconds, with no traceback, stray process or half a file."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import psutil
import pytest

import fastem
from tests import toy
from tests.entities import samples
from tests.stored.output import STORED

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group"),
    pytest.mark.unsanitized,
]
OLD = STORED / "format-1"
SMALL = ["-m", OLD / "multiple", "--ner", OLD / "crf"]

# Run by the command and by each of its workers. The function named by STALL says that it was reached, and
# then spends a minute in native code that does not look for signals, as it might on a large input.
STALLING = """
import hashlib, importlib, os, pathlib, pkgutil, signal

def stall(*arguments, **keywords):
    pathlib.Path(os.environ["REACHED"]).touch()
    hashlib.pbkdf2_hmac("sha256", b"", b"", 3 * 10**8)

owner, name = os.environ["STALL"].rsplit(".", 1)
setattr(pkgutil.resolve_name(owner), name, stall)
if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    from fastem.cli import main
    main()
"""


@pytest.fixture
def folder(tmp_path):
    work = tmp_path / "work"
    fastem.write(toy.corpus("d", 10), work / "in.jsonl")
    (work / "in.conllu").write_text(f"{samples.CONLLU}\n" * 20)
    (work / "old.jsonl").write_text("old")
    fastem.load(OLD / "syntax").save(work / "model")
    return work


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def running(folder, stall, *arguments):
    (folder.parent / "command.py").write_text(STALLING)
    with subprocess.Popen(
        [sys.executable, folder.parent / "command.py", *arguments],
        cwd=folder,
        env=os.environ | {"STALL": stall, "REACHED": str(folder.parent / "reached")},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def interrupt(process, ready):
    """Signal the whole group, as a terminal does, as soon as ``ready`` says so."""
    deadline = time.monotonic() + 120
    while not ready():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    process.wait(2)
    # Workers share the pipe, so it ends only once they have.
    assert "Traceback" not in process.communicate(timeout=10)[1]


def workers(process):
    found = psutil.Process(process.pid).children()
    return [child for child in found if re.search("spawn_main|LokyProcess", " ".join(child.cmdline()))]


TRAINING = ["--syntax", OLD / "syntax", "-o", "model", "--overwrite"]
EXTRACTING = ["extract", "in.jsonl", *SMALL, "-o", "old.jsonl", "--overwrite"]
PIPELINE = "fastem.pipeline:Pipeline.__call__"


@pytest.mark.parametrize(
    ("stall", "arguments"),
    [
        (PIPELINE, EXTRACTING),
        (PIPELINE, [*EXTRACTING, "--workers", "2"]),
        ("liblinear.liblinear:liblinear.train", ["train", "in.jsonl", *TRAINING]),
        ("fastem._kernels.crf.Learner", ["train-ner", "in.jsonl", *TRAINING, "--workers", "2"]),
        ("os.fsync", ["train-syntax", "in.conllu", "-o", "model", "--overwrite"]),
    ],
    ids=["extract", "extract in threads", "liblinear", "crf in threads", "saving"],
)
def test_a_command_in_native_code(folder, stall, arguments):
    before = contents(folder)
    with running(folder, stall, *arguments) as process:
        interrupt(process, (folder.parent / "reached").exists)
    assert process.returncode == 1
    assert contents(folder) == before


def test_bulk_workers_while_they_write(folder):
    with running(folder, "os.fsync", "bulk", "in.jsonl", *SMALL, "-o", "out", "--workers", "2") as process:
        interrupt(process, (folder.parent / "reached").exists)
    assert [path.name for path in (folder / "out").rglob("*") if path.is_file()] == ["ledger.sqlite"]
    assert fastem.run_bulk(folder / "in.jsonl", folder / "out", model=SMALL[1], ner=SMALL[3]).documents == 10


@pytest.mark.parametrize(
    "arguments",
    [["bulk", "in.jsonl", *SMALL, "-o", "out"], ["train", "in.jsonl", *TRAINING]],
    ids=lambda a: a[0],
)
def test_workers_that_are_still_starting(folder, arguments):
    before = contents(folder / "model")
    with running(folder, "os.fsync", *arguments, "--workers", "2") as process:
        # NumPy is among the first modules that a worker imports.
        interrupt(process, lambda: any("numpy" in m.path for w in workers(process) for m in w.memory_maps()))
    assert process.returncode == 1
    assert contents(folder / "model") == before


def test_the_service_during_a_request(folder):
    with running(folder, "fastem.model:Model.pipe", "serve", *SMALL, "--port", "0") as process:
        port = int(re.search(r":(\d+)/", process.stderr.readline())[1])
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            body = json.dumps({"text": "p53 binds."})
            connection.request("POST", "/extract", body, {"Content-Type": "application/json"})
            interrupt(process, (folder.parent / "reached").exists)
    assert process.returncode == 1
