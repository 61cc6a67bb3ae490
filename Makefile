PYTHON ?= python3
BIN := .venv/bin
SOURCES := mllog checker rules reference

.PHONY: demo test lint docs wheel-check lowest-check gpu-check

demo: .venv/base.stamp
	$(BIN)/mlaudit check submissions_example

test: .venv/test.stamp
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

docs: .venv/test.stamp
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning -c docs -d build/doctrees . build/site
	cp build/site/README.html build/site/index.html

# Give PYTHONS="python3.10 python3.13" to try other versions.
wheel-check: .venv/test.stamp
	$(BIN)/python tests/installed.py $(PYTHONS)

# Not in CI: it downloads several GB. Give ONLY=torch for one environment.
lowest-check:
	$(PYTHON) -m venv --clear build/lowest/tools
	build/lowest/tools/bin/pip install -q packaging tomli uv
	build/lowest/tools/bin/python tests/logger/lowest.py $(ONLY)

gpu-check: .venv/base.stamp
	$(BIN)/python tests/gpu_check --install build/gpu

.venv/base.stamp: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q $(SOURCES)
	touch $@

.venv/test.stamp: .venv/base.stamp requirements-test.txt
	$(BIN)/pip install -q -r requirements-test.txt -e ".[torch]"
	touch $@
