import json
from dataclasses import asdict, replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from graphs import to_network, to_networkx
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk
from wellknit.cli.main import main
from wellknit.generators import power_law

BASE = wk.LfrParameters(5000, 15, 100, mu=0.3, tau1=2.5, tau2=1.5, min_size=20, max_size=200)


def compute_mixing(graph, cluster_of):
    return np.mean(
        [
            sum(cluster_of[u] != cluster_of[v] for v in graph[u]) / max(len(graph[u]), 1)
            for u in graph
        ]
    )


@pytest.mark.parametrize("mu", [0, 0.1, 0.5, 0.9, 1])
def test_targets_are_met_and_reported(mu):
    generated = wk.lfr(replace(BASE, mu=mu))
    graph, membership, sizes = (
        to_networkx(generated.network),
        generated.truth.membership,
        generated.truth.sizes,
    )
    assert generated.network.dropped_loops == generated.network.dropped_repeats == 0
    assert compute_mixing(graph, membership) == pytest.approx(generated.report["mu"])
    assert generated.report["mu"] == pytest.approx(mu, abs=0.005 if 0 < mu < 1 else 0.001)
    assert 2 * len(graph.edges) / 5000 == pytest.approx(15, rel=0.005)
    assert generated.network.degrees.max() <= 100
    assert 20 <= sizes.min() <= sizes.max() <= 200
    clusters = (graph.subgraph(np.flatnonzero(membership == c)) for c in range(len(sizes)))
    assert generated.report["disconnected"] == sum(not nx.is_connected(c) for c in clusters)


def test_resembles_networkit_given_the_same_degrees_and_sizes():
    import networkit

    generated = wk.lfr(BASE)
    networkit.setNumberOfThreads(1)
    networkit.setSeed(1, False)
    generator = networkit.generators.LFRGenerator(BASE.nodes)
    generator.setDegreeSequence(generated.network.degrees.tolist())
    generator.setCommunitySizeSequence(generated.truth.sizes.tolist())
    # networkit rounds internal degrees down, so it is given the rounded fractions.
    actual = to_networkx(generated.network)
    membership = generated.truth.membership
    internal_degrees = np.array([sum(membership[list(actual[u])] == membership[u]) for u in actual])
    generator.setMu(
        np.maximum(0, 1 - (internal_degrees + 0.25) / generated.network.degrees).tolist()
    )
    reference = nx.Graph(generator.generate().iterEdges())
    assert nx.transitivity(actual) == pytest.approx(nx.transitivity(reference), rel=0.15)
    assert nx.degree_assortativity_coefficient(actual) == pytest.approx(
        nx.degree_assortativity_coefficient(reference), abs=0.04
    )


def test_the_seed_determines_the_network_and_node_order_is_random():
    first, repeated, other = (wk.lfr(BASE, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first.network.indices, repeated.network.indices)
    assert np.array_equal(first.truth.membership, repeated.truth.membership)
    assert not np.array_equal(first.truth.membership, other.truth.membership)
    assert np.mean(np.diff(first.truth.membership) == 0) < 0.05


def test_two_equal_clusters_reach_the_mean_degree():
    generated = wk.lfr(wk.LfrParameters(2000, 10, 10, mu=0.5, min_size=1000, max_size=1000))
    assert generated.report["mean_degree"] == pytest.approx(10, rel=0.01)


@given(st.integers(1, 40), st.integers(0, 40), st.integers(1, 30), st.floats(0, 1), st.floats(0, 9))
def test_sizes_add_up_within_their_range(low, spread, size_count, fill_fraction, exponent):
    total = size_count * low + int(fill_fraction * size_count * spread)
    sizes = power_law.draw_sizes(total, exponent, low, low + spread, np.random.default_rng(total))
    assert sizes.sum() == total
    assert low <= sizes.min() <= sizes.max() <= low + spread


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"mu": 1.1}, "mu must be"),
        ({"mu": float("nan")}, "mu must be"),
        ({"tau1": -2}, "negative"),
        ({"nodes": 1e4}, "integers"),
        ({"nodes": 10**12}, "too many"),
        ({"mean_degree": 101}, "max degree"),
        ({"max_degree": 5000}, "max degree"),
        ({"min_size": 201}, "min size"),
        ({"min_size": 3000, "max_size": 4000}, "add up"),
        ({"tau1": 0.5}, "mean degree is at least"),
        ({"min_size": 3, "max_size": 5}, "mu would be"),
        ({"min_size": 5000, "max_size": 5000}, "allow a mean degree"),
    ],
)
def test_infeasible_parameters_are_rejected(changes, message):
    with pytest.raises(wk.InputError, match=message):
        wk.lfr(replace(BASE, **changes))


def test_fit_recovers_the_parameters():
    generated = wk.lfr(
        replace(BASE, nodes=50_000, max_degree=1000, tau1=3, tau2=2.5, max_size=5000)
    )
    fitted = wk.fit_lfr(generated.network, generated.truth)
    assert (fitted.tau1, fitted.tau2) == pytest.approx((3, 2.5), abs=0.15)
    assert (fitted.mu, fitted.mean_degree) == pytest.approx((0.3, 15), rel=0.01)


def test_fit_rejects_equal_degrees():
    with pytest.raises(wk.InputError, match="degrees that are all equal"):
        wk.fit_lfr(to_network(nx.cycle_graph(5)), [0, 0, 0, 1, 1])


def test_fit_equals_the_authors_example(shared_data):
    network = wk.read_network(shared_data / "snap/cit-HepPh.txt.gz")
    directory = shared_data / "authors/cit_hepph"
    fitted = wk.fit_lfr(network, wk.read_clustering(directory / "leiden_cpm_0.01.tsv.gz", network))
    expected = (24.366178, 3.631228, 1.849781)
    assert (fitted.mean_degree, fitted.tau1, fitted.tau2) == pytest.approx(expected)
    assert (fitted.max_degree, fitted.max_size) == (846, 800)
    assert fitted.mu == pytest.approx(0.379999, abs=1e-4)


CONDITIONS = pd.read_csv(Path(__file__).parents[1] / "config/synthetic.tsv", sep="\t", dtype=str)
# From the authors' table of their networks, network_params_lfr.csv.
PUBLISHED_CLUSTERS = {"0.0001": 1068, "0.001": 172, "0.01": 1155, "0.1": 152, "0.5": 287, "mod": 94}


@pytest.mark.parametrize("clustering", PUBLISHED_CLUSTERS)
def test_the_papers_cit_hepph_conditions_are_reproduced(clustering):
    row = CONDITIONS.set_index(["kind", "base", "base_clustering"]).T[
        "lfr", "cit_hepph", clustering
    ]
    requested = wk.LfrParameters(**{name: json.loads(row[name]) for name in asdict(BASE)})
    report = wk.lfr(requested).report
    assert report["mu"] == pytest.approx(requested.mu, abs=0.005)
    assert report["mean_degree"] == pytest.approx(24.366, rel=0.002)
    expected = requested.nodes / power_law.compute_mean(
        requested.tau2, requested.min_size, requested.max_size
    )
    assert expected == pytest.approx(PUBLISHED_CLUSTERS[clustering], rel=0.2)


def test_a_network_above_the_memory_limit_is_rejected(monkeypatch):
    monkeypatch.setattr("wellknit.runtime.memory.get_memory_limit", lambda: 10**9)
    with pytest.raises(wk.InputError, match=r"100,000,000 nodes .* would need about"):
        wk.lfr(replace(BASE, nodes=10**8))


def test_command_generates_then_fits_its_own_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(main, "generate lfr --nodes 3000 --mu 0.2 -o a.csv --truth t.csv")
    result = CliRunner().invoke(main, "generate lfr a.csv t.csv --min-size 30 -o b.csv --json")
    report = json.loads(result.stdout)
    assert (report["nodes"], report["asked_min_size"]) == (3000, 30)
    assert report["mu"] == pytest.approx(0.2, abs=0.02)
    assert wk.read_network("b.csv").edge_count == report["edges"]
    for invalid_arguments in (
        "a.csv t.csv -o a.csv",
        "a.csv t.csv -o t.csv",
        "a.csv -o c.csv",
        "-o c.csv --truth c.csv",
        "--mu 2 -o c.csv",
    ):
        assert CliRunner().invoke(main, f"generate lfr {invalid_arguments}").exit_code == 2
    assert not (tmp_path / "c.csv").exists()
