"""What `cluster` writes and says beyond the clusters."""

import json
import logging

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import wellknit as wk
from wellknit.cli.main import main


@pytest.fixture
def run_cluster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wk.write_network(nx.ring_of_cliques(40, 6), "e.csv")
    return lambda arguments: CliRunner().invoke(main, f"cluster e.csv {arguments} --json")


def test_the_default_writes_what_python_gives(run_cluster):
    summary = json.loads(run_cluster("-o c.csv --seed 3 --communities 4 --levels l.csv").stdout)
    assert (summary["method"], summary["clusters"], summary["communities"]) == ("auto", 40, 4)
    assert "advice" not in summary
    written, levels = pd.read_csv("c.csv"), pd.read_csv("l.csv")
    result = wk.cluster(nx.ring_of_cliques(40, 6), seed=3, communities=4).to_frame()
    assert list(written) == ["node_id", "cluster_id", "community_id", "confidence"]
    assert written.to_numpy().tolist() == result.sort_values("node_id").to_numpy().tolist()
    counts = levels.nunique().tolist()
    assert (counts[:2], counts[-2:]) == ([240, 40], [4, 2])
    assert levels.iloc[:, -2].equals(written.community_id)


def test_the_resolution_sets_the_number_of_communities(run_cluster):
    counts = [
        json.loads(run_cluster(f"-o c.csv --resolution {r}").stdout)["communities"]
        for r in (0.05, 9)
    ]
    assert counts[0] < 15 < counts[1] == 40


def test_other_commands_read_the_clusters_or_the_communities(run_cluster):
    run_cluster("-o c.csv --communities 4")
    for options, count in (("", 40), ("--clustering-columns node_id,community_id", 4)):
        result = CliRunner().invoke(main, f"profile e.csv c.csv {options} --json")
        assert json.loads(result.stdout)["clusters"] == count


def test_graphml_and_the_report_carry_the_communities(run_cluster, tmp_path):
    assert run_cluster("-o c.graphml --communities 4 --report r.html").exit_code == 0
    graph = nx.read_graphml("c.graphml")
    assert set(dict(graph.nodes(data="community_id")).values()) == {0, 1, 2, 3}
    assert 0 < graph.nodes["0"]["confidence"] <= 1
    assert "4 communities" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_nested_levels_run_from_the_blocks_to_one_group(run_cluster):
    summary = json.loads(run_cluster("-o c.csv --method sbm-nested --levels l.csv").stdout)
    assert list(pd.read_csv("c.csv")) == ["node_id", "cluster_id"]
    counts = pd.read_csv("l.csv").nunique().tolist()[1:]
    assert counts == sorted(set(counts), reverse=True)
    assert (counts[0], counts[-1]) == (summary["clusters_before"], 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method sbm --levels l.csv", "sbm has no levels"),
        ("--method infomap --communities 2", "only auto"),
        ("--communities 0", "1 or more"),
        ("--communities 500", "ask for at most 120"),
        ("--metadata e.csv", "needs --report"),
        ("--levels c.csv", "would replace"),
    ],
)
def test_bad_options_are_rejected_and_write_nothing(run_cluster, tmp_path, options, message):
    result = run_cluster(f"-o c.csv {options}")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (tmp_path / "c.csv").exists()


@pytest.mark.parametrize(
    ("graph", "options", "expected"),
    [
        (nx.complete_bipartite_graph(20, 30), "--method sbm", "--treat none"),
        (nx.ring_of_cliques(9, 6), "--min-size 7", "smaller than --min-size"),
        (nx.ring_of_cliques(9, 6), "--threshold 9", "lower --threshold"),
        (nx.star_graph(99), "", "community_id places every node"),
    ],
)
def test_the_summary_explains_low_coverage(run_cluster, graph, options, expected):
    wk.write_network(graph, "e.csv")
    assert expected in json.loads(run_cluster(f"-o c.csv {options}").stdout)["advice"]


def test_the_weight_model_reaches_the_fit_and_the_summary(run_cluster):
    wk.write_network(nx.les_miserables_graph(), "e.csv")
    for weight_model in ("poisson", "auto"):
        summary = json.loads(
            run_cluster(f"-o c.csv --method sbm --weight-model {weight_model}").stdout
        )
        fit = wk.fit_sbm(nx.les_miserables_graph(), weight_model=weight_model)
        assert summary["weight_model"] == fit.weight_model
        assert summary["description_length"] == pytest.approx(fit.description_length)


@pytest.mark.parametrize("options", ["--method sbm --treat cm", "--treat cm"])
def test_negative_weights_pass_with_the_normal_model(run_cluster, tmp_path, options):
    edges = nx.complete_graph(24).edges
    rows = [f"{u},{v},{(1 if u // 12 == v // 12 else -1) + u * v / 999}" for u, v in edges]
    (tmp_path / "e.csv").write_text("\n".join(["source,target,weight", *rows]))
    assert (
        json.loads(run_cluster(f"-o c.csv --weight-model normal {options}").stdout)["clusters"] >= 2
    )
    assert (
        pd.read_csv("c.csv").groupby("cluster_id").node_id.agg(lambda v: len({*v // 12})).max() == 1
    )


def test_a_run_says_what_it_does_not_use(caplog):
    with caplog.at_level(logging.INFO, "wellknit"):
        wk.cluster(nx.DiGraph([(0, 1), (1, 2), (2, 0)]))
    assert "auto adds up an edge's two directions" in caplog.text


def test_auto_says_what_it_makes_of_negative_weights(caplog):
    def run_auto(weights):
        endpoints, nodes = ([0, 1], [1, 2]), np.arange(3)
        network = wk.Network.from_indices(*endpoints, nodes, weights=weights, signed=True)
        return wk.cluster(network, wk.Method("auto", weight_model="normal"))

    with caplog.at_level(logging.INFO, "wellknit"):
        assert run_auto([2, -1]).clustering.sizes.tolist() == [2, 1]
    assert "negative weight as no edge" in caplog.text
    with pytest.raises(wk.InputError, match="every weight is negative"):
        run_auto([-2, -1])
