"""Reading and writing under termination, a full disk or a memory limit."""

import signal
import subprocess
import sys

import networkx as nx
import pytest

import wellknit as wk

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and limits")


def run_script(script, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([sys.executable, "-c", script], check=False, **options)


@on_linux
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_appended_to(tmp_path, name):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        script = (
            f"import wellknit as wk; print('a'); wk.write_network([(1, 2)], '{name}'); print('z')"
        )
        run_script(script, stdout=stream)
    assert log.read_text() == "earlier\na\nsource,target\n1,2\nz\n"


@on_linux
def test_termination_during_a_write_leaves_no_file(tmp_path):
    script = (
        "import signal\nfrom wellknit.io.atomic import atomic_path\n"
        "with atomic_path('out.csv') as path:\n"
        "    path.write_text('half'); signal.raise_signal(signal.SIGTERM)"
    )
    assert run_script(script, cwd=tmp_path).returncode == -signal.SIGTERM
    assert not list(tmp_path.iterdir())


@on_linux
@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "csv.gz", "graphml"])
def test_full_disk_is_one_error(tmp_path, suffix):
    (path := tmp_path / f"out.{suffix}").symlink_to("/dev/full")
    with pytest.raises(wk.InputError, match="No space left"):
        wk.write_network(nx.path_graph(50), path)


def test_label_too_long_for_a_cell_is_rejected(tmp_path):
    wk.write_network([("a", "b" * 32_767)], tmp_path / "fits.xlsx")
    assert len(wk.read_network(tmp_path / "fits.xlsx").labels[1]) == 32_767
    with pytest.raises(wk.InputError, match="a cell holds 32,767 characters"):
        wk.write_network([("a", "b" * 32_768)], tmp_path / "long.xlsx")
    assert not (tmp_path / "long.xlsx").exists()


@on_linux
@pytest.mark.parametrize(
    ("loaded", "free_megabytes"), [(False, 110), (False, 135), (True, 4), (True, 30)]
)
def test_text_labels_under_a_memory_limit_raise_memory_error(tmp_path, loaded, free_megabytes):
    (tmp_path / "e.csv").write_text("".join(f"n{n},n{n // 2}\n" for n in range(100_000)))
    script = (
        f"import resource, wellknit.io.inputs{', pyarrow.compute, pyarrow.csv' * loaded}\n"
        "used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()\n"
        f"resource.setrlimit(resource.RLIMIT_AS, [used + {free_megabytes} * 2**20] * 2)\n"
        "try: wellknit.read_network('e.csv')\nexcept MemoryError: print('out of memory')"
    )
    result = run_script(script, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "out of memory\n")


def test_graphml_keeps_special_labels(tmp_path):
    labels = ['a "b" & <c>', "tab\there", "two\r\nlines", "100%s"]
    wk.write_network(nx.path_graph(labels), tmp_path / "a.graphml")
    assert nx.utils.edges_equal(
        nx.read_graphml(tmp_path / "a.graphml").edges, nx.path_graph(labels).edges
    )
