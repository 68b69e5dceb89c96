"""Runs a job as the runner does, with fits that fail as faults.json says.

It lists for each method a fault for each attempt in turn. Once they are used up, the fit works.
"""

import json
import os
import time
from pathlib import Path

from wellknit_study.pipeline import runner

FAULTS_PATH = Path("faults.json")
fit = runner.STEPS["fit"]


def fit_with_faults(job):
    plan = json.loads(FAULTS_PATH.read_text()) if FAULTS_PATH.exists() else {}
    faults = plan.get(job.key.variant.partition("@")[0])
    if not faults:
        return fit(job)
    fault = faults.pop(0)
    FAULTS_PATH.write_text(json.dumps(plan))
    if fault == "abort":
        os.abort()
    if fault in ("crash", "refused allocation"):
        raise (RuntimeError if fault == "crash" else MemoryError)("an injected fault")
    if "megabytes" in fault and os.fork():  # as graph-tool runs, in a process of its own
        os.wait()
    buffer = b"x" * (fault.get("megabytes", 0) << 20)
    if "slurm_state" in fault:  # asks the fake scheduler to kill this job
        Path(os.environ["FAKE_KILL"]).write_text(fault["slurm_state"])
    time.sleep(600)
    return buffer


if __name__ == "__main__":
    runner.STEPS["fit"] = fit_with_faults
    runner.main()
