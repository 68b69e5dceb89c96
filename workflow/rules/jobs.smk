# Shared by the per-network rules: their input functions, their command, and rerunning stale jobs.

import atexit
import json
import shlex
from dataclasses import asdict
from functools import cache

from snakemake.settings.types import DeploymentMethod

from wellknit_study.pipeline.job import Job
from wellknit_study.pipeline.job_keys import JobKey
from wellknit_study.pipeline.parameters import get_parameters
from wellknit_study.pipeline.resources import ResourceRequests
from wellknit_study.pipeline.runs import Variant
from wellknit_study.pipeline.staleness import find_stale_jobs
from wellknit_study.pipeline.status import format_stale_jobs, format_warnings

REQUESTS = {
    kind: ResourceRequests(STUDY, kind) for kind in ("network", "fit", "treat", "decompose")
}
USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


wildcard_constraints:
    network="[^/]+",
    seed=r"\d+",
    variant="[^/+]+",
    treatment="none|cc|wcc|cm",


def create_command(step, kind):
    """Return a params function for the command that runs `step` as a job of that `kind`.

    A script would rerun every fit whenever its date changed.
    """

    def get_command(wildcards, input, output, threads, resources):
        key = JobKey(RESULTS, kind, **wildcards)
        allocation = None
        if workflow.remote_exec and "runtime" in resources.keys():
            allocation = {"minutes": resources.runtime, "memory_mb": resources.mem_mb}
        inputs = {
            role: [str(files)] if isinstance(files, str) else list(map(str, files))
            for role, files in input.items()
        }
        job = Job(
            step,
            key,
            get_parameters(STUDY, key),
            inputs,
            {role: str(path) for role, path in output.items()},
            threads,
            STUDY.limits,
            allocation,
            STUDY.find_source_files(key),
            config["downloads"],
        )
        python = "python" if USES_CONDA else sys.executable
        return shlex.join(
            [python, "-Pm", "wellknit_study.pipeline.runner", json.dumps(asdict(job))]
        )

    return get_command


@cache
def get_stale_jobs():
    if not workflow.is_main_process:
        return {}
    try:
        stale = find_stale_jobs(STUDY)
    except InputError as error:
        raise WorkflowError(str(error)) from None
    for line in format_stale_jobs(STUDY, stale):
        logger.warning(line)
    atexit.register(print_warnings)  # Snakemake ignores the `onsuccess` of a module
    return stale


def print_warnings():
    for line in format_warnings(STUDY):
        print(line, file=sys.stderr)


def force_job(output_path, condition):
    """For input functions. Has the effect of `--forcerun output_path`, without adding a target."""
    if condition:
        workflow.dag.forcefiles.add(output_path)
    return []


def force_if_stale(kind):
    def check_job(wildcards):
        key = JobKey(RESULTS, kind, **wildcards)
        return force_job(key.record_path, key in get_stale_jobs())

    return check_job


def get_fit_files(wildcards):
    """The records and clusterings of the fits that a treatment selects from."""
    keys = STUDY.get_fits(wildcards.network, wildcards.seed, Variant.parse(wildcards.variant))
    return {
        "fits": [key.record_path for key in keys],
        "clusterings": [key.data_paths[0] for key in keys],
    }


def get_truth_files(wildcards):
    return STUDY.get_data_paths(STUDY.get_key("network", wildcards.network))[1:]


def get_download_records(wildcards):
    return [key.record_path for key in STUDY.get_downloads(wildcards.network)]


def get_local_files(wildcards):
    """Their checksums decide whether a network is stale, so their dates are ignored."""
    return ancient(STUDY.networks[wildcards.network].local_files)


def get_base_files(wildcards):
    """The real network and the clustering that a synthetic network imitates, if it needs them."""
    entry = STUDY.networks[wildcards.network]
    if not entry.needs_base:
        return {}
    network = STUDY.get_key("network", entry.base)
    fit = STUDY.get_key("fit", entry.base, config["generator_seed"], entry.base_variant)
    return {
        "network": network.record_path,
        "edges": network.data_paths,
        "fits": fit.record_path,
        "clusterings": fit.data_paths,
    }
