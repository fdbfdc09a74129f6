import os
import shlex
import shutil
import subprocess
import sys

import click
import psutil
import pytest

from tests.docs import examples
from tests.docs.fixtures import write_fixtures
from tests.docs.pages import PAGES, ROOT, blocks

TOOLS = "bash cat cp cut grep gzip head ls mkdir mv rm sed sort tail wc".split()
"""With curl and the Python programs, all that an example finds on its PATH."""


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    write_fixtures(folder)
    return folder


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    folder, python = tmp_path_factory.mktemp("bin"), shlex.quote(sys.executable)
    assert shutil.which("curl"), "the service's examples need curl on the PATH"
    scripts = {name: shutil.which(name) for name in TOOLS} | {
        "python": python,
        "fastem": f"{python} -m fastem",
        "dask": f"{python} -m dask",
        "curl": f"{shutil.which('curl')} --fail-with-body --no-progress-meter",
    }
    for name, command in scripts.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (folder / name).chmod(0o755)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page))], ids=lambda page: page.name)
def test_the_examples_run(page, files, programs, tmp_path):
    environment = {
        "PATH": str(programs),
        "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests/docs/offline")]),
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "HOME": str(tmp_path),
        "TMPDIR": str(tmp_path),
        "REFUSED_HOSTS": str(tmp_path / "refused"),
    }
    folder = shutil.copytree(files, tmp_path / "work")
    command = [sys.executable, "-m", "tests.docs.examples", page]
    reader = psutil.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL)
    try:
        assert reader.wait(600) == 0
    finally:
        if reader.is_running():
            examples.stop(reader)
    assert not (tmp_path / "refused").exists(), (tmp_path / "refused").read_text()


@pytest.mark.parametrize(
    ("language", "code", "cause"),
    [
        ("python", "print(1)\n# 2", "printed"),
        ("python", "import dask_jobqueue\nfastem.load(colour=1)", "colour"),
        ("console", "$ echo one\ntwo", "printed"),
        ("sh", "true\nfalse | cat", "false"),
        ("sh", "echo 'open", "syntax"),
        ("sh", "make nothing", "no such target"),
        ("sh", "make demo && false", "stands alone"),
        ("sh", 'pip install ".[nothing]"', "no extra"),
        ("sh", "python -m benchmarks.speed --nothing", "No such option"),
        ("sh", "echo 127.0.0.1:8000", "no server"),
        ("bash", "true", "a block is"),
    ],
)
def test_a_wrong_example_is_caught(language, code, cause, tmp_path):
    (tmp_path / "page.md").write_text(f"```{language}\n{code}\n```\n")
    with pytest.raises((AssertionError, TypeError, click.UsageError), match=cause):
        examples.follow(tmp_path / "page.md")
