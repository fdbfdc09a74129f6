PYTHON ?= python3
BIN := .venv/bin
KERNELS := $(wildcard src/fastem/_kernels/*)

PYTHONS ?= python3.11 python3.12 python3.13
WAYS ?= wheel sdist git

.PHONY: demo test sanitize fuzz wheels check-install models browser

demo: .venv/installed
	$(BIN)/python examples/demo.py

test: .venv/installed browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(KERNELS)
	$(BIN)/mypy
	$(BIN)/pytest

# The tests, or those in TESTS, on kernels built with bounds checks and AddressSanitizer.
sanitize: .venv/installed
	scripts/sanitize.sh $(BIN)/python $(TESTS)

fuzz: .venv/installed
	FASTEM_FUZZ=$(or $(EXAMPLES),2000) $(BIN)/pytest tests/fuzz

wheels:
	scripts/wheels.sh $(PYTHON)

# Installs what `make wheels` built, and the last commit, in a clean environment of each of PYTHONS.
check-install:
	WAYS="$(WAYS)" scripts/check_install.sh $(PYTHONS)

# Rebuilds the bundled model from the corpora in FASTEM_DATA.
models: .venv/installed
	$(BIN)/python -m benchmarks.bundle --train-syntax -o fastem/models/default --overwrite

# The browser tests drive Debian's Chromium, and the manual's examples call curl.
browser:
	command -v chromium && command -v curl || { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium curl fonts-liberation; }

# A kernel built for one Python would be imported in place of the one for the stable ABI.
.venv/installed: pyproject.toml setup.py $(KERNELS)
	rm -f fastem/_kernels/*.cpython-*.so
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
