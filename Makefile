# Uses your uv if you have one, and otherwise installs it into the checkout.
PYTHON ?= python3
UV := $(shell command -v uv || echo .uv/bin/uv)
BIN := .venv/bin
# Whole files, in order, so that each process starts a folder's servers and browser once.
JOBS ?= 3
PYTEST := $(BIN)/pytest --dist loadfile --no-loadscope-reorder

.PHONY: run test test-slow test-processes test-postgresql lint messages

run: .venv/installed-run
	$(BIN)/labeljury serve --demo $(ARGS)

test: .venv/installed-all
	$(PYTEST) -n $(JOBS) -m "not slow" $(ARGS)

test-slow: test-processes test-postgresql

test-processes: .venv/installed-all
	$(PYTEST) -n $(JOBS) -m slow $(ARGS)

test-postgresql: .venv/installed-all
	TEST_DATABASE=postgresql $(PYTEST) -n $(JOBS) -m database $(ARGS)

lint: .venv/installed-all
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Needs GNU gettext. The compiled catalogs are committed, so that running the product does not.
messages: .venv/installed-all
	$(BIN)/python manage.py makemessages --all --no-obsolete --no-wrap --add-location file \
		--ignore tests --ignore benchmarks --settings tests.settings
	$(BIN)/python manage.py compilemessages --ignore '.*' --settings tests.settings

.venv/installed-run: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --no-dev --inexact
	touch $@

.venv/installed-all: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --inexact
	touch $@

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv
