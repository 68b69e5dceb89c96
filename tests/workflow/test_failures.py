"""Under the local profile: exceeding a limit is a result, any other failure an error."""

import os
import signal
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import psutil
import pytest

LEIDEN = {"fits/ring/seed-1/leiden-mod", "clusterings/ring/seed-1/leiden-mod+none"}


def get_statuses(project):
    return {row["method"]: row["status"] for row in project.read_table("exp2", "runs")}


@pytest.mark.parametrize(
    ("status", "fault", "low", "high"),
    [
        ("time-out", {}, {"limit_minutes": 0.02}, {"limit_minutes": 10}),
        ("out-of-memory", {"megabytes": 600}, {"limit_memory_mb": 500}, {"limit_memory_mb": 9000}),
    ],
)
def test_exceeding_a_limit_is_recorded_and_a_higher_limit_reruns_only_that_job(
    finished, status, fault, low, high
):
    finished.configure(**low)
    finished.inject_faults({"leiden-mod": [fault]})
    output = finished.run("tables", "--forcerun", "results/tiny/fits/ring/seed-1/leiden-mod.json")
    assert f"{status}: fits/ring/seed-1/leiden-mod" in output
    assert get_statuses(finished) == {"sbm": "ok", "leiden-mod": status}
    directories = (process.info["cwd"] for process in psutil.process_iter(["cwd"]))
    assert str(finished.directory) not in directories
    assert not any("leiden" in name for name in finished.read_clusterings())

    finished.configure(**high)
    assert finished.find_stale_jobs() == dict.fromkeys(LEIDEN, f"{status} under a lower limit")
    finished.configure(**{"limit_minutes": 10**6, "limit_memory_mb": 10**6} | low)  # the other one
    assert finished.find_stale_jobs() == {}


def test_any_other_failure_is_an_error_with_its_log(finished):
    finished.inject_faults({"leiden-mod": ["crash"]})
    finished.configure(seed=2, only_methods="leiden-mod")
    assert "an injected fault" in finished.run("tables", fails=True)
    assert not list(finished.results.glob("*/ring/seed-2/*.json"))
    status = finished.run("status", "--quiet").splitlines()
    header, counts = (
        next(line.split() for line in status if line.startswith(word))
        for word in ("network", "ring")
    )
    assert {state: count for state, count in zip(header, counts, strict=True) if count != "0"} == {
        "network": "ring", "done": "1", "failed": "1", "pending": "1"
    }  # fmt: skip
    name = "fits/ring/seed-2/leiden-mod"
    assert f"failed: {name}: see results/tiny/logs/{name}.log" in status


def test_running_out_of_the_machines_memory_below_the_limit_is_an_error(finished):
    finished.inject_faults({"leiden-mod": ["refused allocation"]})
    finished.configure(limit_memory_mb=10**9)
    record = "results/tiny/fits/ring/seed-2/leiden-mod.json"
    assert "out-of-memory below the limit" in finished.run(record, fails=True)
    assert not (finished.directory / record).exists()


def test_a_withdrawn_or_different_network_is_left_out_and_only_downloads_connect(project):
    handler = partial(SimpleHTTPRequestHandler, directory=project.directory)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        sheet = project.directory / "sheet.tsv"
        sheet.write_text(
            f"name\tsource\tnodes\tedges\nring\t{url}/ring.csv\t36\t96\n"
            f"gone\t{url}/gone.csv\nother\t{url}/ring.csv\t36\t97\n"
        )
        project.configure(networks={}, network_sheet="sheet.tsv", only_methods="leiden-mod")
        project.run("tables", "--until", "download")
        server.shutdown()
    output = project.run("tables")
    assert "unavailable: networks/gone/network" in output
    assert "mismatch: networks/other/network: it has 96 edges and the sheet has 97" in output
    rows = project.read_table("exp2", "runs", "native-only-leiden-mod")
    assert {row["network"]: row["status"] for row in rows} == {
        "ring": "ok",
        "gone": "unavailable",
        "other": "unavailable",
    }
    assert project.find_stale_jobs() == {}
    sheet.write_text(sheet.read_text().replace("\t96\n", "\t95\n").replace("\t97\n", "\t96\n"))
    assert set(project.find_stale_jobs()) == {"networks/ring/network", "networks/other/network"}


def test_an_abort_is_an_error_that_names_its_signal(finished):
    finished.inject_faults({"leiden-mod": ["abort"]})
    output = finished.run("results/tiny/fits/ring/seed-2/leiden-mod.json", fails=True)
    assert "was ended by signal 6" in output and "out-of-memory" not in output


def test_a_rerun_after_kill_9_gives_the_same_results(project, reference):
    """The fit of leiden-mod blocks, so the kill always interrupts a job."""
    project.inject_faults({"leiden-mod": [{}]})
    process = project.start("tables")
    while "{}" in (project.directory / "faults.json").read_text():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    assert not (project.results / "fits/ring/seed-1/leiden-mod.json").exists()
    project.inject_faults({})
    project.run("tables", "--nolock")
    assert project.read_clusterings() == reference.read_clusterings()
    assert project.read_table("exp2", "cluster_sizes") == reference.read_table(
        "exp2", "cluster_sizes"
    )
