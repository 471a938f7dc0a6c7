PYTHON ?= python$(shell cat .python-version)
VENV := .venv
BIN := $(VENV)/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: help setup dev demo test lint
.DEFAULT_GOAL := help

help: ## list these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 16

setup: $(VENV)/.runtime ## install Argot into .venv
dev: $(VENV)/.dev ## the same, with PyTorch and the test tools

$(VENV)/.runtime: setup.cfg
	@command -v $(PYTHON) > /dev/null || { echo "$(PYTHON) is not on the PATH: install it, or give its path as PYTHON=" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.runtime requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt
	touch $@

demo: setup ## attack the demo model and summarise
	$(BIN)/argot-attack --victim demo share/demo/reviews.jsonl | $(BIN)/argot-eval

test: dev ## run the tests
	$(BIN)/pytest --quiet --numprocesses auto

lint: dev ## run ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

include $(wildcard tools/*/targets.mk)
