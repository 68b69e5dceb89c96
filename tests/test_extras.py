"""The command without the optional libraries: what works, and the error messages."""

import subprocess
import sys
from pathlib import Path

import pytest

from wellknit.cli.exit_handling import EXTRAS

EDGES = Path(__file__).parents[1] / "examples" / "karate.csv"
WITHOUT_EXTRAS = f"""
import sys

class ImportBlocker:
    def find_spec(self, name, path, target=None):
        if name in {list(EXTRAS)}:
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, ImportBlocker())
from wellknit.cli.main import main
main()
"""


def run_cluster(directory, edges, *options):
    command = [sys.executable, "-c", WITHOUT_EXTRAS, "cluster", edges, "-o", "out.csv", *options]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True)


def test_clustering_needs_no_extra(tmp_path):
    assert run_cluster(tmp_path, EDGES).returncode == 0
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 35


@pytest.mark.parametrize(
    ("extra", "options"), [("plots", ["--plot", "p.png"]), ("infomap", ["--method", "infomap"])]
)
def test_a_missing_extra_is_named_and_nothing_is_written(tmp_path, extra, options):
    result = run_cluster(tmp_path, EDGES, *options)
    assert result.returncode == 1 and result.stderr.endswith(f'pip install ".[{extra}]".\n')
    assert not list(tmp_path.iterdir())
