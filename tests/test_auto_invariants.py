"""What `auto` guarantees on any network."""

import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import wellknit as wk

PROPERTY = settings(max_examples=60, deadline=None, derandomize=True)


def is_nested(fine, coarse):
    return len(set(zip(fine.membership, coarse.membership, strict=True))) == len(fine.sizes)


def assert_guarantees(network, result):
    graph = network.plain().to_networkx()
    for level in result.levels[1:]:
        for group in level.to_sets():
            assert nx.is_connected(graph.subgraph(group))
            assert len(group) > 1 or not graph.degree(*group)
    for cluster in result.clustering.to_sets():
        if len(cluster) > 1:
            assert nx.stoer_wagner(graph.subgraph(cluster))[0] > np.log10(len(cluster))
    assert result.levels[0] is result.clustering
    assert any(level is result.communities for level in result.levels)
    assert all(map(is_nested, result.levels, result.levels[1:], strict=False))
    for values in (result.confidence, result.cluster_stability, result.community_stability):
        assert ((values >= 0) & (values <= 1)).all()


def assert_same_result(expected, actual, indices):
    """`indices` has the index in `actual` of each node of `expected`."""
    for name in ("clustering", "communities"):
        labels = getattr(expected, name).membership, getattr(actual, name).membership[indices]
        assert adjusted_rand_score(*labels) == 1
    assert np.array_equal(expected.confidence, actual.confidence[indices])


@st.composite
def draw_network(draw):
    node_count = draw(st.integers(1, 24))
    pairs = draw(st.lists(st.tuples(*[st.integers(0, node_count - 1)] * 2), max_size=70))
    weight = st.sampled_from([5e-324, 0.5, 1, 3, 1e306])
    weights = draw(st.none() | st.lists(weight, min_size=len(pairs), max_size=len(pairs)))
    endpoints = np.array(pairs, int).reshape(-1, 2).T
    return wk.Network.from_indices(
        *endpoints, np.arange(node_count), weights=weights, directed=draw(st.booleans())
    )


@PROPERTY
@given(draw_network(), st.sampled_from([None, 0, 0.5, 4, 1e6]))
def test_guarantees_hold_on_any_small_network(network, resolution):
    assert_guarantees(network, wk.cluster(network, resolution=resolution, threads=1))


@PROPERTY
@given(st.integers(4, 30), st.floats(0.05, 0.5), st.integers(0, 1000))
def test_any_count_up_to_a_maximum_matching_is_exact(node_count, density, seed):
    graph = nx.gnp_random_graph(node_count, density, seed)
    graph.update(nx.random_labeled_tree(node_count, seed=seed))
    max_count = len(nx.max_weight_matching(graph, maxcardinality=True))
    network = wk.as_network(graph)
    for count in (1 + seed % max_count, max_count):
        result = wk.cluster(network, communities=count, threads=1)
        assert len(result.communities.sizes) == count
        assert_guarantees(network, result)
    with pytest.raises(wk.InputError, match=f"ask for at most {max_count}$"):
        result.get_communities(community_count=max_count + 1)


@pytest.mark.parametrize("count", [1, 2, 7, 30])
def test_small_components_are_not_counted(count):
    graph = nx.disjoint_union_all([nx.ring_of_cliques(60, 12), nx.empty_graph(1), nx.path_graph(2)])
    sizes = wk.cluster(graph, communities=count).communities.sizes
    assert (len(sizes), sizes[-2:].tolist()) == (count + 2, [1, 2])


def generate_edges(seed):
    parameters = wk.LfrParameters(nodes=400, mean_degree=8, mu=0.45, min_size=10)
    sources, targets = wk.lfr(parameters, seed=seed).network.edges()
    return sources, targets, np.random.default_rng(seed).integers(1, 6, len(sources)) / 10


def cluster_edges(sources, targets, weights, node_count=400, directed=False):
    labels = np.arange(node_count)
    return wk.cluster(
        wk.Network.from_indices(sources, targets, labels, weights=weights, directed=directed)
    )


@pytest.mark.parametrize("seed", range(4))
def test_other_components_and_isolated_nodes_change_nothing(seed):
    own, (sources, targets, weights) = generate_edges(seed), generate_edges(seed + 10)
    pairs = np.arange(800, 1000).reshape(2, -1)
    others = (sources + 400, targets + 400, 1e6 * weights), (*pairs, np.ones(100))
    sources, targets, weights = map(np.concatenate, zip(own, *others, strict=True))
    # The component's nodes keep their order, interleaved with the others.
    indices = np.random.default_rng(seed).permutation(1100)
    indices[:400].sort()
    combined = cluster_edges(indices[sources], indices[targets], weights, 1100)
    assert_same_result(cluster_edges(*own), combined, indices[:400])


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("unit", [1e-7, 0.3, 1000])
def test_the_unit_of_the_weights_changes_nothing(unit, directed):
    sources, targets, weights = generate_edges(1)
    for expected, scaled in ((weights, unit * weights), (None, np.full(len(weights), unit))):
        results = (
            cluster_edges(sources, targets, w, directed=directed) for w in (expected, scaled)
        )
        assert_same_result(*results, np.arange(400))


@pytest.mark.parametrize("seed", range(3))
def test_renaming_the_nodes_of_an_asymmetric_network_changes_nothing(seed):
    sources, targets, weights = generate_edges(seed)
    indices = np.random.default_rng(seed).permutation(400)
    renamed = cluster_edges(indices[sources], indices[targets], weights)
    assert_same_result(cluster_edges(sources, targets, weights), renamed, indices)


def test_threads_and_row_order_change_nothing_and_the_seed_does():
    rows = np.column_stack(generate_edges(0)[:2])
    expected = wk.cluster(rows.tolist(), threads=1).to_frame()
    shuffled = np.random.default_rng(0).permutation(rows)[:, ::-1]
    assert wk.cluster(shuffled.tolist(), threads=3).to_frame().equals(expected)
    assert not wk.cluster(rows.tolist(), seed=1).to_frame().equals(expected)


def test_the_treatment_changes_only_the_clusters():
    result = cluster_edges(*generate_edges(0))
    assert_guarantees(result.clustering.network.plain(), result)
    other = wk.cluster(result.clustering.network, treatment="cm", threshold=3)
    assert other.clustering.coverage < result.clustering.coverage
    assert other.to_frame().iloc[:, 2:].equals(result.to_frame().iloc[:, 2:])
    assert all(map(is_nested, other.levels, other.levels[1:], strict=False))


def test_a_negative_weight_is_no_edge():
    sources, targets, weights = generate_edges(0)
    weights[::5] = -1
    network = wk.Network.from_indices(
        sources, targets, np.arange(400), weights=weights, signed=True
    )
    signed = wk.cluster(network, wk.Method(weight_model="normal"))
    assert_same_result(cluster_edges(sources, targets, weights.clip(0)), signed, np.arange(400))


def test_a_pickled_result_still_gives_other_communities():
    result = pickle.loads(pickle.dumps(wk.cluster(nx.ring_of_cliques(6, 6))))
    assert len(result.get_communities(community_count=2).sizes) == 2
