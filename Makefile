PYTHON ?= python3
BIN = .venv/bin
INSTALLED = .venv/installed
PORT ?= 8000

.PHONY: run test lint requirements

$(INSTALLED): requirements.txt pyproject.toml kit/pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[dev]' --editable kit
	touch $@

run: $(INSTALLED)
	$(BIN)/python manage.py serve --port $(PORT)

test: $(INSTALLED)
	$(BIN)/pytest --quiet --numprocesses auto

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
