PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-lowest test-old-python lint eval bench stress docs screenshots wheel-check

run: .venv/.run
	$(BIN)/brain demo

test: .venv/.dev
	$(BIN)/pytest -q -n auto

# The pictures are those of the newest versions, so they are left out.
test-lowest: .venv/.dev
	$(BIN)/uv venv -q --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip compile -q --python $(BIN)/python --resolution lowest-direct --only-binary :all: pyproject.toml -o .venv/lowest/pins.txt
	$(BIN)/uv pip install -q --python .venv/lowest -r .venv/lowest/pins.txt -e '.[test]'
	.venv/lowest/bin/pytest -q -n auto -m 'not picture'

# Before 3.11.5 the regex engine differs, and Debian 12 has 3.11.2. It borrows the packages of a 3.11 venv.
OLD_PYTHON ?= /usr/bin/python3.11
test-old-python: .venv/.dev
	@packages=$(abspath $(BIN)/../lib/python3.11/site-packages); \
	if [ -d "$$packages" ] && $(OLD_PYTHON) -V 2>/dev/null | grep -q ' 3\.11\.[0-4]$$'; then \
		PYTHONPATH="$(CURDIR):$$packages" $(OLD_PYTHON) -m pytest -q -n auto \
			$(wildcard tests/text tests/sources tests/markdown); \
	fi

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make eval ARGS="--semantic path/to/pairs.jsonl"
eval: .venv/.dev
	$(BIN)/python -m evaluation $(ARGS)

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

stress: .venv/.dev
	STRESS=1 $(BIN)/pytest -q tests/faults

docs: .venv/.dev
	$(BIN)/python -m scripts.reference

screenshots: .venv/.dev
	$(BIN)/python -m scripts.screenshots

wheel-check: .venv/.dev
	$(BIN)/python -m scripts.check_wheel

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	$(BIN)/python -m compileall -q brain_tui
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[dev,semantic]'
	$(BIN)/python -m compileall -q brain_tui
	touch $@ .venv/.run
