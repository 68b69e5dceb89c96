#!/usr/bin/env bash
# Snakemake runs this in the environment that `--sdm conda` has created.
# workflow/rules/study.smk sets the variable to the origin of the wellknit that runs the workflow.
set -euo pipefail
python -m pip install "$WELLKNIT_REQUIREMENT"
