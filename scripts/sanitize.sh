#!/usr/bin/env bash
# Runs the tests in a copy of the tree, on kernels built by GCC with bounds checks and AddressSanitizer.
# Usage: scripts/sanitize.sh PYTHON [PYTEST ARGUMENT...], where PYTHON has the dev extra.
set -euo pipefail
python=$("$1" -c 'import sys; print(sys.executable)')
shift
cd "$(dirname "$0")/.."
copy=$PWD/build/sanitized
export FASTEM_DATA=${FASTEM_DATA:-$PWD/../shared/data}

# Only the build folder stays from the last run, so that unchanged kernels are not compiled again.
mkdir -p "$copy"
find "$copy" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -x -C "$copy"
cd "$copy"

flags="-fsanitize=address -fno-omit-frame-pointer"
FASTEM_CHECKED=1 CFLAGS=$flags CXXFLAGS=$flags LDFLAGS=$flags "$python" setup.py --quiet build_ext --inplace

# Python itself is not instrumented, so the runtime must be loaded first, and with it C++'s exceptions.
preload="$(${CXX:-g++} -print-file-name=libasan.so) $(${CXX:-g++} -print-file-name=libstdc++.so)"
# A failed bounds check in a function that cannot raise shows as an unraisable exception.
LD_PRELOAD=$preload ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc PYTHONPATH=$copy \
    "$python" -m pytest --capture=sys -W error::pytest.PytestUnraisableExceptionWarning \
    -m "not unsanitized" --ignore tests/web/test_browser.py "$@"
