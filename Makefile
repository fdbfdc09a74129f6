PYTHON ?= python3
BIN := .venv/bin
KERNELS := $(wildcard src/fastem/_kernels/*)

.PHONY: demo test browser

demo: .venv/installed
	$(BIN)/python examples/demo.py

test: .venv/installed browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(KERNELS)
	$(BIN)/mypy
	$(BIN)/pytest

# The browser tests drive Debian's Chromium.
browser:
	command -v chromium || { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-liberation; }

.venv/installed: pyproject.toml setup.py $(KERNELS)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
