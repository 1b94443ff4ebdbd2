# ONNX Runtime and Ray have no build for Python 3.15 yet.
PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet

# On Linux, PyPI's torch brings gigabytes of CUDA. Without an NVIDIA driver, take the CPU build.
TORCH ?= $(shell [ "$$(uname)" = Linux ] && ! command -v nvidia-smi >/dev/null && echo cpu)
CPU_INDEX := https://download.pytorch.org/whl/cpu

DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
SCRIPT := reviewmine/report/templates/report.js

.PHONY: example test lint

example: $(VENV)/installed
	$(BIN)/reviewmine analyze examples/invented-espresso-machine.csv -o out/example

test: $(VENV)/installed-dev
	$(BIN)/pytest

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(DENO) lint $(SCRIPT)
	$(DENO) fmt --check --line-width 100 $(SCRIPT)

$(VENV)/installed: pyproject.toml .python-version
	@echo "Installing into $(VENV). This takes a few minutes, once."
	$(PYTHON) -m venv $(VENV)
ifeq ($(TORCH),cpu)
	$(PIP) torch --index-url $(CPU_INDEX) --retries 1 2>/dev/null \
	    || echo "PyTorch's CPU index is out of reach, so torch comes from PyPI."
endif
	$(PIP) --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(PIP) --editable '.[dev]'
	touch $@

$(VENV)/installed-lint: $(VENV)/installed-dev
	$(PIP) --editable '.[lint]'
	touch $@
