BIN := .venv/bin
# Tried in order; `make PYTHON=/path/to/python` chooses one. Every locked package has wheels for 3.11 to 3.14.
PYTHON ?= python3 python3.14 python3.13 python3.12 python3.11

# uv reads none of pip's settings, so hand it the user's mirror. Its own variables still win.
WITH_PIP_SETTINGS = settings=$$($(BIN)/python -m pip config list); \
	inherit() { \
		for section in :env: install global; do \
			value=$$(printf '%s\n' "$$settings" | sed -n "s/^$$section\.$$2='\(.*\)'$$/\1/p" | sed 's/\\n/ /g; s/^ //'); \
			if [ -n "$$value" ] && [ -z "$$(printenv $$1)" ]; then export "$$1=$$value"; fi; \
		done; \
	}; \
	[ -n "$$UV_INDEX_URL" ] || inherit UV_DEFAULT_INDEX index-url; \
	inherit UV_INSECURE_HOST trusted-host; \
	inherit SSL_CERT_FILE cert;
UV_PIP = $(WITH_PIP_SETTINGS) UV_PYTHON=$(BIN)/python $(BIN)/uv pip

.PHONY: install run test eval test-live chaos bench check check-types check-python helm format schemas lock dist

install: .venv/.nats-server
	@:

run: install page
	@$(BIN)/moot up $(ARGS)

# The tests start hundreds of processes, each of which would compile Moot again where Python writes no bytecode.
# Four at a time keep two cores busy, since a test often waits.
test: install test-setup
	@$(BIN)/python -m compileall -q contracts infra/cli libs/*/moot_* services/*/moot_*
	$(BIN)/pytest -n 4 -p no:schemathesis -p no:anyio --dist loadgroup --no-loadscope-reorder $(ARGS)

# Without helm the chart's tests are skipped, so CI asks for it first.
helm: .venv/.packages
	@$(BIN)/python -m tests.support.chart

# About half an hour of faults, all on loopback.
chaos: install
	$(BIN)/pytest -m chaos -s --timeout=1800 $(ARGS)

# `make bench ARGS="speed paced"` runs some of the measures.
bench: install .venv/peers/.packages
	$(BIN)/python -m tests.bench --peers .venv/peers/bin/python $(ARGS)

.venv/peers/.packages: tests/bench/peers/requirements.txt | $(BIN)/uv
	@$(BIN)/python -m venv --without-pip .venv/peers
	@$(UV_PIP) install --quiet --compile-bytecode --python .venv/peers/bin/python --requirement $<
	@touch $@

# Needs a provider's key, and spends real money. `test-live` is its name in 0.1.0.
eval test-live: install
	$(BIN)/moot eval consulting $(ARGS)

# In parts, for `make --jobs`.
check: check-types check-web check-python

check-types: .venv/.packages
	$(BIN)/mypy

check-python: .venv/.packages
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports infra/import-rules.toml
	$(BIN)/python -m moot_cli.schemas --check
	$(BIN)/python -m infra.reference --check

format: .venv/.packages format-web
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

schemas: .venv/.packages
	$(BIN)/python -m moot_cli.schemas --write
	$(BIN)/python -m infra.reference --write

# A wheel of each package, and the root's, which holds them all.
dist: .venv/.packages
	$(BIN)/python -m infra.build dist

# Keeps the pinned versions that still fit; `make lock ARGS=--upgrade` moves them.
# Not uv.lock, which names an index in every entry and so fails behind a mirror.
lock: | $(BIN)/uv
	@$(UV_PIP) compile pyproject.toml --quiet --universal --extra dev --python-version 3.11 \
		--custom-compile-command "make lock" --output-file requirements.lock $(ARGS)

$(BIN)/uv:
	@for python in $(PYTHON); do \
		if "$$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))' 2>/dev/null; then \
			echo "Creating .venv with $$("$$python" --version)"; \
			"$$python" -m venv .venv && exit 0; \
			echo "error: cannot create .venv. On Debian and Ubuntu, install python3-venv first." >&2; exit 1; \
		fi; \
	done; \
	echo "error: Moot needs Python 3.11 to 3.14. Install one, or name one: make PYTHON=/path/to/python" >&2; exit 1
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

# Without compiled bytecode, every service's first start is much slower.
.venv/.packages: pyproject.toml requirements.lock | $(BIN)/uv
	@echo "Installing packages"
	@$(UV_PIP) sync --quiet --compile-bytecode requirements.lock
	@$(UV_PIP) install --quiet --compile-bytecode --constraint requirements.lock --editable ".[dev]"
	@touch $@

.venv/.nats-server: .venv/.packages
	@$(BIN)/python -m moot_cli.nats_program >/dev/null
	@touch $@

include infra/web.mk
