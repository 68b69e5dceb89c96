"""The slurm profile and its executor plugin, against fakes of a site without accounting."""

import json
import os
import sys
from pathlib import Path

import pytest

from wellknit_study.pipeline import slurm
from wellknit_study.pipeline.attempts import STARTED, AttemptState
from wellknit_study.pipeline.status import format_warnings

FIT = "fits/ring/seed-1/sbm-dc@native"
TARGET = f"results/tiny/{FIT}.json"
LOG = f"results/tiny/logs/{FIT}.log"
DEFAULT_SITE = {
    "max_minutes": 4320,
    "submit_faults": [],
    "is_down": False,
    "initial_state": "REQUEUED",
}
SHORT_INTERVALS = ["--seconds-between-status-checks=1", "--latency-wait=1"]


def install_site(directory, **settings):
    """Return environment variables that put the fake SLURM commands on the PATH."""
    directory.mkdir()
    settings = DEFAULT_SITE | settings
    (directory / "site.json").write_text(json.dumps(settings))
    (directory / "jobs.jsonl").touch()
    script = Path(__file__).with_name("fake_slurm.py")
    for name in ("sbatch", "scancel", "squeue"):
        (directory / name).write_text(
            f'#!/bin/sh\nexec "{sys.executable}" "{script}" {name} "$@"\n'
        )
        (directory / name).chmod(0o755)
    path = os.pathsep.join(map(str, [directory, Path(sys.executable).parent, os.environ["PATH"]]))
    return {"PATH": path, "FAKE_SLURM": str(directory)}


class Site:
    def __init__(self, project, *faults, **settings):
        self.project, self.directory = project, project.directory / "site"
        project.environment = install_site(self.directory, **settings)
        project.inject_faults({"sbm-dc": faults})
        (project.directory / TARGET).unlink()

    def run(self, *arguments, **options):
        return self.project.run(TARGET, *SHORT_INTERVALS, *arguments, profile="slurm", **options)

    def get_submitted(self, key):
        jobs = (self.directory / "jobs.jsonl").read_text().splitlines()
        return [json.loads(job)[key] for job in jobs]


def test_a_preempted_job_is_resubmitted_with_the_same_request(finished, reference):
    site = Site(finished, {"slurm_state": "PREEMPTED"})
    site.run(
        "--default-resources", "slurm_partition=long", "slurm_extra='--qos=low --clusters=west'"
    )
    assert site.get_submitted("state") == ["PREEMPTED", "COMPLETED"]
    assert len({*zip(site.get_submitted("time"), site.get_submitted("mem"), strict=True)}) == 1
    assert (site.get_submitted("partition"), site.get_submitted("qos")) == (
        ["long"] * 2,
        ["low"] * 2,
    )
    assert finished.read_clusterings() == reference.read_clusterings()


def test_a_limit_on_submitted_jobs_and_a_requeue_at_the_limit_cost_no_retry(finished):
    site = Site(finished, {"slurm_state": "REQUEUED"}, submit_faults=["job limit"])
    finished.configure(limit_minutes=5, limit_memory_mb=2000)
    assert "Retrying the submission" in site.run("--retries=0")
    assert site.get_submitted("state") == ["COMPLETED"]
    assert finished.read_record(FIT)["status"] == "ok"


def test_only_the_exceeded_resource_grows_and_at_the_limit_it_is_a_result(finished):
    site = Site(finished, "refused allocation", {"slurm_state": "OUT_OF_MEMORY"})
    finished.configure(limit_memory_mb=10_000)
    site.run()
    assert site.get_submitted("mem") == ["4001", "10000", "10000"]
    assert site.get_submitted("time") == ["21"] * 3
    assert finished.read_record(FIT)["status"] == "out-of-memory"
    assert f"{FIT}.csv.gz" not in finished.read_clusterings()


def test_the_runner_stops_a_step_below_its_allocation(finished):
    site = Site(finished, {"megabytes": 300})
    finished.configure(limit_memory_mb=400)
    site.run()
    assert (site.get_submitted("mem"), site.get_submitted("state")) == (["400"], ["COMPLETED"])
    assert finished.read_record(FIT)["status"] == "out-of-memory"
    assert finished.read_record(FIT)["peak_memory_mb"] < 400


def test_a_tiny_network_skips_the_queue(finished):
    site = Site(finished)
    finished.configure(networks={"ring": {"source": "ring.csv", "nodes": 36}})
    site.run()
    assert finished.read_record(FIT)["status"] == "ok"
    assert site.get_submitted("id") == []


def test_a_rejected_submission_is_an_error_and_no_result(finished):
    site = Site(finished, max_minutes=1)
    network = finished.results / "networks/ring/network.json"
    network.write_text(network.read_text().replace('"edges": 96', '"edges": 96000000'))
    output = site.run("--retries=0", fails=True)
    assert "--time=212" in output and "--cpus-per-task=16" in output
    assert "QOSMaxWallDurationPerJobLimit" in output
    assert not (finished.directory / TARGET).exists()


@pytest.fixture
def submit(tmp_path, monkeypatch):
    """Submits FIT to a fake site, where it stays in `state`. Returns the job id."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(slurm.time, "sleep", lambda seconds: None)

    def submit_job(state, slurm_extra="", **settings):
        for name, value in install_site(tmp_path / "site", initial_state=state, **settings).items():
            monkeypatch.setenv(name, value)
        resources = {"runtime": 5, "slurm_extra": slurm_extra}
        job = {"output": [TARGET], "log": [LOG], "threads": 1, "resources": resources}
        (tmp_path / "job.sh").write_text(f"#!/bin/sh\n# properties = {json.dumps(job)}\n")
        return slurm.submit_job(str(tmp_path / "job.sh"))

    return submit_job


@pytest.mark.parametrize(
    ("state", "expected", "shortages"),
    [
        ("PENDING", "running", []),
        ("COMPLETING", "running", []),
        ("COMPLETED", "success", []),
        ("NODE_FAIL", "failed", []),
        ("TIMEOUT", "failed", ["time-out"]),
        ("OUT_OF_MEMORY", "failed", ["out-of-memory"]),
    ],
)
def test_each_state_has_a_status(submit, state, expected, shortages):
    job_id = submit(state)
    assert [slurm.get_status(job_id), slurm.get_status(job_id)] == [expected] * 2
    assert AttemptState.read(TARGET).shortages == shortages


def test_a_job_purged_from_slurm_has_ended(submit):
    assert slurm.get_status(submit("RUNNING") + "0") == "success"


@pytest.mark.parametrize("variable", ["SQUEUE_PARTITION", "SQUEUE_ACCOUNT", "SQUEUE_QOS"])
def test_squeue_variables_do_not_hide_a_running_job(submit, monkeypatch, variable):
    monkeypatch.setenv(variable, "other")
    assert slurm.get_status(submit("RUNNING")) == "running"


def test_a_job_on_another_cluster_is_queried_and_cancelled_there(submit, monkeypatch):
    job_id = submit("RUNNING", "--clusters=west")
    assert slurm.get_status(job_id) == "running"
    monkeypatch.setattr(sys, "argv", ["wellknit-scancel", job_id, "7"])
    slurm.cancel_jobs()
    calls = Path("site/scancel.txt").read_text().splitlines()
    assert sorted(calls) == [f"--clusters=west {job_id.removesuffix(';west')}", "7"]


@pytest.mark.parametrize("slurm_extra", ["", "--clusters=west"])
@pytest.mark.parametrize("fault", ["timeout before queueing", "timeout after queueing"])
def test_a_timeout_on_submission_gives_exactly_one_job(submit, fault, slurm_extra):
    job_id = submit("PENDING", slurm_extra, submit_faults=[fault])
    assert len(Path("site/jobs.jsonl").read_text().splitlines()) == 1
    assert slurm.get_status(job_id) == "running"


def test_an_unreachable_controller_is_reported_once_a_minute(submit, capsys):
    job_id = submit("RUNNING", is_down=True)
    assert [slurm.get_status(job_id), slurm.get_status(job_id)] == ["running"] * 2
    assert capsys.readouterr().err.count("Unable to contact slurm controller") == 1


def test_a_preempted_job_is_a_failure_and_its_log_has_the_reason(study, submit):
    sheets = {"network_sheet": None, "synthetic_sheet": None}
    tiny = study(results="results/tiny", engine="native", networks={"ring": "ring.csv"}, **sheets)
    job_id = submit("PREEMPTED")
    AttemptState.read(TARGET).set_state(STARTED, TARGET)
    assert slurm.get_status(job_id) == "failed"
    reason = f"SLURM job {job_id} ended as PREEMPTED"
    assert list(format_warnings(tiny)) == [f"failed: {FIT}: {reason}; see {LOG}"]
    assert reason in Path(LOG).read_text()
