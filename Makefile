PYTHON ?= python3
BIN := .venv/bin
KERNELS := $(wildcard src/fastem/_kernels/*)

.PHONY: demo test models browser

demo: .venv/installed
	$(BIN)/python examples/demo.py

test: .venv/installed browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(KERNELS)
	$(BIN)/mypy
	$(BIN)/pytest

# Rebuilds the bundled model from the corpora in FASTEM_DATA.
models: .venv/installed
	$(BIN)/python -m benchmarks.bundle --train-syntax -o fastem/models/default --overwrite

# The browser tests drive Debian's Chromium.
browser:
	command -v chromium || { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-liberation; }

.venv/installed: pyproject.toml setup.py $(KERNELS)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
