"""What an installation on another system relies on."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import fastem
from fastem.formats.extras import require

ROOT = Path(__file__).parents[1]
WITHOUT_POSIX = """
import os, signal, sys, warnings
import multiprocessing.resource_tracker, multiprocessing.synchronize  # which have a way for each system

for name in ("fork", "getuid", "killpg", "mkfifo", "sched_getaffinity", "O_NOFOLLOW", "fchmod"):
    vars(os).pop(name, None)
del signal.SIGALRM, signal.alarm
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
warnings.filterwarnings("error", category=EncodingWarning, module="fastem")
"""


def test_a_newcomers_steps_need_neither_posix_calls_nor_a_utf8_locale(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_POSIX)
    settings = {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONWARNDEFAULTENCODING": "1",
    }
    path = os.pathsep.join([str(tmp_path), str(Path(fastem.__file__).parents[1])])
    done = subprocess.run(
        [sys.executable, ROOT / "scripts" / "try_installed.py"],
        env=os.environ | settings | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "sitecustomize" not in done.stderr, done.stderr


def test_every_file_of_the_package_is_declared():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"][
        "package-data"
    ]
    packages = {
        ".".join(p.parent.relative_to(ROOT).parts): p.parent for p in ROOT.glob("fastem/**/__init__.py")
    }
    shipped = {
        file
        for name, folder in packages.items()
        for pattern in [*declared["*"], *declared.get(name, [])]
        for file in folder.glob(pattern)
    }
    data = {p for p in ROOT.glob("fastem/**/*.*") if p.suffix not in (".py", ".pyc", ".so", ".pyd")}
    assert data <= shipped


def test_a_missing_extra_is_named_with_its_command():
    with pytest.raises(fastem.FastemError, match=r'needs absent_module; run: pip install "fastem\[dask\]"'):
        require("dask", "json", "absent_module")
