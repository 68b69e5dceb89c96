import os

import networkx as nx
import numpy as np
import pytest
from graphs import to_network
from replay import find_best_cut, find_cut_by_brute_force, find_cut_by_enumeration, to_igraph
from shapes import SHAPES, make_shape

import wellknit as wk

# For each shape. VieCut takes a twentieth of a second to start, so thousands are only on request.
VIECUT_GRAPH_COUNT = int(os.environ.get("VIECUT_GRAPHS", "8"))


def generate_connected_shapes(name, sizes):
    for seed, size in enumerate(sizes):
        graph = make_shape(name, size, seed)
        largest = graph.subgraph(max(nx.connected_components(graph), key=len))
        yield nx.convert_node_labels_to_integers(largest)


def find_verified_cut(graph):
    """Return the value and balance of `minimum_cut`, after verifying the value of its side."""
    network = to_network(graph)
    cut = wk.minimum_cut(network)
    first, second = network.edges()
    assert np.count_nonzero(cut.side[first] != cut.side[second]) == cut.value
    assert wk.cluster_cuts(network, np.zeros(len(graph), int)).tolist() == [cut.value]
    return cut.value, cut.side.sum()


@pytest.mark.parametrize("name", SHAPES)
def test_values_agree_with_viecut(name, viecut):
    for graph in generate_connected_shapes(
        name, np.linspace(6, 145, VIECUT_GRAPH_COUNT, dtype=int).tolist()
    ):
        reference_graph = viecut.Graph.from_edge_list(list(graph.edges), len(graph))
        reference = viecut.Decomposition.mincut(reference_graph, algorithm="exact", threads=1)
        assert find_verified_cut(graph)[0] == reference.cut_value


@pytest.mark.parametrize("name", SHAPES)
def test_values_agree_with_networkx_and_balance_with_enumeration(name):
    for graph in generate_connected_shapes(name, [*range(6, 20)] * 10):
        value, balance = find_verified_cut(graph)
        assert value == nx.stoer_wagner(graph)[0]
        assert (value, balance) == find_best_cut(to_igraph(graph))


def test_every_connected_graph_of_up_to_seven_nodes_agrees_with_brute_force():
    for graph in nx.graph_atlas_g()[3:]:
        if nx.is_connected(graph):
            assert find_verified_cut(graph) == find_cut_by_brute_force(to_igraph(graph))


@pytest.mark.parametrize("name", ["cactus", "core-periphery", "grid", "ring lattice"])
def test_the_two_oracles_agree(name):
    for graph in map(to_igraph, generate_connected_shapes(name, [6, 7, 8] * 5)):
        assert find_cut_by_enumeration(graph) == find_cut_by_brute_force(graph)


def test_a_cut_below_the_minimum_degree_is_found():
    graph = nx.disjoint_union(nx.complete_graph(30), nx.complete_graph(20))
    graph.add_edges_from((v, 30 + v) for v in range(11))
    cut = wk.minimum_cut(to_network(graph))
    assert (cut.value, np.flatnonzero(cut.side).tolist()) == (11, list(range(30, 50)))


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (nx.cycle_graph(2001), (2, 1000)),
        (nx.ring_of_cliques(301, 5), (2, 750)),
        (nx.circular_ladder_graph(700), (3, 1)),
        (nx.ladder_graph(1001), (2, 1000)),
    ],
)
def test_path_like_graphs_have_the_expected_cut(graph, expected):
    assert find_verified_cut(graph) == expected


def test_a_disconnected_network_gives_its_smallest_component():
    cut = wk.minimum_cut(to_network(nx.Graph([(0, 1), (1, 2), (3, 4)])))
    assert (cut.value, np.flatnonzero(cut.side).tolist()) == (0, [3, 4])


def test_one_node_has_no_cut():
    with pytest.raises(wk.InputError, match="two nodes"):
        wk.minimum_cut(to_network(nx.empty_graph(1)))
