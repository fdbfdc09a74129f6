"""What a figure was measured on."""

from __future__ import annotations

import os
import platform
import re
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import psutil

import fastem
from benchmarks.speed.timing import YARDSTICK

PACKAGES = f"fastem numpy lxml liblinear-official spacy {YARDSTICK} python-crfsuite scikit-learn".split()


def machine() -> dict[str, object]:
    processor = platform.processor()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    return {
        "processor": processor,
        "cores": os.cpu_count(),
        "gigabytes": round(psutil.virtual_memory().total / 1e9),
        "system": f"{platform.system()} {platform.machine()}",
    }


def versions() -> dict[str, str]:
    found = {"python": platform.python_version(), "model": fastem.load().name}
    with suppress(OSError, subprocess.CalledProcessError):
        line, here = ["git", "describe", "--always", "--dirty"], Path(__file__).parent
        found["commit"] = subprocess.check_output(line, cwd=here, stderr=subprocess.DEVNULL).decode().strip()
    for name in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
