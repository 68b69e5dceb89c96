"""Weights, direction and types on a Network, against dictionaries and networkx."""

from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk

NODES = 6
ROWS = st.lists(
    st.tuples(st.integers(0, NODES - 1), st.integers(0, NODES - 1), st.integers(-2, 4)),
    min_size=1,
    max_size=14,
)


def build_network(rows, **options):
    sources, targets, weights = zip(*rows, strict=True)
    return wk.Network.from_indices(sources, targets, np.arange(NODES), weights=weights, **options)


def list_edges(network):
    edges = network.ties()
    weights = [1] * len(edges.sources) if edges.weights is None else edges.weights
    return list(zip(edges.sources, edges.targets, weights, strict=True))


@given(ROWS, st.booleans())
def test_repeats_add_and_a_symmetric_edge_counts_once(rows, directed):
    valid_rows = [(u, v, weight) for u, v, weight in rows if u != v and weight]
    totals = Counter()
    for u, v, weight in valid_rows:
        totals[u, v] += weight
    repeats = len(valid_rows) - len(totals)
    if not directed:
        is_symmetric = all(
            totals.get((v, u), weight) == weight for (u, v), weight in totals.items()
        )
        arcs, totals = totals, Counter()
        for (u, v), weight in arcs.items():
            pair = min(u, v), max(u, v)
            totals[pair] = weight + (0 if is_symmetric else totals[pair])
    expected = sorted((*pair, weight) for pair, weight in totals.items() if weight)
    network = build_network(rows, directed=directed, signed=True)
    assert list_edges(network) == expected
    assert network.dropped_repeats == repeats
    simple = sorted({(min(u, v), max(u, v), 1) for u, v, _ in expected})
    assert list_edges(network.plain()) == simple


def test_sum_does_not_depend_on_the_order_of_rows():
    rows = [(0, 1, weight) for weight in (0.1, 0.2, 0.3, 1e-17, 0.7)]
    orders = np.random.default_rng(0).permuted(np.tile(range(5), (30, 1)), axis=1)
    assert len({build_network([rows[i] for i in order]).ties().weights[0] for order in orders}) == 1


@pytest.mark.parametrize(
    ("weight", "message"), [(-1, "negative"), (np.nan, "finite"), (np.inf, "finite")]
)
def test_invalid_weight_is_rejected(weight, message):
    with pytest.raises(wk.InputError, match=f"position 1: .*{message}"):
        build_network([(0, 1, 1), (1, 2, weight)])


@given(ROWS, st.booleans(), st.sets(st.integers(0, NODES - 1), min_size=1))
def test_subgraph_keeps_weights_direction_and_types(rows, directed, nodes):
    types = np.arange(NODES, dtype=np.int32) % 3
    network = replace(build_network(rows, directed=directed, signed=True), types=types)
    induced = network.subgraph(list(nodes))
    assert (induced.directed, induced.weighted) == (directed, network.weighted)
    expected = network.to_networkx().subgraph(nodes).copy()
    assert nx.utils.edges_equal(induced.to_networkx().edges(data=True), expected.edges(data=True))
    assert induced.types.tolist() == [node % 3 for node in sorted(nodes)]
    assert list_edges(induced) == sorted(list_edges(induced))
