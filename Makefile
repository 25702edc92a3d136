PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DEBIAN_TOOLS := clang libclang-rt-dev llvm libc++-dev libc++abi-dev pypy3
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo quick test lint check strength bench soak peers toolchains windows

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/harness gen
	$(BIN)/harness judge reference/solutions/accepted/bfs.py
	$(BIN)/harness judge reference/solutions/wrong_answer/optional_jumps.py; test $$? -eq 1

quick: $(READY)
	$(BIN)/pytest --quiet --numprocesses 2 -m "not end_to_end"

test: $(READY)
	$(BIN)/pytest --numprocesses 3 --dist worksteal

check: $(READY)
	$(BIN)/harness check

strength: $(READY)
	$(BIN)/python -m benchmarks.strength
	$(BIN)/python -m benchmarks.slowest

bench: $(READY)
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.specs
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.cluster

soak: $(READY)
	$(BIN)/python -m benchmarks.soak

peers: $(READY)
	tests/peers.sh

.toolchains/conda:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge python=3.12 pip

toolchains: $(READY) .toolchains/conda
	dpkg --status $(DEBIAN_TOOLS) >/dev/null || $(AS_ROOT) apt-get install --yes $(DEBIAN_TOOLS)
	.toolchains/conda/bin/python -m pip install --quiet .
	$(BIN)/pytest --numprocesses 2 tests/toolchains.py

windows: $(READY)
	tests/windows.sh

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/windows harness/system/windows.py
	for template in python cpp testlib subtasks constructive interactive function; do (cd harness/templates/$$template && \
		../../../$(BIN)/mypy --config-file= --strict --explicit-package-bases \
		--cache-dir=../../../.mypy_cache/templates reference/*.py generators) || exit; done
	$(BIN)/lint-imports --no-cache
