PYTHON ?= python3
DEMO ?= .demo
BIN := .venv/bin
INSTALLED := .venv/.installed
INSTALLED_DEV := .venv/.installed-dev
# Compiles the secret rules, which takes a few seconds, and the code, so that hooks start quickly.
WARM_UP := $(BIN)/python -c "from grove.core.redaction.secret_catalog import load_catalog; load_catalog()" \
	&& $(BIN)/python -m compileall -q grove

SLOW_FOLDERS := acceptance agents bench promises release server

.PHONY: run test test-quick test-promises test-model check eval bench pins

run: $(INSTALLED)
ifdef WATCH
	$(BIN)/grove serve --watch "$(WATCH)" $(ARGS)
else
	$(BIN)/grove demo --serve --home "$(DEMO)" $(ARGS)
endif

test: $(INSTALLED_DEV)
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

# Where it can, it keeps the tests' stores in memory, so that no commit waits for a disk.
test-quick: $(INSTALLED_DEV)
	TMPDIR=$(or $(wildcard /dev/shm),$(TMPDIR)) $(BIN)/pytest -n 2 \
		-m "not (slow or hypothesis or real_model)" $(SLOW_FOLDERS:%=--ignore tests/%) $(ARGS)

# The stateful test, with a fresh seed. Neo4j gets a tenth of the lives.
test-promises: $(INSTALLED_DEV)
	PROMISES_LIVES=$(or $(LIVES),1000) $(BIN)/pytest tests/promises $(ARGS)

test-model: $(INSTALLED_DEV)
	$(BIN)/pytest -m real_model -s tests/llm/test_real_model.py

check: $(INSTALLED_DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

eval: $(INSTALLED_DEV)
	$(BIN)/python -m bench.continuity $(ARGS)

bench: $(INSTALLED_DEV)
	$(BIN)/python -m bench $(ARGS)

# Writes constraints.txt afresh, from the newest versions that pyproject.toml allows.
# The newest soupsieve shuts out early 3.11 releases, such as the one in Debian 12.
pins:
	pins=$$(mktemp -d) && $(PYTHON) -m venv $$pins && $$pins/bin/pip install -q ".[dev]" \
		&& $$pins/bin/pip freeze --exclude grove-memory \
		| sed 's/^soupsieve==.*/& ; python_full_version >= "3.11.5"/' > constraints.txt; rm -rf $$pins

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Grove needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[documents]"
	$(WARM_UP)
	touch $@

$(INSTALLED_DEV): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[dev]"
	$(WARM_UP)
	touch $@ $(INSTALLED)
