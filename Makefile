PYTHON ?= python3
BIN := .venv/bin
# uv installs in a fraction of pip's time.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt

export LANGGRAPH_CLI_NO_ANALYTICS := 1

.PHONY: install demo test lint dev bench

install: .venv/.installed

$(BIN)/uv:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[embedded,studio,dev]'
	touch $@

# The address is made up, so the demo never uses a mail server.
demo: install
	SEARCH_DIR=src/agent/samples SMTP_URL= $(BIN)/anyreact run \
		"Find out how tall the Varnholm lighthouse is, then email it to ada@example.com"

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint
	$(BIN)/pytest

# Without the flag, the development server runs one job at a time.
dev: install
	$(BIN)/langgraph dev --n-jobs-per-worker 50 $(ARGS)

bench: install
	$(BIN)/python benchmarks/load.py
