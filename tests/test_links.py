from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from graphs import to_network
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk

TWO_CLIQUES = [*combinations("ABCD", 2), *combinations("DEFGH", 2)]


def compute_density(communities):
    total = Fraction(0)
    for edges in communities:
        m, n = len(edges), len(set().union(*edges))
        if n > 2:
            total += Fraction(2 * m * (m - n + 1), (n - 1) * (n - 2))
    return total / max(1, sum(map(len, communities)))


def compute_reference_cuts(graph):
    """The definition, in exact fractions: the communities at each threshold that changes them."""
    closed = {node: {node, *graph[node]} for node in graph}
    pairs = {Fraction(1): []}
    for keystone in graph:
        for i, j in combinations(graph[keystone], 2):
            similarity = Fraction(len(closed[i] & closed[j]), len(closed[i] | closed[j]))
            pair = frozenset((i, keystone)), frozenset((j, keystone))
            pairs.setdefault(similarity, []).append(pair)
    line_graph = nx.empty_graph(map(frozenset, graph.edges))
    cuts = {}
    for similarity in sorted(pairs, reverse=True):
        line_graph.add_edges_from(pairs[similarity])
        communities = set(map(frozenset, nx.connected_components(line_graph)))
        if communities not in cuts.values():
            cuts[similarity] = communities
    return cuts


def get_edge_sets(links):
    communities = {}
    for source, target, community in links.to_frame().itertuples(index=False):
        communities.setdefault(community, set()).add(frozenset((source, target)))
    return set(map(frozenset, communities.values()))


def assert_equals_reference(graph):
    cuts = compute_reference_cuts(graph)
    densities = {threshold: compute_density(communities) for threshold, communities in cuts.items()}
    best = max(cuts, key=lambda threshold: (densities[threshold], -threshold))
    links = wk.link_communities(graph)
    assert links.thresholds.tolist() == list(map(float, cuts))
    assert links.densities == pytest.approx(list(map(float, densities.values())), abs=1e-14)
    assert links.threshold == float(best)
    assert links.partition_density == pytest.approx(float(densities[best]), abs=1e-14)
    assert get_edge_sets(links) == cuts[best]
    for threshold in list(cuts)[::5]:
        at_threshold = wk.link_communities(graph, threshold=float(threshold))
        assert get_edge_sets(at_threshold) == cuts[threshold]


def test_two_cliques_overlap_in_one_node():
    links = wk.link_communities(TWO_CLIQUES)
    assert links.to_sets() == [set("ABCD"), set("DEFGH")]
    assert (links.community_count, links.partition_density) == (2, 1.0)
    assert (links.threshold, links.next_merge) == (0.5, 0.125)
    assert links.memberships().query("node_id == 'D'").values.tolist() == [["D", 0, 3], ["D", 1, 4]]
    assert links.communities_per_node.tolist() == [1, 1, 1, 2, 1, 1, 1, 1]


@pytest.mark.parametrize(("threshold", "count"), [(0.126, 2), (0.125, 1), (0, 1)])
def test_pairs_at_the_threshold_merge(threshold, count):
    assert wk.link_communities(TWO_CLIQUES, threshold=threshold).community_count == count


@pytest.mark.parametrize("threshold", [-0.1, 1.5, float("nan")])
def test_threshold_must_be_a_similarity(threshold):
    with pytest.raises(wk.InputError, match="between 0 and 1"):
        wk.link_communities(TWO_CLIQUES, threshold=threshold)


def build_hub_graph():
    graph = nx.gnm_random_graph(150, 90, seed=1)
    graph.add_edges_from((150, node) for node in range(130))
    graph.add_edges_from((151, node) for node in range(120, 151))
    return graph


@pytest.mark.parametrize(
    "graph",
    [
        nx.les_miserables_graph(),
        nx.karate_club_graph(),
        nx.davis_southern_women_graph(),
        nx.barabasi_albert_graph(150, 2, seed=1),
        nx.powerlaw_cluster_graph(100, 4, 0.8, seed=1),
        nx.gnp_random_graph(30, 0.6, seed=1),
        build_hub_graph(),
        nx.complete_graph(6),
        nx.complete_bipartite_graph(3, 9),
        nx.star_graph(9),
        nx.path_graph(2),
        nx.Graph([(0, 1), (2, 3)]),
    ],
    ids=str,
)
def test_equals_the_reference(graph):
    assert_equals_reference(graph)


@given(st.integers(2, 25), st.integers(1, 80), st.integers(0, 10**6))
def test_equals_the_reference_on_random_graphs(node_count, edge_count, seed):
    assert_equals_reference(nx.gnm_random_graph(node_count, edge_count, seed=seed))


def test_a_network_without_edges_has_no_communities():
    links = wk.link_communities(to_network(nx.empty_graph(3)))
    assert (links.to_sets(), links.partition_density, links.next_merge) == ([], 0, None)
    assert links.memberships().empty


def test_result_is_invariant_to_node_order_and_thread_count():
    graph = nx.powerlaw_cluster_graph(3000, 5, 0.6, seed=2)
    names = np.random.default_rng(0).permutation(len(graph))
    links = wk.link_communities(graph, threads=1)
    assert np.array_equal(links.community, wk.link_communities(graph, threads=4).community)
    renamed = wk.link_communities(nx.relabel_nodes(graph, dict(enumerate(names))), threads=4)
    assert links.curve().equals(renamed.curve())
    expected = {frozenset(names[list(nodes)]) for nodes in links.to_sets()}
    assert set(map(frozenset, renamed.to_sets())) == expected


def test_a_star_with_twenty_billion_pairs_of_edges():
    leaves = np.arange(1, 200_001)
    star = wk.Network.from_indices(0 * leaves, leaves, np.arange(len(leaves) + 1))
    links = wk.link_communities(star)
    assert (links.community_count, links.threshold, links.partition_density) == (1, 1 / 3, 0)
