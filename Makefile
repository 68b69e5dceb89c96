# `make demo` and `make test` set themselves up. They need a C++20 compiler, and a conda tool or
# the Python of .python-version.

PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
# Only conda packages graph-tool. `make CONDA=` builds a plain virtual environment without it.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))

BIN := $(CURDIR)/.venv/bin
RUN := PATH="$(BIN):$$PATH"
NATIVE := $(shell find native -name '*.[ch]pp')

.PHONY: env demo test test-sanitizers test-portability test-slurm lint

env: .venv/.installed

demo: env
	$(RUN) snakemake --profile profiles/local --configfile config/demo.yaml \
		--report results/demo/report.html --report-after-run

test: env
	$(RUN) pytest --numprocesses auto

test-sanitizers: env
	$(RUN) tests/sanitize.sh

test-portability: env
	$(RUN) tests/portability/check.sh

test-slurm: env
	$(RUN) pytest tests/workflow/one_node_slurm.py

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports --no-cache
	$(RUN) snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(RUN) clang-format --dry-run --Werror $(NATIVE) $(shell find tests -name '*.[ch]pp')

.venv/.created: envs/environment.yaml
ifneq ($(CONDA),)
	rm -rf .venv
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA)" env create --quiet --prefix "$(CURDIR)/.venv" --file $<
else
	@$(PYTHON) --version | grep -qF 'Python $(PYTHON_VERSION).' || { \
		echo "error: $(PYTHON) is missing or is not Python $(PYTHON_VERSION), which the study's libraries need." \
			"Install micromamba, or run make CONDA= PYTHON=/path/to/python$(PYTHON_VERSION)" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv
endif
	touch $@

.venv/.installed: .venv/.created pyproject.toml CMakeLists.txt $(NATIVE)
	$(RUN) python -m pip install --quiet --editable '.[workflow,test,lint]'
	$(RUN) python -m compileall -q src
	touch $@
