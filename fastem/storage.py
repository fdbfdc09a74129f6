"""The model folder: a JSON manifest, and a memory-mapped safetensors file for each part.

A part is a tree of JSON values and arrays. The manifest holds the tree, with a reference in place of
each array. It also holds a checksum of each file and, after format 1, of its own content.
"""

from __future__ import annotations

import hashlib
import json
import mmap
import os
import shutil
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from fastem import format1
from fastem.errors import FastemError, ModelError
from fastem.interrupts import tidying

Tree = dict[str, Any]

FORMAT = 2
MANIFEST = "manifest.json"
PARTS = ("syntax", "entities", "lexicon", "events")
_FILES = {MANIFEST, *(f"{part}.safetensors" for part in PARTS)}
_SELF = "manifest"
_KINDS = {"I": "int", "U": "uint", "F": "float"}


def check_destination(folder: str | Path, overwrite: bool) -> None:
    """Refuse a place where saving would destroy something."""
    folder = Path(folder)
    if blocking := next((p for p in folder.parents if p.exists() and not p.is_dir()), None):
        raise FastemError(f"{blocking} is a file, so it cannot hold the model {folder}")
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not _holds_only_a_model(folder):
        raise FastemError(f"{folder} exists and holds something other than a model; choose another place")
    if not overwrite:
        raise FastemError(f"{folder} already holds a model; use --overwrite (overwrite=True) to replace it")


def _holds_only_a_model(folder: Path) -> bool:
    """A damaged model counts, but another program's ``manifest.json`` does not."""
    manifest = folder / MANIFEST
    if not manifest.is_file() or not all(p.name in _FILES and p.is_file() for p in folder.iterdir()):
        return False
    return any(folder.glob("*.safetensors")) or b'"checksums"' in manifest.read_bytes()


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
    if FORMAT > 1:
        manifest["checksums"][_SELF] = zlib.crc32(json.dumps(manifest).encode())
    return files | {MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"}


def name_of(manifest: bytes) -> str:
    """A model's name. The manifest holds the checksums of the weights, so it stands for the whole."""
    return f"fastem-{hashlib.blake2b(manifest, digest_size=6).hexdigest()}"


def save(folder: str | Path, parts: dict[str, Tree], overwrite: bool = False) -> None:
    """Write a whole model, or nothing."""
    check_destination(folder, overwrite)
    target, files = Path(os.path.realpath(folder)), encode(parts)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=target.parent, prefix=".fastem-"))
    new, old = scratch / "new", scratch / "old"

    def tidy() -> None:
        if old.exists() and not target.exists():  # stopped between the two renamings
            old.rename(target)
        shutil.rmtree(scratch, ignore_errors=True)

    with tidying(tidy):
        new.mkdir()
        for name, content in files.items():
            with (new / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        if target.exists():
            target.rename(old)
        new.rename(target)


def load(folder: str | Path) -> tuple[str, dict[str, Tree]]:
    """A model's name, and its parts with their arrays mapped."""
    path = Path(folder, MANIFEST)
    if not path.is_file():
        raise ModelError(f"{folder} is not a model: it has no {MANIFEST}")
    content, parts = path.read_bytes(), {}
    try:
        manifest = _checked(json.loads(content), path)
        for name in filter(manifest.__contains__, PARTS):
            checksum = manifest["checksums"].get(name)
            arrays = {} if checksum is None else _map(Path(folder, f"{name}.safetensors"), checksum)
            parts[name] = _attach(manifest[name], arrays)
    except RecursionError:
        raise ModelError(f"the model in {folder} is damaged: its values are nested too deeply") from None
    if manifest["format"] == 1:
        format1.check(parts, format1.LAYOUT)
    return name_of(content), parts


def _checked(manifest: Tree, path: Path) -> Tree:
    version = manifest.get("format")
    if type(version) is not int or version < 1:
        raise ModelError(f"{path} is damaged or is not fastem's: it has no format number")
    if version > FORMAT:
        raise ModelError(f"{path.parent} has model format {version}; it needs a newer fastem")
    checksums = manifest["checksums"]
    if not checksums.keys() <= {_SELF, *manifest}:
        raise ModelError(f"{path} is damaged: it has the checksum of a part that it lacks")
    if _SELF in checksums and checksums.pop(_SELF) != zlib.crc32(json.dumps(manifest).encode()):
        raise ModelError(f"{path} is damaged or has been edited: its content does not match its checksum")
    return manifest


def _map(path: Path, checksum: int) -> Tree:
    """A file's arrays, in place: the safetensors loader would copy them."""
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if zlib.crc32(content) != checksum:
        raise ModelError(f"{path} is damaged: its checksum differs from the manifest's")
    start = 8 + int.from_bytes(content[:8], "little")
    data = np.frombuffer(content, np.uint8, offset=start)
    arrays = {
        name: data[slice(*entry["data_offsets"])]
        .view(_KINDS[entry["dtype"][0]] + entry["dtype"][1:])
        .reshape(entry["shape"])
        for name, entry in json.loads(content[8:start]).items()
    }
    for name, array in arrays.items():
        if not array.flags.aligned or (array.dtype.kind == "f" and not np.isfinite(array).all()):
            raise ModelError(f"{path} is damaged: {name} is not an array of numbers")
    return arrays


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
