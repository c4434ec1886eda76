# LangGraph Server needs grpcio-tools 1.81, which has no build for Python 3.15.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
# uv installs in a fraction of pip's time.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt

export LANGGRAPH_CLI_NO_ANALYTICS := 1

.PHONY: install demo test lint dev serve bench

install: .venv/.installed

$(BIN)/uv:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Python 3.14 or later is needed.")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[embedded,studio,dev]'
	touch $@

# The address is made up, so the demo never uses a mail server.
demo: install
	SEARCH_DIR=src/agent/samples SMTP_URL= EMAIL_FOLDER=runs/outbox $(BIN)/anyreact run \
		"Find out how tall the Varnholm lighthouse is, then email it to ada@example.com"

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint .venv-serve/.installed
	$(BIN)/pytest

# Without the flag, the development server runs one job at a time.
dev: install
	$(BIN)/langgraph dev --n-jobs-per-worker 50 $(ARGS)

HOST ?= 127.0.0.1
PORT ?= 2026

# An environment of its own holds only what a deployment installs.
.venv-serve/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv-serve
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-serve --constraint constraints.txt --editable '.[serve]'
	touch $@

# By default the server drops an idle connection at the very moment that the SDK may reuse it.
serve: .venv-serve/.installed
	REDIS_BROKER_ENABLED=true AEGRA_CHECKPOINT_DURABILITY=sync UVICORN_TIMEOUT_KEEP_ALIVE=75 \
		N_JOBS_PER_WORKER=50 \
		.venv-serve/bin/aegra serve --config langgraph.json --host $(HOST) --port $(PORT)

bench: install
	PYTHONPATH=. $(BIN)/python benchmarks/speed.py $(ARGS)
