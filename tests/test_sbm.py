import os
import signal
import subprocess
import sys
import warnings

import networkx as nx
import numpy as np
import pytest
from graphs import to_network, to_networkx
from hypothesis import given
from hypothesis import strategies as st
from networkx.utils import groups
from sklearn.metrics import adjusted_rand_score

import wellknit as wk
from wellknit.sbm.graph_tool_engine import create_state
from wellknit.sbm.weights import ModelInput

FLAT = ["dc", "ndc", "pp"]
small_networks = st.builds(
    lambda nodes, density, seed: to_network(nx.gnp_random_graph(nodes, density**2, seed)),
    st.integers(1, 50),
    st.floats(0, 1),
    st.integers(0, 999),
)


def enumerate_partitions(items):
    if not items:
        yield []
        return
    for rest in enumerate_partitions(items[1:]):
        for label in range(max(rest, default=-1) + 2):
            yield [*rest, label]


def generate_planted_network(sizes, probabilities):
    network = to_network(nx.stochastic_block_model(sizes, probabilities, seed=1))
    return network, np.repeat(np.arange(len(sizes)), sizes)


def are_blocks_connected(network, clustering):
    graph = to_networkx(network)
    blocks = groups(dict(enumerate(clustering.membership))).values()
    return all(nx.is_connected(graph.subgraph(block)) for block in blocks)


@given(small_networks, st.integers(0, 2**64 - 1))
def test_selection_is_the_best_of_the_three_fits_and_reports_its_description_length(network, seed):
    fits = [wk.fit_sbm(network, model, seed=seed) for model in FLAT]
    for fit in fits:
        expected = wk.description_length(network, fit.clustering, fit.model).total
        assert fit.description_length == pytest.approx(expected)
    best = min(fits, key=lambda fit: fit.description_length)
    selected = wk.fit_sbm(network, seed=seed)
    assert selected.model == best.model
    assert np.array_equal(selected.clustering.membership, best.clustering.membership)


@pytest.mark.parametrize("name", ["polblogs", "power", "plant_pol_robertson"])
def test_early_stopping_does_not_worsen_model_selection(shared_data, name):
    network = wk.read_network(shared_data / "netzschleuder" / f"{name}.csv.gz")
    best = min(wk.fit_sbm(network, model).description_length for model in FLAT)
    assert wk.fit_sbm(network).description_length <= best


@pytest.mark.parametrize("model", FLAT)
@pytest.mark.parametrize(
    "graph", [nx.barbell_graph(4, 0), nx.star_graph(7), nx.complete_bipartite_graph(4, 4)]
)
def test_a_tiny_network_gets_the_best_of_all_partitions(graph, model):
    network = to_network(graph)
    best = min(
        wk.description_length(network, labels, model).total
        for labels in enumerate_partitions(list(graph))
    )
    assert wk.fit_sbm(network, model).description_length == pytest.approx(best)


@pytest.mark.parametrize("model", [None, *FLAT, "nested"])
@pytest.mark.parametrize(("node_count", "edge_count"), [(300, 9000), (3000, 6000), (3000, 30_000)])
def test_a_random_graph_is_one_block(model, node_count, edge_count):
    network = to_network(nx.gnm_random_graph(node_count, edge_count, seed=1))
    assert len(wk.fit_sbm(network, model).clustering.sizes) == 1


@pytest.mark.parametrize(
    "probabilities",
    [
        np.where(np.eye(8), 0.15, 0.005),
        np.where(np.eye(4), 0.002, 0.1),
        np.kron([[0, 1], [1, 0]], np.where(np.eye(3), 0.15, 0.01)),
        np.array([[0.4, 0.08], [0.08, 0.005]]),
    ],
    ids=["assortative", "disassortative", "bipartite", "core-periphery"],
)
def test_planted_blocks_are_recovered(probabilities):
    network, truth = generate_planted_network([150] * len(probabilities), probabilities)
    assert adjusted_rand_score(truth, wk.fit_sbm(network).clustering.membership) > 0.98


@pytest.mark.parametrize(
    "parameters",
    [
        (34_546, 24.366, 846, 0.086, 3.631, 2.313, 18, 5000),
        (60_000, 12, 100, 0.1, 2.5, 2.2, 15, 12_000),
    ],
)
def test_large_sparse_communities_among_small_dense_ones_are_not_fragmented(parameters):
    generated = wk.lfr(wk.LfrParameters(*parameters), seed=1)
    planted_total = wk.description_length(generated.network, generated.truth, "pp").total
    assert wk.fit_sbm(generated.network, "pp").description_length < 1.001 * planted_total


@pytest.mark.parametrize("seed", range(8))
def test_weak_communities_are_detected(seed):
    generated = wk.lfr(wk.LfrParameters(5000, 20, 50, 0.71, 2.5, 1.5, min_size=60, max_size=120))
    clustering = wk.fit_sbm(generated.network, "pp", seed=seed).clustering
    assert adjusted_rand_score(generated.truth.membership, clustering.membership) > 0.5


def test_communities_adjacent_to_one_hub_are_not_merged():
    graph = nx.caveman_graph(2000, 6)
    graph.add_edges_from((12_000, first) for first in range(0, 12_000, 6))
    network = to_network(graph)
    round_robin = wk.description_length(network, np.arange(12_001) // 6 % 30, "dc").total
    # With most communities in one block, the description expected is 14% higher.
    assert wk.fit_sbm(network, "dc").description_length < 1.1 * round_robin
    assert are_blocks_connected(network, wk.fit_sbm(network, connected=True).clustering)


@pytest.mark.parametrize("seed", range(6))
def test_a_sparse_bipartite_network_is_fitted_well_at_every_seed(shared_data, seed):
    network = wk.read_network(shared_data / "netzschleuder" / "movielens_100k.csv.gz")
    # A start that mixes the two sides ends near 488,000 at some seeds, and blocks that are only
    # halved near 487,000.
    assert wk.fit_sbm(network, "dc", seed=seed).description_length < 486_500


@pytest.mark.parametrize("name", ["football", "celegansneural", "polbooks", "adjnoun", "lesmis"])
def test_small_real_networks_are_fitted_as_well_as_by_graph_tool(graph_tool, name):
    network = wk.as_network(graph_tool.collection.data[name]).plain()
    reference = wk.fit_sbm(network, engine="graph-tool")
    assert wk.fit_sbm(network).description_length <= reference.description_length + 1e-6


@pytest.mark.parametrize("model", [*FLAT, "nested"])
def test_the_graph_tool_engine_is_deterministic(graph_tool, model):
    network = to_network(nx.les_miserables_graph())
    first, second = (wk.fit_sbm(network, model, engine="graph-tool") for _ in range(2))
    assert np.array_equal(first.clustering.membership, second.clustering.membership)


@pytest.mark.parametrize("model", [None, "nested"])
def test_threads_do_not_change_a_fit_that_is_large_enough_to_use_them(model):
    parameters = wk.LfrParameters(nodes=70_000, mean_degree=5, min_size=200, max_size=2000)
    network = wk.lfr(parameters).network
    one, three = (wk.fit_sbm(network, model, threads=threads, effort=0.3) for threads in (1, 3))
    assert one.description_length == three.description_length
    assert np.array_equal(one.clustering.membership, three.clustering.membership)


def score_with_graph_tool(fit):
    levels = [fit.clustering.membership, *fit.hierarchy]
    return create_state(ModelInput(fit.clustering.network, None), "nested", levels).entropy()


@pytest.mark.parametrize("engine", ["native", "graph-tool"])
@pytest.mark.parametrize("graph", [nx.ring_of_cliques(60, 6), nx.path_graph(4)])
def test_nested_description_length_equals_graph_tools(graph_tool, engine, graph):
    fit = wk.fit_sbm(to_network(graph), "nested", engine=engine)
    assert fit.description_length == pytest.approx(score_with_graph_tool(fit), rel=1e-9)


@given(small_networks, st.integers(0, 999))
def test_each_level_groups_the_one_below_up_to_a_single_block(network, seed):
    fit = wk.fit_sbm(network, "nested", seed=seed)
    count = len(fit.clustering.sizes)
    for level in fit.hierarchy:
        assert len(level) == count
        count = len(set(level))
    assert count == 1


@pytest.mark.parametrize("cliques", [200, 2000], ids=["dense matrix", "sparse rows"])
def test_the_nested_model_resolves_smaller_blocks_than_the_flat_one(cliques):
    network = to_network(nx.ring_of_cliques(cliques, 8))
    assert wk.fit_sbm(network, "dc").clustering.cluster_count < 0.75 * cliques
    blocks = wk.fit_sbm(network, "nested").clustering.membership
    assert adjusted_rand_score(np.repeat(np.arange(cliques), 8), blocks) > 0.95


@pytest.mark.parametrize(("name", "reference"), [("openflights", 64_750), ("jung", 128_794)])
@pytest.mark.parametrize("seed", range(3))
def test_nested_fit_improves_on_graph_tools(graph_tool, shared_data, name, reference, seed):
    # `reference` is from graph-tool 2.98, which takes 10 to 20 s to find it.
    network = wk.read_network(shared_data / "netzschleuder" / f"{name}.csv.gz")
    fit = wk.fit_sbm(network, "nested", seed=seed)
    assert fit.description_length == pytest.approx(score_with_graph_tool(fit), rel=1e-9)
    assert fit.description_length < reference


@given(small_networks, st.sampled_from([None, *FLAT]))
def test_connected_fit_is_no_worse_than_components_of_unconstrained_fit(network, model):
    fit = wk.fit_sbm(network, model, connected=True)
    assert are_blocks_connected(network, fit.clustering)
    unconstrained = wk.fit_sbm(network, model)
    components = wk.description_length(
        network, wk.cc(network, unconstrained.clustering), unconstrained.model
    )
    assert fit.description_length <= components.total + 1e-9


def test_the_connected_search_improves_on_components_of_disconnected_blocks(shared_data):
    network = wk.read_network(shared_data / "netzschleuder" / "bitcoin_alpha.csv.gz")
    fit = wk.fit_sbm(network, connected=True)
    assert are_blocks_connected(network, fit.clustering)
    components = wk.cc(network, wk.fit_sbm(network).clustering)
    assert fit.description_length < min(
        wk.description_length(network, components, model).total for model in FLAT
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "flat"}, "unknown model"),
        ({"engine": "gt"}, "unknown engine"),
        ({"effort": float("nan")}, "effort must be"),
        ({"connected": True, "engine": "graph-tool"}, "native engine"),
    ],
)
def test_invalid_options_are_rejected(options, message):
    with pytest.raises(wk.InputError, match=message):
        wk.fit_sbm(nx.path_graph(3), **options)


def test_sigint_cancels_a_long_fit():
    script = (
        "import signal, wellknit as wk, wellknit.sbm.native_engine as engine\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "network = wk.lfr(wk.LfrParameters(nodes=200_000)).network\n"
        "model_input = engine.ModelInput(network, None)\n"
        "request = engine.FitRequest(model_input, ('dc', 'pp'), False, 0, 1000.0, 2)\n"
        "engine.fit_models(request, lambda *_: print(flush=True))"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        try:
            process.stdout.readline()
            os.kill(process.pid, signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


def test_graph_tool_fit_of_another_model_is_rejected(graph_tool, monkeypatch):
    minimize = graph_tool.minimize_blockmodel_dl

    def ignore_state_arguments(graph, **_):
        warnings.warn("unrecognized keyword recs", stacklevel=1)
        return minimize(graph)

    monkeypatch.setattr(graph_tool, "minimize_blockmodel_dl", ignore_state_arguments)
    with pytest.raises(wk.InputError, match=r"graph-tool \d.* did not fit .* keyword recs"):
        wk.fit_sbm(nx.karate_club_graph(), "dc", engine="graph-tool")


@pytest.mark.parametrize("model", ["dc", "nested"])
def test_graph_tool_3_receives_its_own_keywords(graph_tool, monkeypatch, model):
    """The documented signatures of later releases, emulated on the installed one."""
    expected = wk.fit_sbm(nx.karate_club_graph(), model, engine="graph-tool")
    minimize_nested = graph_tool.minimize_nested_blockmodel_dl

    def create_weighted_state(graph, rec, **arguments):
        return graph_tool.BlockState(graph, recs=rec, **arguments)

    def minimize(graph, base_state, base_state_args):
        assert base_state is create_weighted_state
        arguments = dict(base_state_args)
        return minimize_nested(graph, state_args={"recs": arguments.pop("rec")} | arguments)

    monkeypatch.setattr(graph_tool, "WeightedBlockState", create_weighted_state, raising=False)
    monkeypatch.setattr(graph_tool, "minimize_nested_blockmodel_dl", minimize)
    fit = wk.fit_sbm(nx.karate_club_graph(), model, engine="graph-tool")
    assert fit.description_length == pytest.approx(expected.description_length)
