"""Edge prediction, and the commands `predict` and `sample`."""

import json
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

import wellknit as wk
from wellknit import _native
from wellknit.cli.main import main
from wellknit.sbm import prediction


def test_resource_allocation_matches_networkx():
    graph = nx.barabasi_albert_graph(300, 2, seed=1)
    network, pairs = wk.as_network(graph), list(combinations(range(0, 300, 5), 2))
    sources, targets = np.array(pairs, np.int32).T.copy()
    actual = _native.compute_resource_allocation(network.indptr, network.indices, sources, targets)
    assert actual == pytest.approx([row[2] for row in nx.resource_allocation_index(graph, pairs)])


@pytest.mark.parametrize("directed", [False, True])
def test_scores_approach_the_planted_probabilities(directed):
    probabilities = np.array([[0.02, 0.3, 0.01], [0.3, 0.02, 0.01], [0.01, 0.01, 0.2]])
    probabilities[0, 2] += 0.2 * directed
    graph = nx.stochastic_block_model([60] * 3, probabilities.tolist(), directed=directed, seed=1)
    table = wk.predict_edges(graph, list(permutations(graph, 2)))
    means = table.groupby([table.source // 60, table.target // 60]).score.mean().unstack()
    assert means.to_numpy() == pytest.approx(probabilities, abs=0.025)


@pytest.mark.parametrize(
    "graph",
    [nx.powerlaw_cluster_graph(500, 4, 0.9, seed=1), nx.random_regular_graph(2, 500, seed=1)],
    ids=["many triangles", "equal degrees"],
)
def test_scores_improve_on_resource_allocation(graph):
    hidden = list(graph.edges)[::5]
    absent = list(nx.non_edges(graph))[::100]
    graph.remove_edges_from(hidden)
    is_edge = [True] * len(hidden) + [False] * len(absent)
    baseline = [row[2] for row in nx.resource_allocation_index(graph, hidden + absent)]
    scores = wk.predict_edges(graph, hidden + absent).score
    assert roc_auc_score(is_edge, scores) > roc_auc_score(is_edge, baseline)


@pytest.mark.parametrize("directed", [False, True])
def test_top_pairs_match_scoring_all_pairs(directed, monkeypatch):
    monkeypatch.setattr(prediction, "MIN_CANDIDATE_COUNT", 300)
    monkeypatch.setattr(prediction, "CHUNK_PATH_COUNT", 5000)
    graph = nx.planted_partition_graph(5, 60, 0.15, 0.005, directed=directed, seed=1)
    predictor = wk.fit_edge_predictor(graph)
    expected = predictor.score_pairs(list(nx.non_edges(graph))).nlargest(30, "score")
    actual = predictor.find_top_pairs(30)
    assert actual.score.tolist() == expected.score.tolist()
    assert not any(map(graph.has_edge, actual.source, actual.target, strict=True))


@pytest.mark.parametrize(
    ("graph", "count"), [(nx.complete_graph(5), 0), (nx.path_graph(4), 3), (nx.cycle_graph(200), 9)]
)
def test_top_returns_at_most_the_absent_pairs(graph, count, monkeypatch):
    monkeypatch.setattr(prediction, "MIN_CANDIDATE_COUNT", 10)  # far fewer than the tied pairs
    assert len(wk.predict_edges(graph, top=9)) == count


def test_forms_of_pairs_and_threads_give_one_result():
    graph = nx.les_miserables_graph()
    pairs = [("Valjean", "Napoleon"), ("Cosette", "Myriel"), ("Napoleon", "Valjean")]
    expected = wk.predict_edges(graph, pairs, threads=1)
    assert list(zip(expected.source, expected.target, strict=True)) == pairs
    assert expected.score[0] == expected.score[2]
    predictor = wk.fit_edge_predictor(graph, threads=3)
    for form in (np.array(pairs), pd.DataFrame(pairs), expected, iter(pairs)):
        assert predictor.score_pairs(form).equals(expected)
    assert predictor.score_pairs([]).empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pairs": [(0, 1), (2, 9)]}, 'pair 2: node "9" is not in'),
        ({"pairs": [0, 1]}, "sequence of"),
        ({}, "either pairs or top"),
        ({"top": 0}, "top must be"),
    ],
)
def test_invalid_arguments_are_rejected(arguments, message):
    with pytest.raises(wk.InputError, match=message):
        wk.predict_edges(nx.path_graph(4), **arguments)


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = nx.ring_of_cliques(4, 8)
    graph.remove_edge(3, 4)
    wk.write_network(wk.as_network(graph), "e.csv")
    return lambda arguments: CliRunner().invoke(main, arguments)


def test_predict_command_keeps_the_order_of_the_pairs(run_command, tmp_path):
    (tmp_path / "p.csv").write_text("source,target\n20,3\n4,3\n20,3\n")
    assert run_command("predict e.csv -o s.csv --pairs p.csv").exit_code == 0
    table = pd.read_csv("s.csv")
    assert table.source.tolist() == [20, 4, 20]
    assert run_command("predict e.csv -o top.csv --top 1").exit_code == 0
    assert pd.read_csv("top.csv").values.tolist() == [[3, 4, table.score[1]]]
    assert run_command("predict e.csv -o s.csv").exit_code == 2


def test_sample_command_writes_the_posterior(run_command, tmp_path):
    tables = "--samples s.csv --marginals m.csv --trace t.csv --plot p.svg"
    result = run_command(f"sample e.csv -o c.csv --sample-count 40 --treat wcc --json {tables}")
    posterior = wk.sample_posterior("e.csv", sample_count=40)
    summary = json.loads(result.stdout)
    assert (summary["clusters"], summary["r_hat"]) == (4, posterior.diagnostics.r_hat)
    assert list(pd.read_csv("c.csv")) == ["node_id", "cluster_id", "block_id", "confidence"]
    assert np.array_equal(pd.read_csv("s.csv", index_col=0).T, posterior.samples)
    assert pd.read_csv("m.csv").groupby("node_id").probability.sum().values == pytest.approx(1)
    assert pd.read_csv("t.csv").block_count.tolist() == posterior.block_counts.tolist()
    assert "R-hat" in (tmp_path / "p.svg").read_text()


def test_summary_reports_chains_that_disagree(run_command):
    wk.write_network(wk.as_network(nx.grid_2d_graph(20, 20)), "grid.csv")
    result = run_command("sample grid.csv -o c.csv --sample-count 80 --effort 0.1 --json")
    summary = json.loads(result.stdout)
    assert not summary["converged"]
    assert "the chains disagree" in summary["advice"]
