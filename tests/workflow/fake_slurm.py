"""Fakes of the SLURM commands that the workflow calls: `fake_slurm.py sbatch ...`.

Options, output and messages follow SLURM's manual pages. `sbatch` runs the job before it returns.
The directory named by FAKE_SLURM holds the site's settings and its jobs. There is no accounting.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

DIRECTORY = Path(os.environ["FAKE_SLURM"])
SITE = json.loads((DIRECTORY / "site.json").read_text())
POLICY_ERROR = (
    "sbatch: error: {}\nsbatch: error: Batch job submission failed: Job violates accounting/QOS "
    "policy (job submit limit, user's size and/or time limits)"
)
TIMEOUT_ERROR = (
    "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation"
)


def parse_options(*names):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in names:
        parser.add_argument(name)
    return parser.parse_known_args(sys.argv[2:])[0]


def run_sbatch():
    requests = ("--time", "--mem", "--cpus-per-task", "--partition", "--qos", "--clusters")
    options, job_id = parse_options("--job-name", "--output", *requests), str(os.getpid())
    if int(options.time) > SITE["max_minutes"]:
        sys.exit(POLICY_ERROR.format("QOSMaxWallDurationPerJobLimit"))
    fault, *SITE["submit_faults"] = SITE["submit_faults"] or [None]
    (DIRECTORY / "site.json").write_text(json.dumps(SITE))
    if fault == "job limit":
        sys.exit(POLICY_ERROR.format("QOSMaxSubmitJobPerUserLimit"))
    if fault == "timeout before queueing":
        sys.exit(TIMEOUT_ERROR)
    state = SITE["initial_state"]
    while state == "REQUEUED":
        state = run_script(job_id, options.output.replace("%j", job_id))
    job = {"id": job_id, "state": state, "script": sys.argv[-1]} | vars(options)
    with (DIRECTORY / "jobs.jsonl").open("a") as jobs:
        jobs.write(json.dumps(job) + "\n")
    if fault == "timeout after queueing":
        sys.exit(TIMEOUT_ERROR)
    print(f"{job_id};{options.clusters}" if options.clusters else job_id)


def run_script(job_id, output):
    kill_path = DIRECTORY / "kill"
    kill_path.write_text("")
    environment = os.environ | {"SLURM_JOB_ID": job_id, "FAKE_KILL": str(kill_path)}
    with Path(output).open("w") as log:
        job = subprocess.Popen(
            sys.argv[-1], stdout=log, stderr=log, env=environment, start_new_session=True
        )
    while job.poll() is None:
        if state := kill_path.read_text():
            os.killpg(job.pid, signal.SIGKILL)
            return state
        time.sleep(0.1)
    return "FAILED" if job.returncode else "COMPLETED"


def run_squeue():
    if SITE["is_down"]:
        sys.exit("slurm_load_jobs error: Unable to contact slurm controller (connect failure)")
    options = parse_options("--jobs", "--name", "--format", "--clusters")
    jobs = [
        job
        for job in map(json.loads, (DIRECTORY / "jobs.jsonl").read_text().splitlines())
        if job["clusters"] == options.clusters
        and (job["id"] == options.jobs or job["job_name"] == options.name)
    ]
    if options.jobs and not jobs:
        sys.exit("slurm_load_jobs error: Invalid job id specified")
    if options.clusters:
        print(f"CLUSTER: {options.clusters}")
    is_filtered = any(f"SQUEUE_{name}" in os.environ for name in ("PARTITION", "ACCOUNT", "QOS"))
    fields = {"%T": "state", "%j": "job_name", "%i": "id", "%o": "script"}
    for job in [] if is_filtered else jobs:
        print("|".join(job[fields[code]] for code in options.format.split("|")))


def run_scancel():
    with (DIRECTORY / "scancel.txt").open("a") as calls:
        print(*sys.argv[2:], file=calls)


if __name__ == "__main__":
    globals()[f"run_{sys.argv[1]}"]()
