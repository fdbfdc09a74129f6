"""Runs one page's examples, in order, in the working folder: ``python -m tests.docs.examples PAGE``."""

import ast
import copy
import doctest
import inspect
import io
import re
import shlex
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import ExitStack, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path

import click
import psutil

import fastem
from fastem.cli import main as cli
from tests.docs.pages import ROOT, blocks

NOT_RUN = {
    r"(python -m )?pip install |python -m venv ": "installs",
    r"make ": "installs, or runs these tests",
    r"wget |git clone ": "downloads",
    r"python -m benchmarks\.": "needs the public corpora, or downloads them",
    r"fastem train .*--syntax spacy:en_core_web_sm": "needs a downloaded pipeline",
}
"""How the commands start that are only checked, and why."""
NOT_IMPORTED = {"dask_jobqueue": "needs a SLURM cluster"}
"""A Python block that imports one of these is only checked."""

SERVERS = {
    "fastem serve": ("8000", ""),
    "dask scheduler": ("8786", "--dashboard-address 127.0.0.1:0"),
    "dask worker": (None, "--dashboard-address 127.0.0.1:0"),
}
"""Commands that run until the page ends: the port that the manual uses, and further options."""
DATA = {"text", "json", "toml", "csv", "tsv", "xml", "ini", "sql"}
"""Languages of blocks that are no programs. The tests of bulk runs try the SQL."""


def commands(code):
    """A shell block's commands. One may take several lines, as a loop or a here-document does."""
    pending = ""
    for line in code.splitlines(keepends=True):
        pending += line
        if not pending.strip() or pending.lstrip().startswith("#"):
            pending = ""
        elif not line.endswith("\\\n") and is_whole(pending):
            yield pending.strip()
            pending = ""
    assert not pending, f"bad shell syntax: {pending}"


def is_whole(command):
    return not subprocess.run(["bash", "-n"], input=command, capture_output=True, text=True).stderr


def transcript(code):
    """A console block's commands, each with its output."""
    before, *entries = re.split(r"^\$ ", code, flags=re.MULTILINE)
    assert entries and not before, "a console block starts with '$ '"
    for entry in entries:
        command = next(commands(entry + "\n"))
        yield command, entry.partition(command)[2]


def matches(shown, printed):
    """Whether output is as shown, apart from white space, decimal numbers and what ``...`` stands for."""
    shown, printed = (re.sub(r"\d+\.\d+", "0.0", " ".join(text.split())) for text in (shown, printed))
    return doctest.OutputChecker().check_output(
        re.sub(r" ?\.\.\. ?", "...", shown), printed, doctest.ELLIPSIS
    )


def check_command(command):
    """What can be known without running it: that its targets, extras, modules and options exist."""
    words = shlex.split(command.replace("\\\n", " "), comments=True)
    assert not {"&&", "||", "|", ";"} & set(words), f"a command that is not run stands alone: {command}"
    match words:
        case ["make", *targets]:
            known = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
            assert {t for t in targets if "=" not in t} <= set(known), f"no such target: {command}"
        case ["python", "-m", module, *arguments] if module.startswith("benchmarks."):
            is_package = hasattr(import_module(module), "__path__")
            parse(import_module(f"{module}.__main__" if is_package else module).main, arguments)
        case ["fastem", name, *arguments]:
            parse(cli.get_command(click.Context(cli), name), arguments)
        case _:
            project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
            for extras in re.findall(r"(?:\.|fastem)\[(.*?)\]", command):
                assert set(extras.split(",")) <= set(project["optional-dependencies"]), f"no extra: {command}"


def parse(command, arguments):
    """As the command would, except that its files need not exist."""
    command = copy.deepcopy(command)
    for parameter in command.params:
        if isinstance(parameter.type, click.Path):
            parameter.type.exists = False
    command.make_context(command.name, arguments)


def check_calls(tree):
    """That each call of a fastem function fits its signature."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (name := re.fullmatch(r"fastem\.(\w+)", ast.unparse(node.func))):
            inspect.signature(getattr(fastem, name[1])).bind(*node.args, **{k.arg: k for k in node.keywords})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def stop(server):
    """With its workers, which would otherwise outlive it."""
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.wait()


class Reader:
    """Follows one page: its Python blocks share their names, and its servers stay up to the end."""

    def __init__(self, page, servers):
        self.page, self.servers = page, servers
        self.names, self.ports = {"__name__": "__main__", "fastem": fastem}, {}

    def follow(self, block):
        if block.file:
            Path(block.file).parent.mkdir(parents=True, exist_ok=True)
            Path(block.file).write_text(block.code, "utf-8")
        elif block.language == "python":
            self.python(block)
        elif block.language == "sh":
            for command in commands(block.code):
                self.shell(command)
        elif block.language == "console":
            for command, shown in transcript(block.code):
                self.shell(command, shown)
        else:
            assert block.language in DATA, f"a block is sh, console, python or one of {sorted(DATA)}"

    def python(self, block):
        code = "\n" * (block.line - 1) + self.local(block.code)
        tree = ast.parse(code, str(self.page))
        if any(re.search(rf"^(from|import) {name}\b", code, re.MULTILINE) for name in NOT_IMPORTED):
            check_calls(tree)
            return
        for statement in tree.body:
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(ast.Module([statement], []), str(self.page), "exec"), self.names)
            below = "\n".join(code.split("\n")[statement.end_lineno :])
            if comment := re.match(r"(#.*\n)*", below)[0]:
                shown = re.sub(r"^#", "", comment, flags=re.MULTILINE)
                assert matches(shown, printed.getvalue()), f"shown:\n{shown}printed:\n{printed.getvalue()}"

    def shell(self, command, shown=None):
        if any(re.match(start, command) for start in NOT_RUN):
            check_command(command)
        elif name := next((name for name in SERVERS if command.startswith(name)), None):
            self.serve(command, *SERVERS[name])
        else:
            line = ["bash", "-euo", "pipefail", "-c", self.local(command)]
            run = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
            # A page may show a refusal, whose status is 1.
            assert run.returncode in ((0, 1) if shown else (0,)), f"{command}\n{run.stdout}"
            assert shown is None or matches(shown, run.stdout), f"{command}\nprinted:\n{run.stdout}"

    def serve(self, command, usual, options):
        words = [word for word in shlex.split(command, comments=True) if word != "&"] + options.split()
        if usual:
            self.ports[usual] = free_port()
            words += ["--port", usual]
        server = psutil.Popen(list(map(self.local, words)))
        self.servers.callback(stop, server)
        while usual:
            assert server.poll() is None, f"{command} ended"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.ports[usual])) == 0:
                    break
            time.sleep(0.05)

    def local(self, code):
        """The code with this run's ports. It may name no address but those."""
        for usual, port in self.ports.items():
            code = re.sub(rf"\b{usual}\b", str(port), code)
        for host, port in re.findall(r"(\w+://[\w.-]+|\blocalhost|\b127\.0\.0\.1)(?::(\d+))?", code):
            assert host.rpartition("/")[2] in ("127.0.0.1", "localhost"), f"another host: {code}"
            assert int(port or 0) in (0, *self.ports.values()), f"no server was started for: {code}"
        return code


def follow(page):
    with ExitStack() as servers:
        reader = Reader(page, servers)
        for block in blocks(page):
            try:
                reader.follow(block)
            except Exception as error:
                error.add_note(f"in the block at {page}:{block.line}")
                raise


if __name__ == "__main__":
    follow(Path(sys.argv[1]))
