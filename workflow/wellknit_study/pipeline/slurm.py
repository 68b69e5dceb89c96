"""The commands of profiles/slurm. They use only sbatch, squeue and scancel, so need no accounting.

A job id is what `sbatch --parsable` prints: `NUMBER`, or `NUMBER;CLUSTER`.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

from .attempts import FAILED, AttemptState
from .records import RESOURCES, Status

LOG_DIRECTORY = Path(".snakemake", "slurm_logs")
OPTIONS = {
    "runtime": "time",
    "mem_mb": "mem",
    "slurm_account": "account",
    "slurm_partition": "partition",
}
MAX_RETRY_SECONDS = WARNING_INTERVAL_SECONDS = 60
CONTROLLER_ERROR = re.compile(
    "Socket timed out|Unable to contact slurm|Zero Bytes were transmitted"
)
LIMIT_STATES = {"TIMEOUT": Status.TIME_OUT, "OUT_OF_MEMORY": Status.OUT_OF_MEMORY}
FAILURE_STATES = {
    "BOOT_FAIL",
    "CANCELLED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "PREEMPTED",
    "REVOKED",
}


def submit_job(script: str) -> str:
    """Submit Snakemake's job script, retrying on a job limit or an outage. Returns its id."""
    job = json.loads(Path(script).read_text().splitlines()[1].removeprefix("# properties = "))
    resources, name = job["resources"], (job.get("output") or [Path(script).name])[0]
    LOG_DIRECTORY.mkdir(parents=True, exist_ok=True)
    if name.endswith(".json"):  # a per-network job, whose record is its first output
        attempt = AttemptState.read(name)
        attempt.log = job["log"][0]
        attempt.set_state(attempt.state, name)
    command = ["sbatch", "--parsable", f"--job-name={name}", f"--output={LOG_DIRECTORY}/%j.log"]
    command += [
        f"--{option}={resources[key]}" for key, option in OPTIONS.items() if key in resources
    ]
    command += [f"--cpus-per-task={job['threads']}", *shlex.split(resources.get("slurm_extra", ""))]
    delay, may_be_queued = 1, False
    while True:
        # After a timeout the controller may have accepted the job, which must not run twice.
        if may_be_queued:
            match = re.search(r"(?:-M|--clusters?)[= ]?(\S+)", resources.get("slurm_extra", ""))
            cluster = match[1] if match else ""
            rows, error = _query_queue(cluster, f"--name={name}", "--format=%i|%o")
            if numbers := [
                number for number, path in rows if Path(path) == Path(script).absolute()
            ]:
                return f"{numbers[0]};{cluster}".removesuffix(";")
            may_be_queued = bool(error)
        if not may_be_queued:
            process = subprocess.run([*command, script], capture_output=True, text=True)
            if not process.returncode:
                return process.stdout.strip()
            error = process.stderr.strip()
            may_be_queued = bool(CONTROLLER_ERROR.search(error))
            if (
                not may_be_queued and "SubmitJob" not in error
            ):  # in the name of each job count limit
                sys.exit(f"{error}\nerror: SLURM rejected {shlex.join(command)}")
        print(f"{error}\nRetrying the submission of {name} in {delay} s", file=sys.stderr)
        time.sleep(delay)
        delay = min(2 * delay, MAX_RETRY_SECONDS)


def get_status(job_id: str) -> str:
    """Return running, failed or success. After a success Snakemake checks the outputs itself."""
    number, _, cluster = job_id.partition(";")
    rows, error = _query_queue(cluster, "--states=all", f"--jobs={number}", "--format=%T|%j")
    if error and "Invalid job id" not in error:
        log = LOG_DIRECTORY / "controller.log"
        if not log.exists() or time.time() - log.stat().st_mtime > WARNING_INTERVAL_SECONDS:
            _log_message(f"{error}; waiting for SLURM", log)
        return "running"
    state, name = rows[0] if rows else ("COMPLETED", "")  # SLURM purges only jobs that have ended
    if state not in LIMIT_STATES and state not in FAILURE_STATES:
        return "success" if state == "COMPLETED" else "running"
    attempt = AttemptState.read(name)
    attempt.reason = f"SLURM job {job_id} ended as {state}"
    _log_message(f"{name}: {attempt.reason}", Path(attempt.log or LOG_DIRECTORY / f"{number}.log"))
    if name.endswith(".json"):  # the job itself may have reported an exceeded limit
        own_state = attempt.state if attempt.state in RESOURCES else FAILED
        attempt.set_state(LIMIT_STATES.get(state, own_state), name)
    return "failed"


def cancel_jobs() -> None:
    """The command `wellknit-scancel JOB_ID...`. scancel itself rejects `NUMBER;CLUSTER`."""
    job_ids = [job_id.partition(";") for job_id in sys.argv[1:]]
    for cluster in {cluster for _, _, cluster in job_ids}:
        numbers = [number for number, _, other in job_ids if other == cluster]
        subprocess.run(["scancel", *[f"--clusters={cluster}"] * bool(cluster), *numbers])


def _query_queue(cluster: str, *options: str) -> tuple[list[list[str]], str]:
    """Return squeue's rows and error. SQUEUE_* variables are removed, since they hide jobs."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("SQUEUE_")}
    command = ["squeue", "--noheader", *options, *[f"--clusters={cluster}"] * bool(cluster)]
    process = subprocess.run(command, capture_output=True, text=True, env=environment)
    rows = [line.split("|", 1) for line in process.stdout.splitlines() if "|" in line]
    return rows, (process.stderr.strip() or "squeue failed") if process.returncode else ""


def _log_message(message: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as log:
        for stream in (log, sys.stderr):
            print(time.strftime("[%F %T]"), message, file=stream)


if __name__ == "__main__":
    print({"submit": submit_job, "status": get_status}[sys.argv[1]](sys.argv[2]))
