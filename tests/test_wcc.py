import _thread
import math
import signal
import threading
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from graphs import to_network, to_networkx
from hypothesis import given
from hypothesis import strategies as st
from replay import replay_history, to_igraph
from shapes import SHAPES, make_shape

import wellknit as wk
from wellknit import _native

THRESHOLDS = {
    "1log_10(n)": math.log10,
    "2": lambda n: 2,
    "1log2": math.log2,
    "0.7n^0.5": lambda n: 0.7 * math.sqrt(n),
    "100": lambda n: 100,
}


def treat_and_replay(graph, before, threshold="1log_10(n)", min_size=1):
    options = {"threshold": threshold, "min_size": min_size, "history": True}
    treated = wk.treat(to_network(graph), before, **options)
    replay_history(graph, before, treated, THRESHOLDS[threshold], min_size)
    unrecorded = wk.wcc(to_network(graph), before, threshold=threshold, min_size=min_size)
    assert np.array_equal(unrecorded.membership, treated.clustering.membership)
    return treated


@pytest.mark.parametrize("name", SHAPES)
def test_every_split_is_a_most_balanced_minimum_cut(name):
    for seed, threshold in enumerate([*THRESHOLDS] * 3):
        graph = make_shape(name, 12 + 2 * seed, seed)
        treat_and_replay(graph, [0] * len(graph), threshold)


@pytest.mark.parametrize(
    "name", ["cactus of cliques", "core-periphery", "grid", "ring lattice", "sparse"]
)
def test_splits_are_exact_with_landmarks(name):
    graph = make_shape(name, 130, seed=1)
    treat_and_replay(graph, [0] * len(graph), "1log2")


@pytest.mark.parametrize("name", ["cactus", "ladder", "ring of cliques", "star of cliques", "tree"])
def test_splits_are_exact_when_peeling_and_bisection_alternate(name):
    graph = make_shape(name, 150, seed=3)
    treat_and_replay(graph, [0] * len(graph), "1log2")


@given(
    edges=st.lists(st.tuples(st.integers(0, 13), st.integers(0, 13)), max_size=50),
    before=st.lists(st.sampled_from([0, 0, 0, 1, 2]), min_size=14, max_size=14),
    threshold=st.sampled_from(sorted(THRESHOLDS)),
    min_size=st.integers(1, 5),
)
def test_splits_are_exact_for_any_clustering_of_any_graph(edges, before, threshold, min_size):
    graph = nx.empty_graph(14)
    graph.add_edges_from((u, v) for u, v in edges if u != v)
    treat_and_replay(graph, before, threshold, min_size)


def test_the_replay_rejects_a_minimum_cut_that_is_not_most_balanced():
    graph = nx.path_graph(10)
    treated = treat_and_replay(graph, [0] * 10)
    size = treated.history.forest.size.copy()
    size[treated.history.forest.leaf_of[[0, 9]]] = 4, 6
    leaf_of = treated.history.forest.leaf_of[[0] * 4 + [9] * 6]
    after = wk.Clustering.from_ids(treated.clustering.network, leaf_of)
    forest = replace(treated.history.forest, size=size, leaf_of=leaf_of)
    with pytest.raises(AssertionError, match="most balanced"):
        replay_history(
            graph, [0] * 10, wk.Treated(after, replace(treated.history, forest=forest, after=after))
        )


@pytest.mark.parametrize(
    ("graph", "sizes"),
    [
        (nx.path_graph(9), [9]),
        (nx.path_graph(10), [5, 5]),
        (nx.cycle_graph(99), [99]),
        (nx.cycle_graph(100), [6] * 12 + [7] * 4),
        (nx.star_graph(5000), [1] * 4992 + [9]),
        (nx.ring_of_cliques(512, 8), [8] * 512),
        (nx.ladder_graph(4096), [64] * 128),
        (nx.cycle_graph(2**15), [8] * 2**12),
        (nx.balanced_tree(2, 3), [7, 8]),
    ],
)
def test_graphs_with_a_unique_result_give_the_expected_sizes(graph, sizes):
    assert sorted(wk.wcc(to_network(graph), [0] * len(graph)).sizes) == sizes


def test_cc_gives_the_components_of_each_cluster():
    graph = nx.gnm_random_graph(300, 600, seed=0)
    before = np.arange(300) % 3
    after = wk.cc(to_network(graph), before).membership
    pieces = (graph.subgraph(np.flatnonzero(before == cluster)) for cluster in range(3))
    expected = {frozenset(part) for piece in pieces for part in nx.connected_components(piece)}
    assert {frozenset(np.flatnonzero(after == cluster)) for cluster in set(after)} == expected


def test_the_result_depends_on_neither_threads_nor_row_order(tmp_path):
    graph = nx.powerlaw_cluster_graph(3000, 3, 0.5, seed=0)
    edges, results = np.array(graph.edges), []
    for threads, rows in [(1, edges), (4, np.random.default_rng(0).permutation(edges)[:, ::-1])]:
        np.savetxt(tmp_path / "edges.txt", rows, "%d")
        network = wk.read_network(tmp_path / "edges.txt")
        treated = wk.treat(network, np.arange(3000) % 3, threads=threads, history=True)
        results.append(
            (treated.clustering.membership.tolist(), treated.history.to_frame().to_csv())
        )
    assert results[0] == results[1]


@pytest.fixture
def send_interrupt():
    """Yield a function that raises SIGINT, which a suite started in the background would ignore."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: threading.Thread(target=_thread.interrupt_main).start()
    signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_stops_the_native_call(send_interrupt):
    node_count = 2_000_000  # a ladder that takes far longer than one progress interval
    nodes = np.arange(node_count, dtype=np.int32)
    endpoints = np.r_[nodes[:-2], nodes[::2]], np.r_[nodes[2:], nodes[1::2]]
    network, reports = wk.Network.from_indices(*endpoints, nodes), []

    def interrupt_on_progress(done, total):
        reports.append(done)
        send_interrupt()

    limits = np.arange(node_count + 1, dtype=np.int32).clip(1, 3) - 1
    with pytest.raises(KeyboardInterrupt):
        _native.split_fully(
            network.indptr, network.indices, 0 * nodes, limits, 1, interrupt_on_progress, False
        )
    assert reports[-1] < node_count


@pytest.mark.parametrize(
    ("options", "message"),
    [({"treatment": "wc"}, "no treatment"), ({"min_size": 0}, "1 or more")],
)
def test_invalid_options_are_rejected(options, message):
    with pytest.raises(wk.InputError, match=message):
        wk.treat(nx.path_graph(2), [0, 0], **options)


@pytest.mark.parametrize("model", ["dc", "ndc", "pp"])
def test_results_on_dnc_match_the_authors(shared_data, model):
    directory = shared_data / "authors" / "dnc"
    network = wk.read_network(directory / "edge.csv.gz")
    fit, cc, wcc = (
        wk.read_clustering(directory / f"sbm_{model}{treatment}.csv.gz", network)
        for treatment in ("", "_cc", "_wcc")
    )
    assert np.array_equal(wk.cc(network, fit).membership, cc.membership)
    assert wk.wcc(network, fit).coverage == pytest.approx(wcc.coverage, abs=1)


def test_igraph_finds_every_cluster_of_a_real_network_well_connected(shared_data):
    network = wk.read_network(shared_data / "netzschleuder" / "power.csv.gz")
    after = wk.wcc(network, np.zeros(network.node_count, int))
    graph = to_igraph(to_networkx(network))
    assert after.cluster_count > 700
    for cluster in np.flatnonzero(after.sizes > 1):
        piece = graph.induced_subgraph(np.flatnonzero(after.membership == cluster).tolist())
        assert piece.mincut_value() > math.log10(piece.vcount())


@pytest.fixture
def recomputed_cuts(monkeypatch):
    """Replace the enumerating oracle, for large graphs, by a new `minimum_cut` of each piece."""

    def recompute_cut(piece):
        endpoints = np.array(piece.get_edgelist()).T
        cut = wk.minimum_cut(wk.Network.from_indices(*endpoints, np.arange(piece.vcount())))
        return cut.value, cut.side.sum()

    monkeypatch.setattr("replay.find_best_cut", recompute_cut)


@pytest.mark.usefixtures("recomputed_cuts")
@pytest.mark.parametrize("name", ["core-periphery", "grid", "power law", "regular", "ring lattice"])
def test_incremental_certificates_give_the_same_cuts_as_recomputation(name):
    graph = make_shape(name, 500, seed=2)
    treat_and_replay(graph, [0] * len(graph), "1log2")


@pytest.mark.usefixtures("recomputed_cuts")
@pytest.mark.parametrize("seed", range(4))
def test_cutting_a_ring_invalidates_the_certificates_around_it(seed):
    graph = nx.watts_strogatz_graph(400, 6, 0)
    edges = np.array(graph.edges)
    graph.remove_edges_from(np.random.default_rng(seed).choice(edges, 40, replace=False))
    treat_and_replay(graph, [0] * len(graph), "100")
