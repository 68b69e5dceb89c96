"""Signals, full disks, memory limits and concurrent threads, mostly in subprocesses."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import pytest
from graphs import to_network

import wellknit as wk
from wellknit.cli.exit_handling import STOP_SIGNALS
from wellknit.runtime.isolation import run_isolated

KARATE = str(Path(__file__).parents[1] / "examples" / "karate.csv")
MAIN = "from wellknit.cli.main import main\nmain()"
# A suite started in the background inherits an ignored SIGINT, and one under nohup a SIGHUP.
RESTORE_SIGNALS = (
    "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
)
TIMEOUT_SECONDS = 60  # the interrupted work would take far longer
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_script(script, *arguments, stdout=subprocess.PIPE):
    command = [sys.executable, "-c", script, *arguments]
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    options = {
        "stderr": subprocess.PIPE,
        "text": True,
        "timeout": TIMEOUT_SECONDS,
        "env": environment,
    }
    return subprocess.run(command, stdout=stdout, check=False, **options)


def run_and_signal(signal_number, script, *arguments):
    """Send the signal once `script` prints a line. Return that line, the status and stderr."""
    command = [sys.executable, "-uc", RESTORE_SIGNALS + script, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            line = process.stdout.readline()
            process.send_signal(signal_number)
            stderr = process.communicate(timeout=TIMEOUT_SECONDS)[1].decode()
        finally:
            process.kill()
    return line, process.returncode, stderr


def make_memory_limit_script(spare_megabytes):
    return (
        "import resource\n"
        "mapped = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()\n"
        f"resource.setrlimit(resource.RLIMIT_AS, [mapped + ({spare_megabytes} << 20)] * 2)\n"
    )


@on_linux
@pytest.mark.parametrize("arguments", [["--help"], ["cluster", KARATE, "-o", "out.csv"]])
def test_a_full_standard_output_gives_one_error_line(arguments):
    with Path("/dev/full").open("w") as full:
        result = run_script(MAIN, *arguments, stdout=full)
    assert result.stderr == "error: cannot write to standard output: No space left on device\n"
    assert result.returncode == 1


def test_a_closed_pipe_is_quiet_and_loses_no_output():
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    result = run_script(MAIN, "cluster", KARATE, "-o", "out.csv", stdout=write_descriptor)
    os.close(write_descriptor)
    assert (result.returncode, result.stderr) == (1, "")
    assert len(Path("out.csv").read_text().splitlines()) == 35


@pytest.mark.parametrize("signal_number", [*STOP_SIGNALS, signal.SIGINT])
def test_a_signal_during_a_write_leaves_the_old_file_and_nothing_else(signal_number):
    Path("out.csv").write_text("old")
    block_replace = (
        "import os, time\nos.replace = lambda *paths: print('written') or time.sleep(600)\n"
    )
    line, status, stderr = run_and_signal(
        signal_number, block_replace + MAIN, "cluster", KARATE, "-o", "out.csv"
    )
    assert (line, status) == (b"written\n", 128 + signal_number)
    assert "Traceback" not in stderr
    assert list(Path().iterdir()) == [Path("out.csv")]
    assert Path("out.csv").read_text() == "old"


# Holds the GIL for hours, like a library that never checks for signals.
UNINTERRUPTIBLE_CALL = "lambda *_, **__: print(os.getpid()) or sum(range(10**15))"


def test_ctrl_c_stops_graph_tool(graph_tool):
    script = (
        "import os, networkx as nx, wellknit as wk, graph_tool.all\n"
        f"graph_tool.all.minimize_blockmodel_dl = {UNINTERRUPTIBLE_CALL}\n"
        "wk.fit_sbm(nx.path_graph(1000), engine='graph-tool')"
    )
    worker, _, stderr = run_and_signal(signal.SIGINT, script)
    assert "KeyboardInterrupt" in stderr
    with pytest.raises(ProcessLookupError):
        os.kill(int(worker), 0)


@on_linux
def test_isolated_call_exits_when_its_parent_is_killed():
    script = (
        "import os\nfrom wellknit.runtime.isolation import run_isolated\n"
        f"run_isolated({UNINTERRUPTIBLE_CALL}, in_child=True)"
    )
    # This returns only when the worker has also closed standard output.
    worker, status, _ = run_and_signal(signal.SIGKILL, script)
    assert int(worker) and status == -signal.SIGKILL


def test_isolated_call_may_use_openmp_after_its_parent_has(graph_tool):
    script = (
        "import graph_tool.all as gt\nfrom wellknit.runtime.isolation import run_isolated\n"
        "gt.openmp_set_num_threads(2)\n"
        "graph = gt.lattice([40, 40])\nrank = lambda: gt.pagerank(graph).a.sum().round()\n"
        "print(rank(), run_isolated(rank, in_child=True))"
    )
    assert run_script(script).stdout == "1.0 1.0\n"


def test_isolated_call_propagates_exceptions_signals_and_exit_statuses():
    with pytest.raises(ZeroDivisionError):
        run_isolated(lambda: 1 / 0, in_child=True)
    with pytest.raises(ChildProcessError, match="signal 9"):
        run_isolated(lambda: signal.raise_signal(signal.SIGKILL), in_child=True)
    with pytest.raises(ChildProcessError, match="status 3"):
        run_isolated(lambda: os._exit(3), in_child=True)


@on_linux
@pytest.mark.parametrize("spare_megabytes", [10, 30])
def test_infomap_under_a_memory_limit_raises_memory_error(spare_megabytes):
    script = (
        "import infomap, wellknit as wk\n"
        "network, method = wk.sample_sbm([100_000], (1e-4, 0)).network, wk.Method('infomap')\n"
        f"{make_memory_limit_script(spare_megabytes)}method.run(network)"
    )
    assert run_script(script).stderr.splitlines()[-1] == "MemoryError"


@on_linux
@pytest.mark.parametrize(
    "limit_script",
    [
        make_memory_limit_script(150),
        "import wellknit.runtime.threads as t\nt.ADDRESS_SPACE_PER_THREAD = 1\n"
        + make_memory_limit_script(6),
    ],
    ids=["few threads fit", "no thread can start"],
)
def test_too_many_threads_give_the_same_clusters(limit_script):
    setup = (
        "import wellknit as wk\n"
        "network, cluster = wk.sample_sbm([12] * 80, (0.6, 0.002)).network, wk.cluster\n"
    )
    statement = "print(cluster(network, 'sbm', threads=64).clustering.membership.tolist())"
    unlimited, limited = run_script(setup + statement), run_script(setup + limit_script + statement)
    assert (limited.stderr, limited.stdout) == ("", unlimited.stdout)
    assert unlimited.stdout.startswith("[0, ")


def test_threads_that_run_leiden_do_not_change_each_others_results(monkeypatch):
    import igraph

    network, seed_igraph = (
        to_network(nx.gnm_random_graph(300, 700, seed=0)),
        igraph.set_random_number_generator,
    )

    def run_leiden(seed):
        return wk.Method("leiden-mod", seed=seed).run(network).clustering.membership.tolist()

    def seed_and_sleep(generator):
        seed_igraph(generator)
        time.sleep(0.005)

    sequential = list(map(run_leiden, range(8)))
    monkeypatch.setattr(igraph, "set_random_number_generator", seed_and_sleep)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run_leiden, range(8))) == sequential
