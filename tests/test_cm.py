import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from graphs import to_network
from replay import has_low_degree, is_single_node_cut, replay_history
from shapes import SHAPES, make_shape

import wellknit as wk
from wellknit import _native
from wellknit.connectivity import modifier
from wellknit.connectivity.treatments import Treatment

METHODS = [
    wk.Method("sbm"),
    wk.Method("sbm-dc", seed=3),
    wk.Method("leiden-mod"),
    wk.Method("leiden-cpm", resolution=0.2),
    wk.Method("infomap"),
]


def group_nodes(nodes, ids):
    return {frozenset(nodes[ids == value]) for value in set(ids)}


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
@pytest.mark.parametrize("name", ["joined cliques", "sparse", "core-periphery"])
@pytest.mark.parametrize("prune", [True, False])
def test_each_side_is_reclustered_by_the_method(name, method, prune):
    graph = make_shape(name, 50, seed=2)
    network, before = to_network(graph), (np.arange(len(graph)) % 5 == 0).astype(int)
    treated = wk.treat(network, before, "cm", method=method, prune=prune, history=True)
    steps = replay_history(graph, before, treated)
    rows = treated.history.to_frame()
    sides = rows[rows["parent"].isin(rows.query("cut >= 0")["piece"]) & (rows["size"] > 1)]
    assert set(sides["outcome"]) <= {"reclustered"}
    assert prune or (len(sides) and "pruned" not in set(rows["outcome"]))
    for piece in sides["piece"]:
        nodes = np.sort(np.concatenate(steps[piece]))
        membership = method.run(network.subgraph(nodes)).clustering.membership
        assert set(map(frozenset, steps[piece])) == group_nodes(nodes, membership)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(
    ("steps", "may_prune"),
    [
        ((_native.prune_by_degree,), has_low_degree),
        ((_native.split_components, _native.prune_by_cuts), is_single_node_cut),
    ],
    ids=["by degree", "by cuts"],
)
@pytest.mark.parametrize("slope", [1, 2.5])
def test_pruning_removes_exactly_the_eligible_nodes(name, steps, may_prune, slope):
    def compute_threshold(size):
        return slope * math.log10(size)

    def make_single_cluster(side):
        return wk.as_clustering([0] * side.node_count, side)

    graph = make_shape(name, 24, seed=5)
    before = make_single_cluster(to_network(graph))
    treatment = replace(Treatment.parse("cm", f"{slope}log10", 1), before_cut=steps)
    treated = treatment.apply(before, 1, False, history=True, recluster=make_single_cluster)
    pieces = replay_history(
        graph, before.membership, treated, compute_threshold, may_prune=may_prune
    )
    for piece in treated.history.to_frame().query("outcome == 'cut'")["piece"]:
        sides = pieces[piece]
        degrees = dict(graph.subgraph(np.concatenate(sides)).degree)
        if may_prune is has_low_degree:
            assert min(degrees.values()) > compute_threshold(len(degrees))
        else:
            assert min(map(len, sides)) > 1


def test_pruning_is_the_default_and_does_not_recluster():
    network, singleton_method = (
        to_network(nx.lollipop_graph(12, 3)),
        wk.Method("leiden-cpm", resolution=2),
    )
    assert wk.cm(network, [0] * 15, singleton_method).sizes.tolist() == [12, 1, 1, 1]
    assert wk.cm(network, [0] * 15, singleton_method, prune=False).sizes.tolist() == [1] * 15


def test_the_threshold_decreases_as_nodes_are_pruned():
    assert wk.cm(to_network(nx.star_graph(30)), [0] * 31).sizes.max() == 9


def test_concurrently_clustered_sides_keep_their_order(monkeypatch):
    sizes = np.random.default_rng(0).integers(6, 13, 80)
    graph = nx.disjoint_union_all(map(nx.complete_graph, sizes))
    first_nodes = np.cumsum(sizes) - sizes
    graph.add_edges_from(first_nodes.reshape(-1, 2).tolist())
    cliques = np.repeat(np.arange(80), sizes)
    monkeypatch.setattr(modifier, "SMALL_SIDE_EDGES", 60)  # so that both kinds of side occur
    monkeypatch.setattr(modifier, "MAX_PENDING_PER_THREAD", 1)
    after = wk.cm(to_network(graph), cliques // 2, threads=3).membership
    assert group_nodes(np.arange(len(graph)), after) == group_nodes(np.arange(len(graph)), cliques)


def test_a_well_connected_cluster_is_unchanged_but_components_are_reclustered():
    graph = nx.disjoint_union_all([nx.cycle_graph(8)] * 3)
    singleton_method = wk.Method("leiden-cpm", resolution=2)
    after = wk.cm(to_network(graph), [0] * 8 + [1] * 16, singleton_method)
    assert after.sizes.tolist() == [8] + [1] * 16


def test_the_minimum_size_only_filters_the_result():
    network = to_network(make_shape("sparse", 150, seed=1))
    unfiltered, filtered = (
        wk.cm(network, [0] * 150, "leiden-mod", min_size=size, prune=False) for size in (1, 5)
    )
    sizes = unfiltered.sizes[unfiltered.membership]
    assert 1 < np.unique(sizes)[1] < 5 <= sizes.max()
    assert np.array_equal(filtered.sizes[filtered.membership], np.where(sizes < 5, 1, sizes))


@pytest.mark.usefixtures("graph_tool")
def test_graph_tool_clusters_the_pieces():
    network = to_network(nx.barbell_graph(8, 0))
    after = wk.cm(network, [0] * 16, wk.Method("sbm-dc", engine="graph-tool"))
    assert after.sizes.tolist() == [8, 8]


def test_reclustering_receives_weights_and_direction():
    sources, targets = np.transpose(nx.barbell_graph(6, 0).edges)
    network = wk.Network.from_indices(
        sources, targets, np.arange(12), weights=1 + sources, directed=True
    )
    observed = []

    def make_single_cluster(side):
        observed.append((side.directed, side.ties().weights.min()))
        return wk.as_clustering([0] * side.node_count, side)

    before = wk.as_clustering([0] * 12, network)
    Treatment.parse("cm", "log10", 1).apply(before, 1, False, recluster=make_single_cluster)
    assert sorted(observed) == [(True, 1), (True, 7)]
