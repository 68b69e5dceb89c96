"""The demo through a real one-node SLURM: `make test-slurm`, as root, with slurm-wlm and munge.

The daemons listen on loopback, keep their state in a temporary directory, use no control groups and
are stopped by their ids. The file's name keeps it out of an ordinary test run.
"""

import getpass
import os
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

MEMORY_MB = 800
SETTINGS = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={directory}/munge.socket
StateSaveLocation={directory}
SlurmdSpoolDir={directory}
SlurmctldPidFile={directory}/slurmctld.pid
SlurmdPidFile={directory}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=2
JobAcctGatherParams=OverMemoryKill
MinJobAge=3600
KillWait=2
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs={cores} RealMemory=16000
PartitionName=main Nodes=ALL Default=YES State=UP
"""


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "SLURM did not get there in time"
        time.sleep(0.5)


@pytest.fixture
def slurm(monkeypatch):
    """Yields a function that runs a SLURM command and returns the words of its answer."""
    host = socket.gethostname()
    # With NoInAddrAny, SLURM listens on the address of the host's name.
    assert socket.gethostbyname(host).startswith("127."), f"{host} must resolve to loopback"

    def run_command(*command):
        return subprocess.run(command, capture_output=True, text=True).stdout.split()

    def start_daemon(*command):
        daemon = subprocess.Popen(command)
        stack.callback(daemon.wait)
        stack.callback(daemon.terminate)

    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        directory.chmod(0o755)  # munged insists that clients can reach its socket
        (directory / "munge.key").touch(0o600)
        (directory / "munge.key").write_bytes(os.urandom(128))
        (directory / "slurm.conf").write_text(
            SETTINGS.format(
                host=host.partition(".")[0],
                ports=[find_free_port(), find_free_port()],
                user=getpass.getuser(),
                directory=directory,
                cores=os.cpu_count(),
            )
        )
        monkeypatch.setenv("SLURM_CONF", str(directory / "slurm.conf"))
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        start_daemon(
            "munged",
            "--foreground",
            *(f"--{key}={directory}/munge.{end}" for key, end in files.items()),
        )
        wait_until((directory / "munge.socket").exists)
        start_daemon("slurmctld", "-D")
        start_daemon("slurmd", "-D")
        wait_until(lambda: run_command("sinfo", "--noheader", "--format=%T") == ["idle"])
        yield run_command
        run_command("scancel", "--partition=main")
        wait_until(lambda: not run_command("squeue", "--noheader"))


SHORT_INTERVALS = ["--seconds-between-status-checks=2", "--latency-wait=2"]
FIT = "fits/ring/seed-1/sbm-dc@native"


def start_hanging_fit(project, attempts):
    """Starts Snakemake on one fit, which hangs in its first attempts and then works."""
    project.inject_faults({"sbm-dc": [{}] * attempts})
    return project.start(f"results/tiny/{FIT}.json", *SHORT_INTERVALS, profile="slurm")


def wait_for_hanging_fit(slurm, project, remaining_fault_count):
    plan = project.directory / "faults.json"
    wait_until(lambda: plan.read_text().count("{}") == remaining_fault_count, seconds=240)
    (job,) = slurm("squeue", "--noheader", "--format=%i")
    return job


def query_fit_jobs(slurm, output_format):
    name = f"--name=results/tiny/{FIT}.json"
    return slurm(
        "squeue", "--noheader", "--states=all", "--sort=i", name, f"--format={output_format}"
    )


def test_the_demo_gives_the_clusterings_of_a_local_run(slurm, project, tmp_path_factory):
    project.config = yaml.safe_load((project.directory / "config/demo.yaml").read_text())
    local = project.copy(tmp_path_factory.mktemp("local"))
    local.run("tables")
    project.run(*SHORT_INTERVALS, profile="slurm")
    assert project.read_clusterings() == local.read_clusterings()
    assert set(slurm("squeue", "--noheader", "--states=all", "--format=%T")) == {"COMPLETED"}


def test_a_cancelled_or_requeued_job_runs_again_with_the_same_request(slurm, project):
    snakemake = start_hanging_fit(project, attempts=2)
    slurm("scancel", wait_for_hanging_fit(slurm, project, remaining_fault_count=1))
    requeued = wait_for_hanging_fit(slurm, project, remaining_fault_count=0)
    slurm("scontrol", "requeue", requeued)
    wait_until(lambda: query_fit_jobs(slurm, "%T")[-1] == "PENDING")
    slurm("scontrol", "update", f"JobId={requeued}", "StartTime=now")  # else it waits two minutes
    output, _ = snakemake.communicate(timeout=300)
    assert snakemake.returncode == 0, output
    assert project.read_record(FIT)["status"] == "ok"
    assert query_fit_jobs(slurm, "%T") == ["CANCELLED", "COMPLETED"]
    assert len(set(query_fit_jobs(slurm, "%l,%m"))) == 1


def test_the_runner_stops_a_job_at_the_limit_before_slurm_does(slurm, project):
    runs = {"exp1": {"runs": ["sbm-dc", "sbm-ndc", "sbm-pp"]}}
    project.configure(
        limit_minutes=1, limit_memory_mb=MEMORY_MB, experiments=runs, targets=["exp1"]
    )
    project.inject_faults({"sbm-dc": [{}], "sbm-ndc": [{"megabytes": MEMORY_MB}]})
    project.run("tables", *SHORT_INTERVALS, "--jobs=1", profile="slurm")
    statuses = {row["method"]: row["status"] for row in project.read_table("exp1", "runs")}
    assert statuses == {"sbm-dc": "time-out", "sbm-ndc": "out-of-memory", "sbm-pp": "ok"}
    assert query_fit_jobs(slurm, "%T") == ["COMPLETED"]
