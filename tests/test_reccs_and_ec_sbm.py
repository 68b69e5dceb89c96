"""RECCS and EC-SBM. Minimum cuts are checked with igraph."""

import itertools
import json
from collections import Counter
from functools import partial

import igraph
import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner
from graphs import to_network, to_networkx
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk
from wellknit.cli.main import main

RECCS_1, RECCS_2 = (partial(wk.reccs, version=version) for version in (1, 2))
each_generator = pytest.mark.parametrize("generate", [RECCS_1, RECCS_2, wk.ec_sbm])


@st.composite
def clustered_networks(draw):
    sizes = [draw(st.integers(2, 30)), *draw(st.lists(st.integers(1, 12), max_size=6))]
    inside, between = draw(st.sampled_from([0.15, 0.3, 0.7, 1])), draw(st.sampled_from([0, 0.1]))
    graph = nx.random_partition_graph(sizes, inside, between, seed=draw(st.integers(0, 999)))
    graph.add_edge(0, 1)
    return wk.Clustering.from_ids(to_network(graph), np.repeat(range(len(sizes)), sizes))


@pytest.fixture(scope="module")
def reference():
    """Clusters with hubs, and one node in twenty an outlier."""
    generated = wk.lfr(wk.LfrParameters(3000, 14, 120, 0.25, 2.5, 1.5, 15, 150))
    nodes = np.arange(3000)
    return wk.Clustering.from_ids(
        generated.network, np.where(nodes % 20, generated.truth.membership, ~nodes)
    )


def compute_cuts(clustering):
    network = clustering.network
    graph = igraph.Graph(network.node_count, np.column_stack(network.edges()))
    clusters = igraph.VertexClustering(graph, clustering.membership.tolist()).subgraphs()
    return np.array([cluster.mincut_value() if cluster.vcount() > 1 else 0 for cluster in clusters])


def count_block_edges(clustering):
    pairs = np.sort(clustering.membership[np.column_stack(clustering.network.edges())])
    return Counter(map(tuple, pairs.tolist()))


@each_generator
@given(original=clustered_networks(), seed=st.integers(0, 999))
def test_nodes_clusters_and_cuts_are_kept(generate, original, seed):
    generated = generate(original.network, original, seed=seed)
    assert generated.truth.network is generated.network
    assert np.array_equal(generated.truth.membership, original.membership)
    assert (compute_cuts(generated.truth) >= compute_cuts(original)).all()


@each_generator
def test_cuts_are_kept_where_a_plain_sample_breaks_them(generate):
    """Random graphs of degree 2 fall apart, and those with repeats dropped have bridges."""
    parts = [nx.cycle_graph(60), nx.path_graph(60), nx.circular_ladder_graph(6)] * 30
    network = to_network(nx.disjoint_union_all(parts))
    original = wk.Clustering.from_ids(network, np.repeat(range(90), [len(p) for p in parts]))
    assert (compute_cuts(generate(network, original).truth) >= [2, 1, 3] * 30).all()


@each_generator
def test_result_depends_only_on_the_seed(generate, reference):
    first, repeated, other = (
        generate(reference.network, reference, seed=seed, threads=threads).network.indices
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert np.array_equal(first, repeated)
    assert not np.array_equal(first, other)


@each_generator
def test_repairs_improve_the_reported_fit(generate, reference):
    generated = generate(reference.network, reference)
    errors = generated.network.degrees - reference.network.degrees
    assert generated.report["degree_rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert generated.report["degree_rmse"] < generated.report["unrepaired_degree_rmse"]
    assert generated.report["unrepaired_edge_ratio"] < generated.report["edge_ratio"] < 1.02
    # Version 2 draws once, and loses the draws that repeat an edge.
    assert generated.report["edge_ratio"] > (0.9 if generate is RECCS_2 else 0.99)
    shared = to_networkx(generated.network).edges & to_networkx(reference.network).edges
    assert len(shared) < 0.5 * reference.network.edge_count


@pytest.mark.parametrize("generate", [RECCS_1, wk.ec_sbm])
@given(original=clustered_networks().filter(lambda original: original.sizes.min() > 1))
def test_nodes_with_a_degree_deficit_are_adjacent(generate, original):
    generated = generate(original.network, original).network
    graph, short = (
        to_networkx(generated),
        np.flatnonzero(generated.degrees < original.network.degrees),
    )
    assert all(graph.has_edge(*pair) for pair in itertools.combinations(short, 2))


def test_version_1_overshoots_no_degree_when_there_is_no_cut_to_raise(reference):
    scattered = wk.Clustering.from_ids(reference.network, np.arange(3000) % 30)
    assert not compute_cuts(scattered).any()
    assert (
        RECCS_1(reference.network, scattered).network.degrees <= reference.network.degrees
    ).all()


def test_version_2_joins_only_clusters_that_were_joined(reference):
    assert (
        count_block_edges(RECCS_2(reference.network, reference).truth).keys()
        == count_block_edges(reference).keys()
    )


@pytest.mark.parametrize("generate", [RECCS_1, RECCS_2])
def test_outliers_keep_their_edges_to_each_cluster(generate, reference):
    generated, original = (
        count_block_edges(generate(reference.network, reference).truth),
        count_block_edges(reference),
    )
    for pair in generated.keys() | original.keys():
        if reference.sizes[list(pair)].min() == 1:
            assert 1 <= generated[pair] <= original[pair]


def test_clustering_without_clusters_is_rejected(reference):
    with pytest.raises(wk.InputError, match="nothing to imitate"):
        wk.ec_sbm(reference.network, np.arange(3000))
    with pytest.raises(wk.InputError, match="versions 1 and 2"):
        wk.reccs(reference.network, reference, version=3)


@each_generator
def test_the_papers_cit_hepph_condition(generate, shared_data):
    network = wk.read_network(shared_data / "snap/cit-HepPh.txt.gz")
    original = wk.read_clustering(shared_data / "authors/cit_hepph/leiden_cpm_0.01.tsv.gz", network)
    generated = generate(network, original)
    assert (
        wk.cluster_cuts(generated.network, generated.truth) >= wk.cluster_cuts(network, original)
    ).all()
    assert generated.report["edge_ratio"] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("generator", ["reccs", "reccs --version 2", "ec-sbm"])
def test_command_keeps_labels(generator, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "e.csv").write_text("source,target\n007,7\n7,x\nx,007\nx,y\n")
    (tmp_path / "c.csv").write_text("node_id,cluster_id\n007,a\n7,a\nx,a\n")
    arguments = f"generate {generator} e.csv c.csv -o new.csv --truth t.csv --json"
    assert json.loads(CliRunner().invoke(main, arguments).stdout)["outliers"] == 1
    generated = wk.read_network("new.csv")
    assert set(generated.labels) == {"007", "7", "x", "y"}
    assert sorted(wk.read_clustering("t.csv", generated).sizes) == [1, 3]
