PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test lint bench install

run: install
	$(BIN)/snakemake --cores all $(ARGS)

test: install
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules

# CHECKS is a folder with the gold word links: see docs/methods.md.
bench: install
	$(BIN)/python benchmarks/alignment_error.py $(ARGS)

install: $(INSTALLED)

$(INSTALLED): pyproject.toml envs/constraints.txt envs/fairseq.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint envs/constraints.txt --editable '.[dev]'
	$(BIN)/python -m noisymt.systems.neural.install
	touch $@
