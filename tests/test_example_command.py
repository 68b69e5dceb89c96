from pathlib import Path

import pytest
from click.testing import CliRunner

import wellknit as wk
from wellknit.cli.main import main

EXAMPLES = sorted(Path(__file__).parents[1].glob("examples/*.csv"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_is_listed_and_written_unchanged(path, tmp_path):
    assert path.stem in CliRunner().invoke(main, "example --help").output
    CliRunner().invoke(main, ["example", path.stem, "-o", str(tmp_path / "out.csv")])
    assert (tmp_path / "out.csv").read_bytes() == path.read_bytes()


def test_suffix_selects_the_format(tmp_path):
    CliRunner().invoke(main, ["example", "karate_weighted", "-o", str(tmp_path / "e.parquet")])
    network = wk.read_network(tmp_path / "e.parquet")
    assert (network.edge_count, network.weighted) == (78, True)
