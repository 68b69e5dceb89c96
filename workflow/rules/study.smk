# The study that the configuration describes.

import os
import re
import sys

from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from wellknit import InputError
from wellknit_study.columns import COLUMNS
from wellknit_study.installation import get_requirement
from wellknit_study.pipeline.study import Study

SHIPPED_SHEETS = [
    f"config/{name}.tsv" for name in ("networks", "labelled", "synthetic", "demo_synthetic")
]

# The defaults and the sheets come with the workflow, which may be a module or in another directory.
settings = load_configfile(workflow.source_path("../../config/config.yaml"))
update_config(settings, config)
config.update(settings)
for key in ("network_sheet", "synthetic_sheet"):
    if config[key] in SHIPPED_SHEETS and not Path(config[key]).exists():
        config[key] = str(workflow.source_path(f"../../{config[key]}"))

try:
    STUDY = Study(config)
except InputError as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(2)

RESULTS = STUDY.root
SUMMARY = STUDY.summary_directory
LOGS = f"{SUMMARY}/logs"
ENVIRONMENT = "../../envs/environment.yaml"
os.environ.update(WELLKNIT_REQUIREMENT=get_requirement())  # for envs/environment.post-deploy.sh


def gathered(experiment, table):
    return f"{SUMMARY}/gathered/{experiment}/{table}.csv"


def network_record(name):
    return STUDY.get_key("network", name).record_path


def is_tiny(entry):
    return 0 < entry.node_count <= config["tiny_nodes"]


def match_networks(condition):
    """A wildcard constraint that matches the networks whose entry satisfies `condition`."""
    names = [re.escape(name) for name, entry in STUDY.networks.items() if condition(entry)]
    return "|".join(names) or "(?!)"
