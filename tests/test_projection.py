from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk
from wellknit.runtime import memory

CLUBS = [*((person, "c1") for person in "ABCD"), *((person, "c2") for person in "DEFGH")]


def get_edge_weights(projection):
    return {frozenset(endpoints): count for *endpoints, count in projection.to_frame().values}


def assert_equals_networkx(graph):
    for side, onto in enumerate(["first", "second"]):
        nodes = [node for node, value in graph.nodes(data="bipartite") if value == side]
        expected = nx.bipartite.weighted_projected_graph(graph, nodes)
        counts = {
            frozenset(endpoints): count for *endpoints, count in expected.edges(data="weight")
        }
        for projection in (wk.project(graph, onto), wk.project(graph, nodes)):
            assert get_edge_weights(projection) == counts
            assert set(projection.network.labels) == set(nodes)


def test_two_clubs_project_to_two_cliques():
    cliques = [*combinations("ABCD", 2), *combinations("DEFGH", 2)]
    assert get_edge_weights(wk.project(CLUBS)) == dict.fromkeys(map(frozenset, cliques), 1)
    assert get_edge_weights(wk.project(CLUBS, "second")) == {frozenset(["c1", "c2"]): 1}


def test_southern_women_equal_networkx():
    assert_equals_networkx(nx.davis_southern_women_graph())


@given(st.integers(1, 12), st.integers(1, 12), st.floats(0, 1), st.integers(0, 10**6))
def test_random_networks_equal_networkx(first, second, density, seed):
    graph = nx.bipartite.random_graph(first, second, round(density, 2), seed=seed)
    graph.add_edge(0, first)
    assert_equals_networkx(graph)


def test_columns_define_the_sides_of_a_disconnected_network():
    projection = wk.project([("a", "m"), ("b", "m"), ("y", "c"), ("z", "c")])
    assert set(get_edge_weights(projection)) == {frozenset("ab"), frozenset("yz")}


def test_a_connected_network_needs_no_stated_sides():
    assert set(get_edge_weights(wk.project(nx.path_graph(5)))) == {
        frozenset([0, 2]),
        frozenset([2, 4]),
    }


def test_counts_do_not_overflow_a_small_integer():
    edges = [(person, f"event {event}") for person in "ab" for event in range(70_000)]
    assert wk.project(edges).shared_neighbours.tolist() == [70_000]


@pytest.mark.parametrize(
    ("network", "onto", "message"),
    [
        (nx.cycle_graph(5), "first", "not bipartite"),
        (nx.Graph([(0, 1), (2, 3)]), "first", "not connected"),
        (CLUBS, list("ABCDEFG"), '"H" and "c2" are on the same side'),
        (CLUBS, ["Z"], "'Z' is not in the network"),
        (CLUBS, "left", '"first", "second"'),
    ],
)
def test_invalid_or_ambiguous_sides_raise(network, onto, message):
    with pytest.raises(wk.InputError, match=message):
        wk.project(network, onto)


def test_projection_exceeding_memory_raises():
    people = np.arange(1, 1_000_001)
    with pytest.raises(wk.InputError, match="about 499,999,500,000 edges"):
        wk.project(np.column_stack([people, 0 * people]))


def test_size_estimate_counts_each_pair_once(monkeypatch):
    graph = nx.complete_bipartite_graph(100, 200)  # 990,000 walks, but 4,950 edges
    monkeypatch.setattr(memory, "get_memory_limit", lambda: 1_000_000)
    assert wk.project(graph).network.edge_count == 4_950
    with pytest.raises(wk.InputError, match="about 19,900 edges"):
        wk.project(graph, "second")


def test_side_is_matched_by_its_text(tmp_path):
    (path := tmp_path / "edges.csv").write_text("1,10\n2,10\n3,11\n")
    assert wk.project(path, [1, 2, 3]).to_frame().to_numpy().tolist() == [["1", "2", 1]]
