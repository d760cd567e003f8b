# The page and the TypeScript client. infra/build finds or installs Node, and skips what is up to date.
.PHONY: page test-setup check-web format-web

page: .venv/.packages
	@$(BIN)/python -m infra.build

# Here rather than in a test, whose time limit a first download could pass.
test-setup: .venv/.packages
	@$(BIN)/python -m infra.build tests
	@$(BIN)/python -m tests.support.chromium

check-web: .venv/.packages
	$(BIN)/python -m infra.build check

format-web: .venv/.packages
	$(BIN)/python -m infra.build format
