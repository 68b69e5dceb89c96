"""Runs one step under the study's limits. Exceeding a limit is a result, not an error."""

import json
import os
import resource
import shutil
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from wellknit import InputError
from wellknit.runtime.isolation import run_in_child

from ..installation import get_versions
from . import clustering_steps, network_steps
from .attempts import FAILED, RECORDED, STARTED, AttemptState
from .checksums import hash_file
from .job import Job
from .job_keys import JobKey
from .parameters import ALGORITHM_VERSIONS
from .records import RESOURCES, Limits, Record, Status, write_json

STEPS = network_steps.STEPS | clustering_steps.STEPS
# A step is stopped this far below its allocation, before the scheduler would kill it. The rest is
# for Snakemake's process on the node. A small allocation gives up at most MAX_RESERVE_FRACTION.
RESERVE, MAX_RESERVE_FRACTION = {"minutes": 5, "memory_mb": 500}, 0.25
MAXRSS_PER_MB = 1 << (20 if sys.platform == "darwin" else 10)


def run_job(job: Job) -> None:
    """Write every output. Data files are empty unless the step succeeds. The record comes last."""
    if any(
        job.parameters.get(name, version) != version for name, version in ALGORITHM_VERSIONS.items()
    ):
        sys.exit(f"error: {sys.prefix} has another release of wellknit; delete .snakemake/conda")
    path, attempt = job.key.record_path, AttemptState.read(job.key.record_path)
    files = [file for role in ("edges", "truth", "clusterings") for file in job.input.get(role, [])]
    checksums = {
        "sources": [hash_file(file) for file in job.source_files],
        "results": {os.path.relpath(file, job.key.root): hash_file(file) for file in files},
    }
    record = _find_upstream_failure(job) or _run_attempt(job, attempt, checksums)
    for role, file in job.output.items():
        if role not in ("record", "checksums") and not (record.is_ok and Path(file).exists()):
            Path(file).write_bytes(b"")
    if record.status in RESOURCES:
        attempt.set_state(RECORDED, path)  # under a higher limit, the first request is large
    else:
        Path(path).with_suffix(".note").unlink(missing_ok=True)
    write_json(checksums, job.key.checksums_path)
    seed = int(job.key.seed) if job.key.seed else record.seed
    replace(record, seed=seed, limits=job.limits, recipe=job.parameters).write(path)


def _find_upstream_failure(job: Job) -> Record | None:
    for role in ("download", "network", "fits"):
        for record in map(Record.read, job.input.get(role, [])):
            if not record.is_ok:
                return Record(
                    Status.UNAVAILABLE if role == "network" else record.status, record.reason
                )
    return None


def _run_attempt(job: Job, attempt: AttemptState, checksums: object) -> Record:
    machine_mb = min(job.limits["memory_mb"], psutil.virtual_memory().total >> 20)
    available = job.allocation or job.limits | {"memory_mb": machine_mb}
    at_limit = [status for status, name in RESOURCES.items() if available[name] >= job.limits[name]]
    task = repr((job.parameters, available, checksums))
    if attempt.task == task and attempt.state in at_limit:
        return Record(attempt.state, reason="SLURM ended the job at the limit")
    attempt.task, attempt.reason = task, ""
    attempt.set_state(STARTED, job.key.record_path)
    if job.allocation:
        available = {k: v - min(RESERVE[k], MAX_RESERVE_FRACTION * v) for k, v in available.items()}
    record = _supervise_step(job, available)
    if record.status in at_limit or record.status not in (FAILED, *RESOURCES):
        return record
    attempt.set_state(record.status, job.key.record_path)
    sys.exit(
        f"error: {record.reason if record.status == FAILED else f'{record.status} below the limit'}"
    )


def _supervise_step(job: Job, limits: Limits) -> Record:
    start, usage = time.monotonic(), dict.fromkeys(limits, 0.0)
    processes: list[psutil.Process] = []

    def check_usage(process_id: int) -> None:
        usage["minutes"] = (time.monotonic() - start) / 60
        with suppress(psutil.NoSuchProcess):
            processes[:] = [child := psutil.Process(process_id), *child.children(recursive=True)]
            # The maximum and not the sum, since a fork shares its parent's pages.
            usage["memory_mb"] = max(each.memory_info().rss for each in processes) / (1 << 20)
        if any(usage[name] > limits[name] for name in limits):
            raise ChildProcessError

    try:
        record = run_in_child(lambda: _run_step(job), monitor=check_usage)
    except ChildProcessError as error:
        record = Record(FAILED, reason=str(error))
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        shutil.rmtree(job.key.temporary_directory, ignore_errors=True)
    # The kernel's peak also covers a process that it killed between two samples.
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / MAXRSS_PER_MB
    usage["memory_mb"] = max(peak_mb, usage["memory_mb"])
    if exceeded := [status for status, name in RESOURCES.items() if usage[name] > limits[name]]:
        record = Record(exceeded[0], reason="stopped at the limit")
    return replace(record, peak_memory_mb=round(usage["memory_mb"], 1))


def _run_step(job: Job) -> Record:
    try:
        record = STEPS[job.step](job)
    except MemoryError as error:
        record = Record(Status.OUT_OF_MEMORY, reason=f"an allocation failed: {error}")
    except Exception as error:
        if not isinstance(error, InputError | ChildProcessError):
            traceback.print_exc()
        record = Record(FAILED, reason=str(error))
    return replace(record, versions=get_versions())


def main() -> None:
    fields = json.loads(sys.argv[1])
    run_job(Job(**fields | {"key": JobKey(**fields["key"])}))


if __name__ == "__main__":
    main()
