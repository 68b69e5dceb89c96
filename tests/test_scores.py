import json
from dataclasses import astuple

import igraph
import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner
from clustering_mi import normalized_mutual_information
from graphs import to_network
from hypothesis import given
from hypothesis import strategies as st
from partition_igraph import gam
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import wellknit as wk
from wellknit.cli.main import main

NODE_COUNT = 60
GRAPH = nx.gnm_random_graph(NODE_COUNT, 200, seed=1)
NETWORK = to_network(GRAPH)
SINGLE_CLUSTER, SINGLETONS, THIRDS = (
    [0] * NODE_COUNT,
    list(range(NODE_COUNT)),
    [v // 20 for v in range(NODE_COUNT)],
)
partitions = st.sampled_from([SINGLE_CLUSTER, SINGLETONS, THIRDS]) | st.integers(
    2, NODE_COUNT
).flatmap(
    lambda count: st.lists(st.integers(0, count - 1), min_size=NODE_COUNT, max_size=NODE_COUNT)
)


def compute_scores(predicted, truth, network=NETWORK):
    return wk.score(network, *(wk.Clustering.from_ids(network, ids) for ids in (predicted, truth)))


@given(partitions, partitions)
def test_nmi_and_ari_equal_scikit_learn(predicted, truth):
    scores = compute_scores(predicted, truth)
    assert scores.nmi == pytest.approx(normalized_mutual_info_score(truth, predicted), abs=1e-12)
    assert scores.ari == pytest.approx(adjusted_rand_score(truth, predicted), abs=1e-12)


@given(partitions, partitions)
def test_agri_equals_partition_igraph(predicted, truth):
    with np.errstate(invalid="ignore"):
        graph = igraph.Graph.from_networkx(GRAPH)
        expected = gam(graph, dict(enumerate(truth)), dict(enumerate(predicted)))
    # The oracle divides 0 by 0 when both clusterings keep every edge, or none.
    assert compute_scores(predicted, truth).agri == pytest.approx(
        1 if np.isnan(expected) else expected
    )


@given(predicted=partitions, truth=partitions.filter(lambda ids: len(set(ids)) > 1))
def test_rmi_equals_clustering_mi(predicted, truth):
    expected = normalized_mutual_information(predicted, truth)
    # Both sides search for the concentration to a precision of 1e-5.
    assert compute_scores(predicted, truth).rmi == pytest.approx(expected, abs=1e-5)


def build_path(count):
    nodes = np.arange(count)
    return wk.Network.from_indices(nodes[1:], nodes[:-1], nodes)


def test_rmi_is_meaningful_on_tiny_clusters():
    nodes = np.arange(2000)
    truth, network = nodes // 5, build_path(len(nodes))
    shuffled = np.random.default_rng(0).permutation(truth)
    a_tenth_unclustered = np.where(nodes % 10, truth, -1 - nodes)
    cases = [(shuffled, -0.01, 0.01), (nodes, -0.01, 0.01), (a_tenth_unclustered, 0.8, 0.9)]
    for predicted, low, high in cases:
        rmi = compute_scores(predicted, truth, network).rmi
        assert low < rmi < high
        assert rmi == pytest.approx(normalized_mutual_information(predicted, truth), abs=1e-6)


@pytest.mark.parametrize("ids", [SINGLE_CLUSTER, SINGLETONS, THIRDS])
def test_identical_partitions_score_one_under_relabelling(ids):
    assert astuple(compute_scores([-label for label in ids], ids)) == (1, 1, 1, 1, NODE_COUNT)


@pytest.mark.parametrize("predicted", [SINGLETONS, THIRDS])
def test_single_cluster_truth_scores_zero(predicted):
    assert astuple(compute_scores(predicted, SINGLE_CLUSTER)) == pytest.approx(
        (0, 0, 0, 0, NODE_COUNT)
    )


def test_large_partitions_do_not_overflow():
    nodes, rng = np.arange(200_000), np.random.default_rng(0)
    truth = nodes // 100_000
    predicted = np.where(rng.random(len(nodes)) < 0.8, truth, rng.integers(0, 500, len(nodes)))
    scores = compute_scores(predicted, truth, build_path(len(nodes)))
    assert scores.ari == pytest.approx(adjusted_rand_score(truth, predicted))
    assert scores.rmi == pytest.approx(normalized_mutual_information(predicted, truth), abs=1e-6)


@given(partitions, partitions, st.sets(st.integers(0, NODE_COUNT - 1), min_size=30))
def test_unlabelled_nodes_are_scored_as_if_absent_and_outliers_as_singletons(
    predicted, truth, known
):
    partial, labelled_nodes = {node: truth[node] for node in known}, sorted(known)
    absent = compute_scores(
        np.take(predicted, labelled_nodes),
        np.take(truth, labelled_nodes),
        NETWORK.subgraph(labelled_nodes),
    )
    singletons = compute_scores(
        predicted, [partial.get(node, -1 - node) for node in range(NODE_COUNT)]
    )
    for missing, expected in {"unlabelled": absent, "outliers": singletons}.items():
        scores = wk.score(NETWORK, predicted, partial, missing=missing)
        assert astuple(scores) == pytest.approx(astuple(expected), abs=1e-7)


def test_missing_is_optional_when_few_nodes_are_unlabelled():
    truth = np.arange(2000) // 100
    scores = wk.score(build_path(2000), truth, dict(enumerate(truth[:-1].tolist())))
    assert scores.nodes_scored == 2000
    assert 0.99 < scores.ari < 1


@pytest.mark.parametrize(
    ("truth", "missing", "cause"),
    [({0: 1}, "ignore", "unlabelled"), ({0: None}, None, "no node")],
)
def test_invalid_missing_or_empty_truth_raises(truth, missing, cause):
    with pytest.raises(wk.InputError, match=cause):
        wk.score(NETWORK, THIRDS, truth, missing=missing)


def test_command_requires_missing_for_a_partial_truth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = "".join(f"d{word % 4},w{word}\n" for word in range(100))
    (tmp_path / "edges.csv").write_text(f"source,target\n{words}")
    (tmp_path / "found.csv").write_text("node_id,cluster_id\nw1,1\n")
    (tmp_path / "truth.csv").write_text("node_id,cluster_id\nd0,a\nd1,a\nd2,b\nd3,b\n")
    command = "score edges.csv found.csv --truth truth.csv --json"
    failure = CliRunner().invoke(main, command)
    assert failure.exit_code and "labels 4 of 104 nodes" in failure.stderr
    scores = json.loads(CliRunner().invoke(main, f"{command} --missing unlabelled").stdout)
    assert (scores["nodes_scored"], scores["ari"], scores["agri"]) == (4, 0, None)
    scores = json.loads(CliRunner().invoke(main, f"{command} --missing outliers").stdout)
    assert scores["nodes_scored"] == 104


def test_command_counts_missing_nodes_as_singletons(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.csv").write_text("source,target\n1,2\n2,3\n3,4\n4,5\n")
    (tmp_path / "found.csv").write_text("node_id,cluster_id\n1,7\n2,7\n")
    (tmp_path / "truth.csv").write_text("node_id,cluster_id\n1,1\n2,1\n3,1\n4,2\n5,2\n")
    result = CliRunner().invoke(main, "score edges.csv found.csv --truth truth.csv --json")
    scores = json.loads(result.stdout)
    assert set(scores) == {"nmi", "ari", "agri", "rmi", "nodes_scored"}
    assert scores["ari"] == pytest.approx(adjusted_rand_score([1, 1, 1, 2, 2], [0, 0, 1, 2, 3]))
