# The page and the TypeScript client. infra/build finds or installs Node, and skips what is up to date.
.PHONY: page check-web format-web

page: .venv/.packages
	@$(BIN)/python -m infra.build

check-web: .venv/.packages
	$(BIN)/python -m infra.build check

format-web: .venv/.packages
	$(BIN)/python -m infra.build format
