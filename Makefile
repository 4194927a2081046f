PYTHON ?= python3
BIN := .venv/bin
# Named for this folder, because a virtual environment stops working when it is moved.
INSTALLED := .venv/installed-$(firstword $(shell pwd | cksum))
NODE := .venv/node/node_modules

.PHONY: run test unit test-oldest lint bench check-gpu docs install

run: install
	$(BIN)/snakemake --cores all $(ARGS)

test: install
	$(BIN)/pytest $(ARGS)

# The first tier, which takes a minute or two.
unit: install
	$(BIN)/pytest tests/unit $(ARGS)

# workflow/rules/patches.py reaches into Snakemake, so the oldest allowed version is tested too.
test-oldest: install
	$(BIN)/python -m pip install --no-deps --upgrade --target .venv/oldest 'snakemake==9.26.*'
	PYTHONPATH="$(CURDIR)/.venv/oldest" $(BIN)/pytest tests/integration/test_stale.py $(ARGS)

lint: install $(NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(BIN):$$PATH" $(BIN)/snakefmt --check Snakefile workflow
	$(NODE)/.bin/biome ci

# Against stock fairseq: see docs/speed.md.
bench: install
	$(BIN)/python benchmarks/speed.py $(ARGS)

# After `make install`, it needs no network. ARGS='--device cpu' puts the processor in the GPU's place.
check-gpu: install
	$(BIN)/python checks/gpu.py $(ARGS)

# The generated files. The graph needs Graphviz.
docs: install
	$(BIN)/python docs/write_reference.py
	$(BIN)/python docs/write_results.py
	$(BIN)/snakemake --rulegraph | grep -v -e '"all"' -e '-> 0$$' | dot -Tsvg -Gnodesep=0.15 -o docs/rules.svg

install: $(INSTALLED)

$(INSTALLED): pyproject.toml envs/constraints.txt envs/fairseq.txt
	test -e $@ || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --constraint envs/constraints.txt --editable '.[dev]'
	$(BIN)/python -m noisymt.systems.neural.install
	touch $@

# The page's linter, and the accessibility checker that its tests use.
$(NODE): | install
	npm install --prefix $(@D) --no-save --no-audit @biomejs/biome@2.6.12 axe-core@4.14.1
