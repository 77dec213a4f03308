# Each target installs what it needs into .venv first. Pass options with ARGS, as in `make bench ARGS=graph`.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := $(VENV)/.installed
# Status 3 means that a dataset was unavailable and everything else is done.
OR_UNAVAILABLE := || test $$? -eq 3

.PHONY: quickstart quick test lint reproduce retune label-free extras verify bench docs

quickstart: $(READY)
	$(BIN)/mvbench run quickstart $(ARGS)

quick: $(READY)
	$(BIN)/pytest -m "not slow" $(ARGS)

test: $(READY)
	$(BIN)/pytest $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reproduce: $(READY)
	$(BIN)/mvbench reproduce $(ARGS) $(OR_UNAVAILABLE)

retune: $(READY)
	$(BIN)/mvbench reproduce --retune $(ARGS) $(OR_UNAVAILABLE)

label-free: $(READY)
	$(BIN)/mvbench reproduce label-free label-free-heldout label-free-large label-free-selection $(ARGS) $(OR_UNAVAILABLE)

extras: $(READY)
	$(BIN)/mvbench reproduce missing-views scaling-up $(ARGS) $(OR_UNAVAILABLE)

verify: $(READY)
	$(BIN)/mvbench reproduce kmpcm-table1 kmpcm-table2 kmpcm-table3 table7 --fresh --tolerance 0.01 --out build/verify $(ARGS)

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

docs: $(READY)
	$(BIN)/python -m tools.reference_pages

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	touch $@
