import json

import pandas as pd
import pytest
from click.testing import CliRunner

import wellknit as wk
from wellknit.cli.main import main


@pytest.fixture(scope="module")
def generated():
    return wk.lfr(wk.LfrParameters(nodes=400, mean_degree=6, mu=0.4, tau1=3, min_size=10))


def test_rows_equal_separate_runs(generated):
    methods = [wk.Method("leiden-cpm", resolution=0.02, seed=3), wk.Method("sbm-pp", seed=3)]
    table = wk.compare(generated.network, methods, ["none", "cm"], truth=generated.truth)
    assert list(table.method) == ["leiden-cpm:0.02"] * 2 + ["sbm-pp"] * 2
    for row in table.itertuples():
        clustering = wk.cluster(
            generated.network, methods[row.Index // 2], treatment=row.treatment
        ).clustering
        assert (row.clusters, row.coverage) == (clustering.cluster_count, clustering.coverage)
        assert row.poorly_connected == wk.profile(generated.network, clustering).poorly_connected
        assert row.rmi == wk.score(generated.network, clustering, generated.truth).rmi


@pytest.fixture
def run_compare(generated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wk.write_network(generated.network, "e.csv")
    wk.write_clustering(generated.truth, "t.csv")
    return lambda arguments: CliRunner().invoke(main, f"compare e.csv {arguments}")


def test_command_prints_and_writes_the_table(run_compare):
    lines = run_compare("-o table.csv").stdout.splitlines()
    table = pd.read_csv("table.csv")
    assert len(lines) == 1 + len(table) == 12
    assert "nmi" not in table
    assert not table.query("treatment == 'wcc'").poorly_connected.any()


def test_command_scores_against_a_truth(run_compare):
    result = run_compare("--method leiden-cpm:0.05 --treat cc --truth t.csv --json")
    (row,) = json.loads(result.stdout)["rows"]
    assert (row["method"], row["treatment"], row["disconnected"]) == ("leiden-cpm:0.05", "cc", 0)
    assert 0 < row["nmi"] < 1


@pytest.mark.parametrize(
    "options",
    ["--method louvain", "--method leiden-cpm:x", "--threshold n^", "--truth t.csv -o t.csv"],
)
def test_invalid_options_are_rejected(run_compare, options):
    assert run_compare(options).exit_code == 2


def test_one_name_needs_no_list():
    table = wk.compare([(0, 1), (1, 2), (2, 0)], "sbm", "wcc")
    assert table[["method", "treatment"]].to_numpy().tolist() == [["sbm", "wcc"]]
