"""Download the public corpora that the benchmarks read: ``python -m benchmarks.download DIR [NAME]...``.

A split is found in its archive by its checksum, not by its path. So nothing is written unless it is exactly
what the benchmarks were measured on, and no path in an archive decides where a file goes.
"""

from __future__ import annotations

import hashlib
import io
import tarfile
import tempfile
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

import click

SOURCES = Path(__file__).with_name("sources.toml")
SERVER = "https://github.com"
MAX_BYTES = 1 << 30
"""Of an archive, packed or unpacked. It is held in memory."""
TIMEOUT = 60
ANNOTATIONS = (".a1", ".a2", ".ann")

Files = dict[str, bytes]
"""A folder's contents by name."""


class DownloadError(Exception):
    """A corpus could not be had."""


@dataclass(frozen=True)
class Split:
    """A folder of annotated documents. ``only`` and ``without`` cut it out of a larger one."""

    sha256: str
    only: list[str] | None = None
    without: list[str] = field(default_factory=list)

    def select(self, files: Files) -> Files:
        """The files of its documents, which leaves out a folder's notes."""
        paths = list(map(PurePosixPath, files))
        stems = {path.stem for path in paths if path.suffix in ANNOTATIONS}.difference(self.without)
        if self.only is not None:
            stems.intersection_update(self.only)
        return {
            p.name: files[p.name] for p in paths if p.stem in stems and p.suffix in (".txt", *ANNOTATIONS)
        }

    def matches(self, files: Files) -> bool:
        return folder_digest(self.select(files)) == self.sha256


@dataclass(frozen=True)
class Source:
    """A corpus in a repository, and the checksums of its parts."""

    folder: str
    repository: str
    commit: str
    licence: str
    warning: str = ""
    licence_sha256: str = ""
    splits: dict[str, Split] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def folder_digest(files: Files) -> str:
    """Covers the names as well as the contents."""
    lines = [f"{digest(files[name])}  {name}\n" for name in sorted(files)]
    return digest("".join(lines).encode(errors="surrogateescape"))


def read_sources(path: Path = SOURCES) -> dict[str, Source]:
    sources = {}
    for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items():
        splits = {split: Split(**values) for split, values in table.pop("splits", {}).items()}
        sources[name] = Source(**table, splits=splits)
    return sources


def missing_parts(source: Source, folder: Path) -> list[str]:
    """The parts that are not in the corpus's folder yet. A part that is there must be right."""
    missing = []
    for name in [*source.splits, *source.files]:
        path = folder / name
        if not path.exists():
            missing.append(name)
            continue
        if name in source.splits:
            files = {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}
            right = Split(source.splits[name].sha256).matches(files)
        else:
            right = digest(path.read_bytes()) == source.files[name]
        if not right:
            raise DownloadError(f"{path} does not match its checksum; remove it to download it again")
    return missing


def fetch(url: str) -> bytes:
    try:
        with urlopen(url, timeout=TIMEOUT) as response:
            archive: bytes = response.read(MAX_BYTES + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise DownloadError(f"{url}: {error}") from None
    if len(archive) > MAX_BYTES:
        raise DownloadError(f"{url}: the archive is larger than {MAX_BYTES} bytes")
    return archive


def unpack(archive: bytes) -> list[Files]:
    """The folders in an archive and in those that it holds, since a corpus may be kept as released."""
    folders: dict[PurePosixPath, Files] = {}
    room = MAX_BYTES

    def members(packed: bytes) -> Iterator[tuple[PurePosixPath, bytes]]:
        nonlocal room
        with tarfile.open(fileobj=io.BytesIO(packed)) as tar:
            for member in tar:
                if (room := room - member.size - tarfile.BLOCKSIZE) < 0:
                    raise DownloadError(f"the archive unpacks to more than {MAX_BYTES} bytes")
                if member.isfile() and (file := tar.extractfile(member)):
                    yield PurePosixPath(member.name), file.read()

    try:
        for path, content in members(archive):
            nested = path.name.endswith(".tar.gz") and tarfile.is_tarfile(io.BytesIO(content))
            for inner, data in members(content) if nested else [(PurePosixPath(), content)]:
                folders.setdefault((path / inner).parent, {})[(path / inner).name] = data
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        raise DownloadError("the archive is damaged or cut short") from None
    return list(folders.values())


def find_parts(source: Source, names: list[str], folders: list[Files]) -> dict[str, Files | bytes]:
    """Each named part's contents, and the licence text if the archive has it."""
    by_digest = {digest(content): content for files in folders for content in files.values()}
    parts: dict[str, Files | bytes] = {}
    for name in names:
        found: Files | bytes | None
        if split := source.splits.get(name):
            found = next((split.select(files) for files in folders if split.matches(files)), None)
        else:
            found = by_digest.get(source.files[name])
        if found is None:
            raise DownloadError(f"nothing in the archive matches the checksum of {name}")
        parts[name] = found
    if source.licence_sha256 in by_digest:
        parts["LICENSE"] = by_digest[source.licence_sha256]
    return parts


def place(content: Files | bytes, path: Path) -> None:
    """Write a folder or a file so that it appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        draft = Path(scratch, path.name)
        if isinstance(content, bytes):
            draft.write_bytes(content)
        else:
            draft.mkdir()
            for name, data in content.items():
                (draft / name).write_bytes(data)
        draft.replace(path)


def download(source: Source, root: Path, server: str = SERVER) -> bool:
    """Complete a corpus under ``root``, and say whether anything had to be fetched."""
    folder = root / source.folder
    if missing := missing_parts(source, folder):
        archive = fetch(f"{server.rstrip('/')}/{source.repository}/archive/{source.commit}.tar.gz")
        for name, content in find_parts(source, missing, unpack(archive)).items():
            place(content, folder / name)
    return bool(missing)


@click.command()
@click.argument("root", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--server", default=SERVER, show_default=True, help="A mirror with the same archive paths.")
@click.option(
    "--sources",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=SOURCES,
    help="The list of corpora, in place of sources.toml.",
)
def main(root: Path, names: tuple[str, ...], server: str, sources: Path) -> None:
    """Download the public corpora, or the named ones, into DIR. What is there already is only checked."""
    known = read_sources(sources)
    if unknown := [name for name in names if name not in known]:
        raise click.UsageError(f"no download for {', '.join(unknown)}; choose from {', '.join(known)}")
    failed = []
    for name in names or known:
        source = known[name]
        click.echo(f"{name}: licence: {source.licence}. {source.warning}".rstrip(), err=True)
        try:
            outcome = "downloaded" if download(source, root, server) else "already there"
        except (DownloadError, OSError) as error:
            outcome = f"failed: {error}"
            failed.append(name)
        click.echo(f"{name}: {outcome}", err=True)
    if failed:
        raise click.ClickException(f"not downloaded: {', '.join(failed)}")


if __name__ == "__main__":
    main()
