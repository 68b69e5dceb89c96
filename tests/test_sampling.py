"""Posterior samples against exhaustive enumeration, and their summaries."""

import pickle
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.special import softmax

import wellknit as wk
from wellknit.sbm import consensus, sample_store, sampling
from wellknit.sbm.diagnostics import compute_effective_sample_size, compute_r_hat
from wellknit.sbm.native_engine import compute_description_length
from wellknit.sbm.weights import WEIGHT_MODELS, create_model_input

MOVE_KINDS = {"single-item": (True, False), "merge-split": (False, True), "both": (True, True)}
EDGES = np.array([(0, 1), (2, 3), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (6, 5), (7, 0), (7, 1)])


def create_network(node_count, weighted=False, directed=False, typed=False):
    edges = EDGES[EDGES.max(axis=1) < node_count]
    weights = np.array([9, 1, 2, 7, 1, 3, 4, 1, 2, 2])[: len(edges)] if weighted else None
    network = wk.Network.from_indices(
        *edges.T, np.arange(node_count), weights=weights, directed=directed
    )
    return replace(network, types=np.arange(node_count, dtype=np.int32) % 2) if typed else network


def enumerate_partitions(types):
    """All partitions that do not mix `types`, with blocks numbered by their first item."""
    partitions = [[]]
    for item_type in types:
        partitions = [
            [*labels, label]
            for labels in partitions
            for label in range(max(labels, default=-1) + 2)
            if label not in labels or types[labels.index(label)] == item_type
        ]
    return [np.array(labels, np.int32) for labels in partitions]


def enumerate_hierarchies(types, max_depth):
    """All hierarchies that end in one block for each type, without the root."""
    for level in enumerate_partitions(types):
        block_types = [types[list(level).index(block)] for block in range(level.max() + 1)]
        if len(block_types) == len(set(types)):
            yield [level]
        elif max_depth > 1:
            yield from (
                [level, *rest] for rest in enumerate_hierarchies(block_types, max_depth - 1)
            )


def measure_total_variation(network, model, moves, sample_count, weight_model="auto"):
    model_input = create_model_input(network, weight_model, model)
    types = [0] * network.node_count if network.types is None else network.types.tolist()
    states = [[partition] for partition in enumerate_partitions(types)]
    if model == "nested":
        states = list(enumerate_hierarchies(types, sampling.MIN_LEVEL_CAPACITY + 1))
        root = np.zeros(len(set(types)), np.int32)
        states = [[*state, root] if len(root) > 1 or len(state) == 1 else state for state in states]
    totals = [compute_description_length(model_input, state, model).total for state in states]

    sampler = sampling.Sampler.create(model_input, model, 1, 0, 1, move_kinds=MOVE_KINDS[moves])
    sampler.run_burn_in(0.1)
    posterior = sampler.draw_samples(sample_count, 0, 4)
    keys = map(np.ndarray.tobytes, posterior.samples)
    if model == "nested":
        keys = map(
            bytes.__add__, keys, map(np.ndarray.tobytes, posterior._upper_levels), strict=True
        )
    counts = Counter(keys)
    frequencies = np.array([counts[np.concatenate(state).tobytes()] for state in states])
    assert frequencies.sum() == sample_count
    return np.abs(frequencies / sample_count - softmax(np.negative(totals))).sum() / 2


@pytest.mark.parametrize("moves", MOVE_KINDS)
@pytest.mark.parametrize(("model", "node_count"), [("dc", 6), ("ndc", 6), ("pp", 6), ("nested", 4)])
def test_frequencies_match_enumeration(model, node_count, moves):
    assert measure_total_variation(create_network(node_count), model, moves, 60_000) < 0.03


@pytest.mark.parametrize("moves", ["single-item", "merge-split"])
@pytest.mark.parametrize(
    ("model", "node_count", "attributes", "weight_model"),
    [
        ("dc", 5, {"weighted": True, "directed": True}, "auto"),
        ("ndc", 7, {"directed": True, "typed": True}, "auto"),
        ("pp", 5, {"weighted": True}, "counts"),
        ("nested", 4, {"weighted": True, "directed": True}, "geometric"),
        ("nested", 5, {"typed": True}, "auto"),
    ],
)
def test_frequencies_match_enumeration_with_attributes(
    model, node_count, attributes, weight_model, moves
):
    network = create_network(node_count, **attributes)
    assert measure_total_variation(network, model, moves, 40_000, weight_model) < 0.03


def generate_network(weight_model, directed, typed, node_count=40, edge_count=150):
    rng = np.random.default_rng(0)
    sources = rng.integers(node_count, size=edge_count)
    targets = (sources // 5 * 5 + rng.integers(8, size=edge_count)) % node_count
    weights = rng.geometric(1 / (2 + sources % 3 * 4)) if weight_model else None
    if weight_model in ("exponential", "normal", "log-normal"):
        weights = weights * rng.random(edge_count)
    network = wk.Network.from_indices(
        sources, targets, np.arange(node_count), weights=weights, directed=directed
    )
    return replace(network, types=np.arange(node_count, dtype=np.int32) % 3) if typed else network


def check_accumulated_deltas(network, model, weight_model, sample_count, thinning):
    """A chain's description length is only the sum of its deltas; the scorer is independent."""
    model_input = create_model_input(network, weight_model, model)
    # A random start, so that the chain makes many moves of every kind at every level.
    types = 0 if network.types is None else network.types
    blocks = np.random.default_rng(0).integers(8, size=network.node_count) * 3 + types
    groups = np.arange(24) // 6 * 3 + np.arange(24) % 3
    levels = [blocks, groups, np.zeros(12, int)] if model == "nested" else [blocks]
    start = wk.Fit.from_levels(model_input, levels, model, 0)
    sampler = sampling.Sampler.from_fits(model_input, [start], [0], 1)
    posterior = sampler.draw_samples(sample_count, 0, thinning)
    assert np.ptp(posterior.description_lengths) > 0
    for fit in posterior.iterate_fits():
        expected = wk.description_length(network, fit, model, weight_model=weight_model).total
        assert fit.description_length == pytest.approx(expected, abs=1e-8, rel=0)
        for level in fit.levels[: -1 if model == "nested" else 1]:
            if network.types is not None:
                assert np.unique([level.membership, network.types], axis=1).shape[1] == len(
                    level.sizes
                )


@pytest.mark.parametrize(("directed", "typed"), [(False, False), (True, False), (False, True)])
@pytest.mark.parametrize("weight_model", [None, *WEIGHT_MODELS[1:]])
def test_deltas_sum_to_the_exact_description_length(weight_model, directed, typed):
    network = generate_network(weight_model, directed, typed)
    has_planted = not directed and weight_model in (None, "counts")
    for model in ["dc", "ndc", "nested"] + ["pp"] * has_planted:
        check_accumulated_deltas(network, model, weight_model or "auto", 20, 1)


@pytest.mark.parametrize("model", ["dc", "pp", "nested"])
def test_deltas_are_exact_beyond_the_table_of_integer_partitions(model):
    graph = nx.planted_partition_graph(2, 600, 0.03, 0.012, seed=1)
    graph.add_edges_from(nx.relabel_nodes(nx.ring_of_cliques(30, 5), lambda v: v + 1190).edges)
    check_accumulated_deltas(wk.as_network(graph), model, "auto", 6, 30)


@pytest.fixture(scope="module")
def karate():
    return wk.as_network(nx.karate_club_graph()).plain()


@pytest.mark.parametrize("model", ["dc", "nested"])
def test_threads_and_storage_do_not_change_the_samples(karate, model, monkeypatch):
    options = {"sample_count": 50, "chain_count": 3, "seed": 5, "effort": 0.1}
    expected = wk.sample_posterior(karate, model, threads=1, **options)
    monkeypatch.setattr(sampling, "BATCH_LABEL_COUNT", 100)
    monkeypatch.setattr(sample_store, "MAX_MEMORY_BYTES", 100)
    actual = pickle.loads(pickle.dumps(wk.sample_posterior(karate, model, threads=3, **options)))
    assert actual.samples.shape == (50, 34)
    assert actual.chains.tolist() == [0] * 17 + [1] * 17 + [2] * 16
    assert np.array_equal(actual.samples.max(axis=1) + 1, actual.block_counts)
    for name in ("samples", "description_lengths", "marginals"):
        assert getattr(actual, name).tobytes() == getattr(expected, name).tobytes()
    for fit in actual.iterate_fits():
        assert fit.description_length == pytest.approx(
            wk.description_length(karate, fit, model).total
        )


def test_marginals_show_the_one_ambiguous_node():
    graph = nx.disjoint_union(nx.complete_graph(12), nx.complete_graph(12))
    graph.add_edges_from((24, v) for v in (*range(6), *range(12, 18)))
    posterior = wk.sample_posterior(graph, "pp")
    assert posterior.diagnostics.converged
    assert posterior.marginals.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(posterior.marginals.argmax(axis=1), posterior.consensus.membership)
    assert posterior.confidence[:24].min() > 0.99
    assert posterior.marginals[24, 0] == pytest.approx(posterior.marginals[24, 1], abs=0.1)
    assert sum(posterior.block_count_probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("model", ["dc", "ndc", "pp", "nested"])
@pytest.mark.parametrize("node_count", [1, 2, 5])
def test_network_without_edges_is_sampled(model, node_count):
    posterior = wk.sample_posterior(nx.empty_graph(node_count), model, sample_count=3, effort=0.1)
    assert posterior.marginals.sum(axis=1) == pytest.approx(np.ones(node_count))
    assert not posterior.diagnostics.converged


@pytest.mark.parametrize(
    "options", [{"sample_count": 0}, {"chain_count": 2.5}, {"model": "flat"}, {"effort": 0}]
)
def test_invalid_options_are_rejected(karate, options):
    with pytest.raises(wk.InputError, match=next(iter(options))):
        wk.sample_posterior(karate, **options)


def test_diagnostics_match_an_autoregressive_process():
    from scipy.signal import lfilter

    traces = lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=(4, 20_000)))
    assert compute_effective_sample_size(traces) == pytest.approx(traces.size / 9, rel=0.1)
    assert compute_r_hat(traces) < 1.01
    assert compute_r_hat(traces + np.arange(4)[:, None]) > 1.1
    assert compute_r_hat(np.ones((2, 10))) == 1
    assert compute_r_hat(np.ones((2, 10)) * [[1], [2]]) == np.inf


@pytest.mark.parametrize("max_dense_size", [0, consensus.MAX_DENSE_OVERLAP_SIZE])
def test_consensus_recovers_a_partition_from_noisy_copies(max_dense_size, monkeypatch):
    monkeypatch.setattr(consensus, "MAX_DENSE_OVERLAP_SIZE", max_dense_size)
    rng, truth, graph = np.random.default_rng(0), np.arange(200) // 20, nx.path_graph(200)
    copies = [
        rng.permutation(14)[np.where(rng.random(200) < 0.25, rng.integers(14, size=200), truth)]
        for _ in range(15)
    ]
    assert np.array_equal(wk.compute_consensus(graph, copies).membership, truth)
    forward, backward = (wk.compute_consensus(graph, copies[:2][::step]) for step in (1, -1))
    assert np.array_equal(forward.membership, backward.membership)
    with pytest.raises(wk.InputError, match="at least one"):
        wk.compute_consensus(graph, [])
