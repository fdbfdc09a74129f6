"""Compiles the kernels, for the stable ABI. FASTEM_CHECKED=1 turns bounds checks on."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("FASTEM_CHECKED") == "1"
# Fused multiply-add rounds differently, and every CPU must give the same scores.
if sys.platform == "win32":
    FLAGS = ["/O2", "/fp:precise"]
else:
    OPTIMISATION = ["-O1", "-g1", "-D_GLIBCXX_ASSERTIONS"] if CHECKED else ["-O3", "-g0"]
    FLAGS = ["-std=c++17", "-ffp-contract=off", *OPTIMISATION]

kernels = [
    Extension(
        f"fastem._kernels.{path.stem}",
        [path.as_posix()],
        language="c++",
        extra_compile_args=FLAGS,
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
    )
    for path in sorted(Path("src/fastem/_kernels").glob("*.pyx"))
]
setup(
    ext_modules=cythonize(
        kernels,
        include_path=["src"],
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}, "bdist_wheel": {"py_limited_api": "cp311"}},
)
