"""The methods under `methods` in the configuration: commands, and stored clusterings."""

import os
import re
import shlex
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import wellknit as wk
from wellknit.runtime.isolation import describe_exit, exit_with_parent

from .job import Job
from .job_keys import JobKey
from .runs import BUILT_IN_METHODS, Run, Variant

COMPARISON_EXPERIMENTS = ("exp5", "exp6")


def resolve_runs(config: Mapping[str, Any]) -> dict[str, list[str]]:
    """Return each experiment's validated runs.

    An external method that no experiment lists is added to COMPARISON_EXPERIMENTS.
    """
    runs = {name: list(settings["runs"]) for name, settings in config["experiments"].items()}
    listed = {Run.parse(run, "").variant.method for texts in runs.values() for run in texts}
    for name, settings in config["methods"].items():
        if name in BUILT_IN_METHODS:
            raise wk.InputError(f"configuration: methods: {name} is built in; choose another name")
        try:
            shlex.split(settings.get("command", ""))
        except ValueError as error:
            raise wk.InputError(f"configuration: methods.{name}.command: {error}") from None
        for experiment in COMPARISON_EXPERIMENTS if name not in listed else ():
            runs[experiment] += [name, f"{name}+wcc"]
    for experiment, texts in runs.items():
        for text in texts:
            if error_text := _find_run_error(text, config["methods"]):
                location = f"configuration: experiments.{experiment}.runs"
                raise wk.InputError(f"{location}: {text!r}: {error_text}")
    return runs


def find_files(settings: Mapping[str, Any], key: JobKey) -> list[str]:
    """The stored clustering, or the command's `inputs` and the files among its arguments."""
    if "clustering" in settings:
        return [_substitute(settings["clustering"], key)]
    arguments = (_substitute(text, key) for text in shlex.split(settings["command"]))
    inputs = [_substitute(text, key) for text in settings.get("inputs", [])]
    return inputs + list(filter(os.path.isfile, arguments))


def run_command(job: Job, network: wk.Network) -> tuple[wk.Clustering, float]:
    """Cluster `network` with the job's command, without a shell. Also returns its seconds."""
    job.key.temporary_directory.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=job.key.temporary_directory) as directory:
        edges, output = (Path(directory, name).absolute() for name in ("edges.csv", "clusters.csv"))
        wk.write_network(network, edges)
        arguments = [
            _substitute(text, job.key, edges=edges, output=output, threads=job.threads)
            for text in shlex.split(job.parameters["external_method"]["command"])
        ]
        start = time.perf_counter()
        try:
            process = subprocess.run(
                arguments, stdin=subprocess.DEVNULL, preexec_fn=exit_with_parent
            )
        except OSError as error:
            raise wk.InputError(f"cannot run {arguments[0]}: {error.strerror}") from None
        seconds = time.perf_counter() - start
        if process.returncode:
            raise ChildProcessError(f"{shlex.join(arguments)} {describe_exit(process.returncode)}")
        if not output.exists():
            raise wk.InputError(f"{shlex.join(arguments)} did not write {output}")
        return wk.read_clustering(output, network), seconds


def _find_run_error(text: str, methods: Mapping[str, Any]) -> str | None:
    run = Run.parse(text, "")
    method, has_resolution = run.variant.method, "@" in text
    if method not in (*BUILT_IN_METHODS, *methods):
        return f"unknown method; choose from {', '.join([*BUILT_IN_METHODS, *methods])}"
    needs_resolution = method == "leiden-cpm" or "{resolution}" in str(methods.get(method))
    if needs_resolution and not has_resolution:
        return f"{method} needs a resolution, as in {method}@0.01"
    if has_resolution and not needs_resolution and method != "leiden-mod":
        return f"{method} takes no resolution"
    if run.treatment == "cm" and "clustering" in methods.get(method, {}):
        return "CM runs the method again, which a stored clustering cannot do; use +wcc"
    return None


def _substitute(template: str, key: JobKey, **values: object) -> str:
    """Replace the known placeholders in one pass, so that no value is interpreted."""
    network, resolution = key.network.partition("@")[0], Variant.parse(key.variant).setting
    values |= {"network": network, "seed": key.seed, "resolution": resolution}
    return re.sub(r"{(\w+)}", lambda match: str(values.get(match[1], match[0])), template)
