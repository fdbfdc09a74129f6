#!/usr/bin/env bash
# Installs fastem in a clean environment for each Python and each of WAYS, and uses it from elsewhere.
# Usage, after scripts/wheels.sh: [WAYS="wheel sdist git"] scripts/check_install.sh PYTHON...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
: "${1:?name at least one Python}"
unset PYTHONPATH

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for python in "$@"; do
    for way in ${WAYS:-wheel sdist git}; do
        "$python" -m venv --clear "$work/env"
        pip=("$work/env/bin/pip" install --quiet --disable-pip-version-check --no-compile)
        case $way in
            wheel) CC=false CXX=false "${pip[@]}" --only-binary :all: --find-links "$root/dist" "$root"/dist/fastem-*.whl ;;
            sdist) "${pip[@]}" "$root"/dist/fastem-*.tar.gz ;;
            git) "${pip[@]}" "git+file://$root@$(git -C "$root" rev-parse HEAD)" ;;
            *) echo "there is no way $way; choose from wheel, sdist, git" >&2 && exit 2 ;;
        esac
        "$work/env/bin/python" "$root/scripts/try_installed.py"
        "$work/env/bin/fastem" --version
        echo "passed: $way on $("$python" --version)"
    done
done
