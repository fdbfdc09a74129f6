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

# One copy of Cython's memoryview code for all the kernels is quicker to build, load and keep in cache.
SHARED = "fastem._kernels._shared"
sources = {
    f"fastem._kernels.{p.stem}": p.as_posix() for p in sorted(Path("src/fastem/_kernels").glob("*.pyx"))
}
kernels = [
    Extension(
        name,
        [source],
        language=None if name == SHARED else "c++",  # Cython refuses one for the shared module
        extra_compile_args=FLAGS,
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
    )
    for name, source in (sources | {SHARED: "_shared.cpp"}).items()
]
setup(
    ext_modules=cythonize(
        kernels,
        shared_utility_qualified_name=SHARED,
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
