#!/usr/bin/env bash
# Builds into dist/ the sdist, a manylinux wheel from it, and a wheel of liblinear-official.
# Usage: scripts/wheels.sh PYTHON
set -euo pipefail
cd "$(dirname "$0")/.."
readonly MAX_BYTES=50000000

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" -m venv "$work/tools"
bin=$work/tools/bin
"$bin/pip" install --quiet "auditwheel>=6.4" build wheel

# A list of sources from an earlier build would be added to this one's.
rm -rf fastem.egg-info
"$bin/python" -m build --outdir "$work/built"
liblinear=$(grep -o 'liblinear-official[<>=][^"]*' pyproject.toml)
"$bin/pip" wheel --quiet --no-deps --wheel-dir "$work/built" "$liblinear"
for wheel in "$work"/built/*.whl; do
    "$bin/auditwheel" repair --patcher none --wheel-dir "$work/repaired" "$wheel"
done
# liblinear is a plain shared library that ctypes loads, so one wheel serves every Python.
"$bin/wheel" tags --remove --python-tag py3 --abi-tag none "$work"/repaired/liblinear*.whl

size=$(cat "$work"/repaired/fastem-*.whl | wc -c)
if ((size > MAX_BYTES)); then
    echo "the wheel has $size bytes; the limit is $MAX_BYTES" >&2
    exit 1
fi
mkdir -p dist
rm -f dist/fastem-* dist/liblinear_official-*
mv "$work"/built/*.tar.gz "$work"/repaired/*.whl dist
ls -l dist
