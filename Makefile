PYTHON ?= python3
BIN := .venv/bin
# Named for this folder, because a virtual environment stops working when it is moved.
INSTALLED := .venv/installed-$(firstword $(shell pwd | cksum))

.PHONY: run test unit lint bench docs install

run: install
	$(BIN)/snakemake --cores all $(ARGS)

test: install
	$(BIN)/pytest $(ARGS)

# The first tier, which takes under a minute.
unit: install
	$(BIN)/pytest tests/unit $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(BIN):$$PATH" $(BIN)/snakefmt --check Snakefile workflow

# Against stock fairseq: see docs/speed.md.
bench: install
	$(BIN)/python benchmarks/speed.py $(ARGS)

# The generated files. The graph needs Graphviz.
docs: install
	$(BIN)/python docs/write_reference.py
	$(BIN)/snakemake --rulegraph | grep -v -e '"all"' -e '-> 0$$' | dot -Tsvg -Gnodesep=0.15 >docs/rules.svg

install: $(INSTALLED)

$(INSTALLED): pyproject.toml envs/constraints.txt envs/fairseq.txt
	test -e $@ || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --constraint envs/constraints.txt --editable '.[dev]'
	$(BIN)/python -m noisymt.systems.neural.install
	touch $@
