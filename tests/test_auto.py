"""`auto` on networks whose groups are known."""

import random

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, roc_auc_score
from sklearn.metrics.cluster import contingency_matrix

import wellknit as wk


def compute_ari(clustering, truth):
    return adjusted_rand_score(truth, clustering.membership)


@pytest.fixture(scope="module")
def weak_lfr():
    generated = wk.lfr(wk.LfrParameters(nodes=1500, mean_degree=8, mu=0.5, min_size=10), seed=4)
    return generated.network, generated.truth.membership, wk.cluster(generated.network)


def test_weak_clusters_are_more_accurate_than_the_block_models(weak_lfr):
    network, truth, result = weak_lfr
    expected = compute_ari(wk.cluster(network, "sbm").clustering, truth) + 0.1
    assert compute_ari(result.clustering, truth) > expected


def test_confidence_ranks_correct_nodes_first(weak_lfr):
    _, truth, result = weak_lfr
    communities = result.communities.membership
    is_correct = contingency_matrix(truth, communities).argmax(axis=1)[truth] == communities
    assert roc_auc_score(is_correct, result.confidence) > 0.8


def test_stability_is_the_mean_of_the_best_jaccard_indices(weak_lfr):
    _, _, result = weak_lfr
    fit = result.structure.fit
    for groups, ensemble, stability in (
        (result.clustering, fit.clusters, result.cluster_stability),
        (result.communities, result.structure.community_ensemble, result.community_stability),
    ):
        runs = ensemble.runs[:, fit.graph.new_index]
        tables = [contingency_matrix(groups.membership, run) for run in runs]
        best = [(each / (each.sum(0) + each.sum(1)[:, None] - each)).max(1) for each in tables]
        assert stability == pytest.approx(np.mean(best, axis=0))
        assert np.ptp(stability) > 0.3


def test_clear_groups_have_high_confidence_and_stability():
    generated = wk.sample_sbm([50] * 4, (0.3, 0.02), seed=1)
    result = wk.cluster(generated.network)
    assert compute_ari(result.communities, generated.truth.membership) == 1
    assert result.confidence.mean() > 0.95
    assert min(*result.cluster_stability, *result.community_stability) > 0.9


@pytest.mark.parametrize("graph", [nx.ring_of_cliques(100, 3), nx.grid_2d_graph(30, 30)])
def test_a_lattice_has_low_confidence(graph):
    assert wk.cluster(graph).confidence.mean() < 0.85


def test_a_node_between_two_communities_has_a_confidence_near_a_half():
    graph = nx.ring_of_cliques(8, 10)
    graph.add_edges_from([(80, 4), (80, 14), (81, 5)])
    *others, between, leaf = wk.cluster(graph, wk.Method(effort=5)).confidence
    assert 0.3 < between < 0.7
    assert min(leaf, *others) > 0.9


@pytest.fixture(scope="module")
def two_levels():
    rates = 0.002 + 0.03 * np.kron(np.eye(3), np.ones((4, 4))) + 0.3 * np.eye(12)
    return wk.cluster(wk.sample_sbm([40] * 12, rates, seed=1).network)


@pytest.mark.parametrize(
    ("setting", "size"),
    [
        ({"community_count": 3}, 160),
        ({"community_count": 12}, 40),
        ({"resolution": 0.4}, 160),
        ({"resolution": 3}, 40),
        ({"resolution": 0}, 480),
    ],
    ids=str,
)
def test_each_level_of_a_hierarchy_is_reachable_without_a_new_run(two_levels, setting, size):
    communities = two_levels.get_communities(**setting)
    assert compute_ari(communities, np.arange(480) // size) > 0.98
    method = wk.Method(
        resolution=setting.get("resolution"), communities=setting.get("community_count")
    )
    expected = wk.cluster(communities.network, method).communities
    assert np.array_equal(communities.membership, expected.membership)


def test_levels_continue_above_the_communities_to_a_few_groups():
    result = wk.cluster(nx.ring_of_cliques(60, 6))
    assert result.communities.cluster_count == 60
    assert any(level is result.communities for level in result.levels[:-1])
    assert 2 <= result.levels[-1].cluster_count <= 5


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"resolution": -1}, "finite and 0 or more"),
        ({"community_count": 0}, "1 or more"),
        ({"resolution": 1, "community_count": 2}, "not both"),
    ],
)
def test_a_bad_granularity_is_rejected(two_levels, setting, message):
    with pytest.raises(wk.InputError, match=message):
        two_levels.get_communities(**setting)


def test_a_small_outlying_group_does_not_use_up_the_count():
    graph = wk.sample_sbm([150, 150], (0.1, 0.02), seed=1).network.to_networkx()
    graph.add_edges_from([(0, 300), *nx.complete_graph(range(300, 308)).edges])
    communities = wk.cluster(graph, communities=2).communities
    assert compute_ari(communities, np.arange(308) // 150 % 2) > 0.95


RANDOM_GRAPHS = {
    "sparse": nx.gnm_random_graph(800, 1600, seed=1),
    "mostly trees": nx.gnm_random_graph(2000, 2000, seed=0),
    "mean degree 10": nx.gnm_random_graph(600, 3000, seed=0),
    "regular": nx.random_regular_graph(3, 2000, seed=0),
    "hubs": nx.barabasi_albert_graph(800, 3, seed=1),
    "bipartite": nx.bipartite.gnmk_random_graph(200, 500, 2500, seed=1),
}


def assert_no_structure(graph):
    result = wk.cluster(graph)
    assert len(result.communities.sizes) == 1
    assert result.clustering.coverage < 10


@pytest.mark.parametrize("name", RANDOM_GRAPHS)
def test_a_sparse_random_graph_has_one_community_and_almost_no_clusters(name):
    graph = RANDOM_GRAPHS[name]
    assert_no_structure(graph.subgraph(max(nx.connected_components(graph), key=len)))


@pytest.mark.parametrize("name", ["interactome_vidal", "power", "bitcoin_alpha"])
def test_so_has_a_rewired_network(shared_data, name):
    graph = wk.read_network(shared_data / f"netzschleuder/{name}.csv.gz", plain=True).to_igraph()
    random.seed(1)
    graph.rewire(10 * graph.ecount())
    assert_no_structure(graph.connected_components().giant())


@pytest.mark.parametrize("sigma", [0.5, 2])
def test_random_weights_add_no_structure(sigma):
    graph = nx.gnm_random_graph(400, 3000, seed=1)
    weights = np.random.default_rng(0).lognormal(0, sigma, 3000)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    assert_no_structure(graph)


@pytest.mark.parametrize(("external_degree", "min_ari"), [(7, 0.9), (8, 0.6)])
def test_groups_too_weak_to_shorten_the_description(external_degree, min_ari):
    """The benchmark of Girvan and Newman (2002)."""
    rates = (16 - external_degree) / 31, external_degree / 96
    graph = nx.planted_partition_graph(4, 32, *rates, seed=1)
    assert compute_ari(wk.cluster(graph).communities, np.arange(128) // 32) > min_ari


def test_bipartite_groups_hold_both_sides():
    rates = np.kron([[0, 1], [1, 0]], 0.005 + 0.2 * np.eye(5))
    generated = wk.sample_sbm([30] * 5 + [50] * 5, rates, seed=1)
    result = wk.cluster(generated.network)
    assert compute_ari(result.clustering, generated.truth.membership % 5) > 0.95
    assert compute_ari(result.communities, generated.truth.membership % 5) > 0.95


@pytest.mark.parametrize(("node_count", "density"), [(90, 1), (300, 0.15)])
def test_groups_that_show_only_in_the_weights(node_count, density):
    sources, targets = np.array(nx.gnp_random_graph(node_count, density, seed=1).edges).T
    nodes = np.arange(node_count)
    weights = np.random.default_rng(0).exponential(np.where((sources - targets) % 3, 1, 5))
    result = wk.cluster(wk.Network.from_indices(sources, targets, nodes, weights=weights))
    assert compute_ari(result.communities, nodes % 3) > 0.95


@pytest.mark.parametrize(
    ("graph", "sizes"),
    [
        (nx.complete_graph(2), [2]),
        (nx.complete_graph(30), [30]),
        (nx.complete_graph(120), [120]),
        (nx.gnp_random_graph(80, 0.7, seed=1), [80]),
        (nx.complete_bipartite_graph(6, 9), [15]),
        (nx.barbell_graph(3, 0), [3, 3]),
        (nx.barbell_graph(5, 0), [5, 5]),
        (nx.ring_of_cliques(60, 5), [5] * 60),
        (nx.ring_of_cliques(500, 4), [4] * 500),
        (nx.disjoint_union_all([nx.complete_graph(3)] * 9), [3] * 9),
    ],
)
def test_simple_shapes(graph, sizes):
    result = wk.cluster(graph)
    assert result.clustering.sizes.tolist() == result.communities.sizes.tolist() == sizes


def test_two_small_cliques_are_separated_from_every_seed():
    for seed in range(50):
        result = wk.cluster(nx.barbell_graph(4, 0), seed=seed, threads=1)
        assert result.clustering.sizes.tolist() == result.communities.sizes.tolist() == [4, 4]


def test_a_clique_keeps_the_node_that_has_a_leaf():
    assert wk.cluster(nx.lollipop_graph(30, 1)).clustering.sizes.tolist() == [30, 1]


def test_the_karate_club_splits_into_its_factions():
    graph = nx.Graph(nx.karate_club_graph().edges)
    clubs = [club for _, club in nx.karate_club_graph().nodes(data="club")]
    scores = [compute_ari(wk.cluster(graph, seed=seed).communities, clubs) for seed in range(5)]
    assert np.median(scores) > 0.65


def test_low_degree_nodes_stay_out_of_a_dense_cluster():
    graph = nx.disjoint_union_all([nx.gnp_random_graph(100, 0.5, seed) for seed in range(4)])
    graph.add_edges_from([(0, 100), (101, 200), (201, 300)])
    neighbours = np.random.default_rng(0).permutation(100).reshape(25, 4)
    graph.add_edges_from(
        (400 + i, int(node) + 100 * (i % 4)) for i, row in enumerate(neighbours) for node in row
    )
    result = wk.cluster(graph)
    assert result.clustering.sizes.tolist() == [100] * 4 + [1] * 25
    assert sorted(result.communities.sizes) == [106, 106, 106, 107]


@pytest.mark.parametrize("seed", range(3))
def test_a_giant_homogeneous_group_stays_whole_beside_small_ones(seed):
    sizes = np.array([3000, 300, 30, 30])
    generated = wk.sample_sbm(sizes.tolist(), 2 / sizes.sum() + np.diag(10 / sizes), seed=2)
    result = wk.cluster(generated.network, seed=seed)
    assert compute_ari(result.clustering, generated.truth.membership) > 0.95
    assert compute_ari(result.communities, generated.truth.membership) > 0.95


def test_small_groups_are_communities_beside_a_giant_one():
    rates = 0.5 / 2000 + np.diag([0.007, 0.9, 0.9, 0.9])
    generated = wk.sample_sbm([2000, 12, 11, 8], rates, seed=1)
    assert compute_ari(wk.cluster(generated.network).communities, generated.truth.membership) > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_a_large_sparse_group_is_one_community(seed):
    rates = 0.25 / 1000 + np.diag([4.75 / 850, 4.75 / 150])
    generated = wk.sample_sbm([850, 150], rates, seed=seed)
    assert compute_ari(wk.cluster(generated.network).communities, generated.truth.membership) > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_a_core_that_holds_most_edges_is_not_dissolved(seed):
    graph = nx.expected_degree_graph(np.geomspace(15, 120, 300), seed=seed, selfloops=False)
    graph = nx.disjoint_union_all([graph, *[nx.complete_graph(6)] * 50])
    graph.add_edges_from(nx.gnm_random_graph(600, 300, seed=seed).edges)
    truth = np.maximum(np.arange(600) // 6, 49)
    assert compute_ari(wk.cluster(graph, seed=seed).clustering, truth) > 0.9


@pytest.mark.parametrize("seed", range(2))
def test_weak_clusters_are_found_where_the_block_model_sees_one_block(shared_data, seed):
    directory = shared_data / "lfr/n10000_mu0.5"
    network = wk.read_network(directory / "network.dat.gz")
    truth = wk.read_clustering(directory / "community.dat.gz", network)
    assert compute_ari(wk.cluster(network, seed=seed).clustering, truth.membership) > 0.3


def test_heavy_hubs_do_not_absorb_a_large_light_region(shared_data):
    """Alaska has a third of the airports, and under a hundredth of the passengers."""
    network = wk.read_network(shared_data / "labelled/us_airports.edges.csv.gz", directed=True)
    states = wk.read_clustering(shared_data / "labelled/us_airports.truth.csv.gz", network)
    assert compute_ari(wk.cluster(network).communities, states.membership) > 0.4


@pytest.mark.parametrize("name", ["jdk", "inploid"])
def test_large_clusters_of_hubs_and_leaves_stay_whole(shared_data, name):
    network = wk.read_network(shared_data / f"netzschleuder/{name}.csv.gz", plain=True)
    generated = wk.ec_sbm(network, wk.cluster(network, "leiden-mod").clustering, seed=2)
    assert compute_ari(wk.cluster(generated.network).clustering, generated.truth.membership) > 0.85


def test_sparse_bipartite_groups(shared_data):
    directory = shared_data / "failing-inputs"
    network = wk.read_network(directory / "bipartite_groups.csv.gz")
    truth = wk.read_clustering(directory / "bipartite_groups_truth.csv.gz", network)
    assert compute_ari(wk.cluster(network).communities, truth.membership) > 0.88


def test_groups_in_the_weights_of_a_sparse_graph(shared_data):
    network = wk.read_network(shared_data / "failing-inputs/weights_only.csv")
    communities = wk.cluster(network).communities
    assert len(communities.sizes) == 3
    assert compute_ari(communities, network.labels.astype(int) % 3) > 0.9


def test_clusters_among_many_outliers_are_not_taken_for_a_random_graph(shared_data):
    directory = shared_data / "authors/ecsbm_topology"
    network = wk.read_network(directory / "edge.csv.gz")
    truth = wk.read_clustering(directory / "ground_truth.csv.gz", network)
    assert compute_ari(wk.cluster(network, seed=1).clustering, truth.membership) > 0.5
