"""The model folder: a JSON manifest, and a memory-mapped safetensors file for each part.

A part is a tree of JSON values and arrays. The manifest holds the tree, with a reference in place of
each array.
"""

from __future__ import annotations

import hashlib
import json
import mmap
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from fastem.errors import FastemError, ModelError

Tree = dict[str, Any]

FORMAT = 2
MANIFEST = "manifest.json"
PARTS = ("syntax", "entities", "lexicon", "events")
_FILES = {MANIFEST, *(f"{part}.safetensors" for part in PARTS)}
_KINDS = {"I": "int", "U": "uint", "F": "float"}


def check_destination(folder: str | Path, overwrite: bool) -> None:
    """Refuse a place where saving would destroy something."""
    folder = Path(folder)
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / MANIFEST).is_file() or any(path.name not in _FILES for path in folder.iterdir()):
        raise FastemError(f"{folder} exists and holds something other than a model; choose another place")
    if not overwrite:
        raise FastemError(f"{folder} already holds a model; use --overwrite (overwrite=True) to replace it")


def encode(parts: dict[str, Tree]) -> dict[str, bytes]:
    """The content of each of a model's files."""
    import safetensors.numpy

    files, manifest = {}, dict[str, Any](format=FORMAT, checksums={})
    for name in filter(parts.__contains__, PARTS):
        arrays: Tree = {}
        manifest[name] = _detach(parts[name], name, arrays)
        if arrays:
            content = files[f"{name}.safetensors"] = safetensors.numpy.save(arrays)
            manifest["checksums"][name] = zlib.crc32(content)
    return files | {MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"}


def name_of(manifest: bytes) -> str:
    """A model's name. The manifest holds the checksums of the weights, so it stands for the whole."""
    return f"fastem-{hashlib.blake2b(manifest, digest_size=6).hexdigest()}"


def save(folder: str | Path, parts: dict[str, Tree], overwrite: bool = False) -> None:
    """Write a whole model, or nothing."""
    check_destination(folder, overwrite)
    folder = Path(folder).resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fastem-") as scratch:
        new = Path(scratch, "new")
        new.mkdir()
        for name, content in encode(parts).items():
            (new / name).write_bytes(content)
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        new.rename(folder)


def load(folder: str | Path) -> tuple[str, dict[str, Tree]]:
    """A model's name, and its parts with their arrays mapped."""
    path = Path(folder, MANIFEST)
    if not path.is_file():
        raise ModelError(f"{folder} is not a model: it has no {MANIFEST}")
    manifest = json.loads(content := path.read_bytes())
    if manifest["format"] > FORMAT:
        raise ModelError(f"{folder} has model format {manifest['format']}; it needs a newer fastem")
    parts = {}
    for name in filter(manifest.__contains__, PARTS):
        checksum = manifest["checksums"].get(name)
        arrays = {} if checksum is None else _map(Path(folder, f"{name}.safetensors"), checksum)
        parts[name] = _attach(manifest[name], arrays)
    return name_of(content), parts


def _map(path: Path, checksum: int) -> Tree:
    """A file's arrays, in place: the safetensors loader would copy them."""
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if zlib.crc32(content) != checksum:
        raise ModelError(f"{path} is damaged: its checksum differs from the manifest's")
    start = 8 + int.from_bytes(content[:8], "little")
    data = np.frombuffer(content, np.uint8, offset=start)
    return {
        name: data[slice(*entry["data_offsets"])]
        .view(_KINDS[entry["dtype"][0]] + entry["dtype"][1:])
        .reshape(entry["shape"])
        for name, entry in json.loads(content[8:start]).items()
    }


def _detach(value: Any, name: str, arrays: Tree) -> Any:
    if isinstance(value, np.ndarray):
        arrays[name] = np.ascontiguousarray(value)
        return {"$array": name}
    if isinstance(value, dict):
        return {key: _detach(item, f"{name}.{key}", arrays) for key, item in value.items()}
    if isinstance(value, list):
        return [_detach(item, f"{name}.{i}", arrays) for i, item in enumerate(value)]
    return value


def _attach(value: Any, arrays: Tree) -> Any:
    if isinstance(value, dict):
        if "$array" in value:
            return arrays[value["$array"]]
        return {key: _attach(item, arrays) for key, item in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [_attach(item, arrays) for item in value]
    return value
