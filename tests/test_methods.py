import networkx as nx
import numpy as np
import pytest
from graphs import to_network

import wellknit as wk
from wellknit.api.methods import METHODS


@pytest.mark.parametrize("name", METHODS)
def test_every_method_finds_planted_cliques(name):
    method = wk.Method(name, resolution=0.1 if name == "leiden-cpm" else None)
    result = wk.cluster(to_network(nx.ring_of_cliques(4, 12)), method, treatment="none")
    assert result.clustering.membership.tolist() == (np.arange(48) // 12).tolist()
    assert (result.description_length is not None) == name.startswith("sbm")


@pytest.mark.parametrize("name", ["leiden-mod", "leiden-cpm", "infomap"])
def test_the_seed_determines_the_result(name):
    network = to_network(nx.gnm_random_graph(400, 900, seed=0))
    first, other, repeated = (
        wk.Method(name, seed=seed).run(network).clustering.membership.tolist() for seed in (0, 1, 0)
    )
    assert first == repeated != other


@pytest.mark.parametrize("name", ["leiden-mod", "leiden-cpm", "infomap"])
def test_isolated_nodes_are_singletons(name):
    graph = nx.empty_graph(5)
    assert wk.Method(name).run(to_network(graph)).clustering.sizes.tolist() == [1] * 5
    nx.add_cycle(graph, [1, 2, 3])
    assert wk.Method(name).run(to_network(graph)).clustering.sizes.tolist() == [1, 3, 1]


def test_cluster_treats_by_default():
    network = to_network(nx.barbell_graph(6, 0))
    result = wk.cluster(network, wk.Method("leiden-cpm", resolution=0.001))
    assert (result.untreated.sizes.tolist(), result.clustering.sizes.tolist()) == ([12], [6, 6])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"name": "leiden"}, "no method is called 'leiden'"),
        ({"engine": "fast"}, "unknown engine"),
        ({"name": "sbm", "resolution": 0.1}, "takes no resolution"),
        ({"name": "leiden-cpm", "resolution": float("nan")}, "finite"),
        ({"name": "leiden-mod", "resolution": -1}, "0 or more"),
    ],
)
def test_invalid_settings_are_rejected(settings, message):
    with pytest.raises(wk.InputError, match=message):
        wk.Method(**settings)


@pytest.mark.parametrize("name", ["leiden-mod", "leiden-cpm", "infomap"])
def test_peers_use_weights(name):
    sources, targets = np.triu_indices(30, 1)
    weights = np.where(sources // 10 == targets // 10, 1, 0.001)
    network = wk.Network.from_indices(sources, targets, np.arange(30), weights=weights)
    assert wk.Method(name).run(network).clustering.sizes.tolist() == [10, 10, 10]
    signed = wk.Network.from_indices([0], [1], np.arange(2), weights=[-1], signed=True)
    with pytest.raises(wk.InputError, match="no negative weights"):
        wk.cluster(signed, wk.Method(name, weight_model="normal"))


@pytest.mark.parametrize("name", ["leiden-mod", "infomap"])
def test_peers_use_direction(name):
    # Every node of the first group cites every node of the second, and none cites back.
    graph = nx.disjoint_union_all([nx.complete_graph(8, nx.DiGraph)] * 2)
    graph.add_edges_from((u, v) for u in range(8) for v in range(8, 16))
    assert wk.Method(name).run(graph).clustering.sizes.tolist() == [8, 8]
    assert wk.Method(name).run(graph.to_undirected()).clustering.sizes.tolist() == [16]


def test_weighted_infomap_finds_the_school_classes(shared_data):
    network = wk.read_network(shared_data / "labelled/sp_school_day1.edges.csv.gz")
    truth = wk.read_clustering(shared_data / "labelled/sp_school_day1.truth.csv.gz", network)
    assert wk.score(network, wk.Method("infomap").run(network).clustering, truth).ari > 0.8


def test_method_defaults_to_the_method_of_cluster():
    assert wk.Method(effort=0.25).name == "auto"
