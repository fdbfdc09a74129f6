import io
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from benchmarks import download
from benchmarks.download import digest, folder_digest, missing_parts, read_sources

TRAIN = {"1.txt": b"A binds.", "1.a1": b"T1\tProtein 0 1\tA\n", "1.a2": b""}
DEVEL = {"2.txt": b"B binds.", "2.a1": b"", "2.a2": b""}
WORDS, TERMS = b"A\tB-protein\n", b"Terms\n"
SOURCES = f"""
[Toy]
folder = "events/Toy"
repository = "owner/toy"
commit = "abc"
licence = "CC BY-NC"
warning = "NOT FOR COMMERCIAL USE."
licence_sha256 = "{digest(TERMS)}"
splits.train = {{ sha256 = "{folder_digest(TRAIN)}", without = ["2"] }}
splits.devel = {{ sha256 = "{folder_digest(DEVEL)}", only = ["2"] }}
files."ner/words.iob2" = "{digest(WORDS)}"
"""


def pack(files, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            tar.addfile(member)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


FILES = {
    **{f"toy-abc/data/{name}": content for name, content in (TRAIN | DEVEL).items()},
    "toy-abc/data/README.txt": b"Notes",
    "toy-abc/LICENSE": TERMS,
    "toy-abc/released.tar.gz": pack({"Other-name.iob2": WORDS}),
}


def tree(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command against a loopback server that holds the given archive, or none."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    served = tmp_path / "site/owner/toy/archive/abc.tar.gz"
    served.parent.mkdir(parents=True)
    (tmp_path / "sources.toml").write_text(SOURCES)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=tmp_path / "site"))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def invoke(archive, *names):
        served.unlink(missing_ok=True)
        if archive is not None:
            served.write_bytes(archive)
        options = [
            f"--server=http://127.0.0.1:{server.server_port}",
            f"--sources={tmp_path / 'sources.toml'}",
        ]
        return CliRunner().invoke(download.main, [str(tmp_path / "out"), *names, *options])

    yield invoke
    server.shutdown()
    server.server_close()


def test_lays_out_the_corpus_and_announces_its_terms(run, tmp_path):
    result = run(pack(FILES))
    assert result.exit_code == 0
    assert "CC BY-NC. NOT FOR COMMERCIAL USE." in result.stderr
    assert tree(tmp_path / "out/events/Toy") == {
        **{f"train/{name}": content for name, content in TRAIN.items()},
        **{f"devel/{name}": content for name, content in DEVEL.items()},
        "ner/words.iob2": WORDS,
        "LICENSE": TERMS,
    }


def test_checks_what_is_there_and_never_replaces_it(run, tmp_path):
    run(pack(FILES))
    assert "already there" in run(None).stderr
    edited = tmp_path / "out/events/Toy/train/1.txt"
    edited.write_text("mine")
    result = run(pack(FILES))
    assert (result.exit_code, edited.read_text()) == (1, "mine")
    assert "remove it" in result.stderr


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (None, "404"),
        (b"<html>", "damaged"),
        (pack(FILES)[:200], "damaged"),
        (pack(FILES | {"toy-abc/data/2.txt": b"changed"}), "checksum of devel"),
    ],
    ids=["missing", "not-an-archive", "cut-short", "changed"],
)
def test_a_bad_archive_writes_nothing(run, tmp_path, archive, cause):
    result = run(archive)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not (tmp_path / "out").exists()


def test_paths_and_links_in_the_archive_are_not_followed(run, tmp_path):
    strays = {"../stray.txt": b"x", str(tmp_path / "stray.txt"): b"x", "toy-abc/up/stray.txt": b"x"}
    assert run(pack(FILES | strays, [("toy-abc/up", str(tmp_path))])).exit_code == 0
    assert not list(tmp_path.rglob("stray.txt"))


def test_an_archive_that_unpacks_too_large_is_refused(run, monkeypatch):
    monkeypatch.setattr(download, "MAX_BYTES", 50_000)
    assert "unpacks to more than" in run(pack(FILES | {"big": bytes(60_000)})).stderr


def test_an_unknown_name_lists_the_choices(run):
    result = run(None, "Other")
    assert result.exit_code == 2
    assert "choose from Toy" in result.stderr


@pytest.mark.parametrize("name", read_sources())
def test_the_checksums_are_those_of_the_benchmark_data(data, name):
    source = read_sources()[name]
    assert missing_parts(source, data / source.folder) == []
