PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures

run: .venv/installed
	@$(BIN)/probtui

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	@$(BIN)/python -m compileall -q solvers tui  # As pip has done for the peers.
	$(BIN)/python -m tests.bench $(ARGS)

pictures: .venv/installed-dev
	$(BIN)/python -m docs.pictures.draw

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"probtui needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[plot]'
	@$(BIN)/python -m compileall -q solvers tui
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
