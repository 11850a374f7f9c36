PYTHON ?= python3
BIN = .venv/bin
INSTALLED = .venv/installed
PORT ?= 8000

.PHONY: run demo test test-services bench bench-services lint requirements

$(INSTALLED): requirements.txt pyproject.toml kit/pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[dev]' --editable kit
	touch $@

run: $(INSTALLED)
	$(BIN)/python manage.py serve --port $(PORT)

# On SQLite in a folder of its own, whatever the environment says.
demo: $(INSTALLED)
	AUTOCONFERENCE_DATA_DIR=demo-data AUTOCONFERENCE_URL= DATABASE_URL= REDIS_URL= EMAIL_URL= \
		$(BIN)/python manage.py demo --port $(PORT)

test: $(INSTALLED)
	$(BIN)/pytest --quiet --numprocesses auto -m "not slow"

# The server's tests again on a private PostgreSQL and Redis, then real processes under faults.
test-services: $(INSTALLED)
	$(BIN)/python -m tests.services $(BIN)/pytest --quiet --numprocesses auto -m "database and not slow" tests
	$(BIN)/python -m tests.services $(BIN)/pytest --quiet tests/input/test_schemathesis.py
	$(BIN)/pytest --quiet --numprocesses auto --dist loadscope -m slow tests

# Options go in ARGS, as in `make bench ARGS="scale --papers 3000"`. It takes about ten minutes.
bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.server $(ARGS)

bench-services: $(INSTALLED)
	$(BIN)/python -m tests.services $(BIN)/python -m benchmarks.server $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

# Pins what the two pyproject.toml files declare. It needs uv.
requirements:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --extra dev \
		pyproject.toml kit/pyproject.toml --output-file requirements.txt
