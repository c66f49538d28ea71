PYTHON ?= python3
BIN := .venv/bin
TABLES := tables/low.npy
REV ?= 84c3a8b
PYTEST := $(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal

# Only the modules that are used get bytecode, which the tests' many processes then share.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow warm lint reference bench compare

demo: .venv/core $(TABLES)
	$(BIN)/omaha-fast deal 1000000 --seed 1 -o .venv/deals.csv
	$(BIN)/omaha-fast eval .venv/deals.csv --hilo --describe -o .venv/scored.csv
	head -n 6 .venv/scored.csv

test: warm
	$(PYTEST) -m 'not slow'

# The exhaustive sweeps and the other long tests. With `test`, that is every test.
test-slow: warm
	$(PYTEST) -m slow

# Warming up first spares each test process from compiling the same kernels.
warm: .venv/dev $(TABLES)
	$(BIN)/omaha-fast warm-up

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

reference: .venv/dev
	$(BIN)/python tools/build_reference.py

bench: .venv/dev $(TABLES)
	$(BIN)/pytest -q benchmarks --benchmark-json .venv/benchmarks.json --benchmark-columns median
	$(BIN)/python benchmarks/report.py .venv/benchmarks.json

compare: .venv/dev $(TABLES)
	REV='$(REV)' $(BIN)/pytest -q benchmarks --compare --benchmark-json .venv/compared.json --benchmark-quiet
	$(BIN)/python benchmarks/report.py .venv/compared.json --print

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@ .venv/core

$(TABLES): build_tables.py tables/SHA256SUMS | $(BIN)/python
	$(BIN)/python build_tables.py
