"""Fits from an initial partition or with a fixed block count, and graph-tool's `bs` form."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import wellknit as wk
from wellknit.cli.main import main

MODELS = ["dc", "ndc", "pp", "nested"]


@st.composite
def generate_network(draw):
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    node_count, edge_count = draw(st.integers(2, 40)), draw(st.integers(0, 150))
    network = wk.Network.from_indices(
        *rng.integers(node_count, size=(2, edge_count)),
        np.arange(node_count),
        weights=rng.exponential(size=edge_count) if draw(st.booleans()) else None,
        directed=draw(st.booleans()),
    )
    types = np.arange(node_count, dtype=np.int32) % 2
    return replace(network, types=types) if draw(st.booleans()) else network


@given(generate_network(), st.sampled_from(["dc", "ndc", "nested"]), st.integers(1, 40))
def test_result_is_no_worse_than_the_start(network, model, block_count):
    types = 0 if network.types is None else network.types
    labels = np.random.default_rng(0).integers(block_count, size=network.node_count) * 2 + types
    start = wk.Clustering.from_ids(network, labels)
    fit = wk.fit_sbm(network, model, initial=start)
    assert fit.description_length <= wk.description_length(network, start, model).total + 1e-9
    assert fit.description_length == pytest.approx(wk.description_length(network, fit, model).total)
    second_fit = wk.fit_sbm(network, model, initial=fit, seed=1)
    assert second_fit.description_length <= fit.description_length + 1e-9


@given(generate_network(), st.sampled_from([None, "dc", "ndc", "pp"]), st.data())
def test_block_count_is_exact(network, model, data):
    min_count = 1 if network.types is None else 2
    block_count = data.draw(st.integers(min_count, network.node_count))
    initial = data.draw(st.sampled_from([None, np.arange(network.node_count) // 3]))
    fit = wk.fit_sbm(network, model, block_count=block_count, initial=initial, effort=0.3)
    assert len(fit.clustering.sizes) == block_count
    if network.types is not None:
        assert len(set(zip(fit.clustering.membership, network.types, strict=True))) == block_count


@pytest.mark.parametrize("model", ["dc", "ndc", "pp"])
def test_block_count_is_as_good_as_the_planted_partitions(model):
    probabilities = np.kron(np.where(np.eye(2), 0.1, 0.005), np.ones((3, 3))) + 0.4 * np.eye(6)
    graph = nx.stochastic_block_model([40] * 6, probabilities.tolist(), seed=1)
    for block_count in (2, 6):
        planted = wk.description_length(graph, np.arange(240) * block_count // 240, model).total
        assert wk.fit_sbm(graph, model, block_count=block_count).description_length < planted + 1e-6


@pytest.mark.parametrize("model", [None, *MODELS])
@pytest.mark.parametrize("form", ["fit", "dict"])
def test_nodes_may_be_added_and_removed(model, form):
    graph = nx.ring_of_cliques(6, 12)
    previous = wk.fit_sbm(graph.subgraph(v for v in graph if v % 12 != 5), model)
    graph.remove_node(30)
    initial = previous if form == "fit" else previous.clustering.to_dict()
    clusters = wk.fit_sbm(graph, model, initial=initial).clustering.to_dict()
    assert adjusted_rand_score([v // 12 for v in clusters], list(clusters.values())) == 1


@pytest.mark.parametrize("initial", [np.zeros(600, int), np.arange(600), np.arange(600) % 7])
def test_uninformative_start_still_finds_the_blocks(initial):
    graph = nx.planted_partition_graph(4, 150, 0.08, 0.004, seed=1)
    blocks = wk.fit_sbm(graph, "dc", initial=initial).clustering.membership
    assert adjusted_rand_score(np.arange(600) // 150, blocks) > 0.95


def test_connected_refit_has_connected_blocks():
    graph = nx.ring_of_cliques(8, 6)
    fit = wk.fit_sbm(graph, initial=np.arange(48) // 6 % 4, connected=True)
    assert all(nx.is_connected(graph.subgraph(block)) for block in fit.clustering.to_sets())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"block_count": 0}, "from 1 to 4"),
        ({"block_count": 5}, "from 1 to 4"),
        ({"block_count": 2, "model": "nested"}, "flat model"),
        ({"block_count": 2, "engine": "graph-tool"}, "native engine"),
        ({"initial": {"a": 0}}, "not in the network"),
        ({"initial": [np.array([0, 0, 1, 2]), np.array([0, 0])], "model": "nested"}, r"bs\[1\]"),
    ],
)
def test_invalid_options_are_rejected(options, message):
    with pytest.raises(wk.InputError, match=message):
        wk.fit_sbm(nx.path_graph(4), **options)


def test_hierarchy_converts_to_and_from_graph_tool(graph_tool):
    graph = graph_tool.Graph(list(nx.ring_of_cliques(24, 6).edges), directed=False)
    graph.vp.name = graph.new_vp("string", vals=[f"n{v * 7 % 144}" for v in range(144)])
    fit = wk.fit_sbm(graph, "nested")
    assert len(fit.hierarchy) > 1
    state = graph_tool.NestedBlockState(graph, bs=fit.to_bs())
    assert state.entropy() == pytest.approx(fit.description_length)
    graph_tool.seed_rng(1)
    state = graph_tool.minimize_nested_blockmodel_dl(graph)
    total = wk.description_length(graph, state.get_bs(), "nested").total
    assert total == pytest.approx(state.entropy())
    assert wk.fit_sbm(graph, "nested", initial=state.get_bs()).description_length <= total + 1e-9
    memberships = [level.to_array() for level in fit.levels]
    total = wk.description_length(graph, memberships, "nested").total
    assert total == pytest.approx(fit.description_length)


def test_cluster_command_takes_initial_and_block_count(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wk.write_network(wk.as_network(nx.ring_of_cliques(6, 8)), "e.csv")

    def run_cluster(options):
        return CliRunner().invoke(main, f"cluster e.csv --json {options}")

    first = json.loads(run_cluster("-o a.csv --method sbm --block-count 3 --treat cm").stdout)
    assert first["clusters_before"] == 3
    second = json.loads(run_cluster("-o b.csv --method sbm-nested --initial a.csv").stdout)
    assert second["clusters"] == 6
    assert "sbm" in run_cluster("-o c.csv --block-count 3").stderr
