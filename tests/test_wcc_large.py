"""The specialised peeling methods for large clusters: shells, and edge labels."""

import math

import numpy as np
import pytest

import wellknit as wk

NODE_COUNT = 20_000  # above kLargePieceSize in the native core
SAMPLED_SPLIT_COUNT = 40  # splits of each kind


def make_power_law_edges(rng):
    return (NODE_COUNT * 2 * rng.random((2, NODE_COUNT * 4)) ** 3).astype(int)


def make_coauthor_edges(rng):
    """Return overlapping cliques, whose minimum cuts are below their degrees."""
    papers = [
        NODE_COUNT * 2 * rng.random(rng.integers(2, 7)) ** 2 for _ in range(NODE_COUNT * 2 // 3)
    ]
    return np.array([(u, v) for paper in papers for u in paper for v in paper if u < v], int).T


def make_expander_edges(rng):
    return rng.integers(NODE_COUNT, size=(2, NODE_COUNT * 5))


def make_street_edges(rng):
    side = math.isqrt(NODE_COUNT)
    nodes = np.arange(side * side).reshape(side, side)
    endpoints = np.c_[
        [nodes[:-1].ravel(), nodes[1:].ravel()], [nodes.T[:-1].ravel(), nodes.T[1:].ravel()]
    ]
    return endpoints[:, rng.random(endpoints.shape[1]) < 0.75]


def make_single_cluster(make_edges):
    endpoints = make_edges(np.random.default_rng(0))
    network = wk.Network.from_indices(*endpoints, np.arange(endpoints.max() + 1))
    return network, np.zeros(network.node_count, int)


def make_member_lookup(forest):
    """Return a function from a piece to its nodes, which are contiguous in tree order."""
    start, used = np.zeros_like(forest.size), np.zeros_like(forest.size)
    for piece, parent in enumerate(forest.parent[1:], 1):
        start[piece] = start[parent] + used[parent]
        used[parent] += forest.size[piece]
    order = np.argsort(start[forest.leaf_of], kind="stable")
    assert np.array_equal(np.bincount(forest.leaf_of).nonzero()[0], np.flatnonzero(used == 0))
    return lambda piece: np.sort(order[start[piece] : start[piece] + forest.size[piece]])


@pytest.mark.parametrize(
    "make_edges",
    [make_power_law_edges, make_coauthor_edges, make_expander_edges, make_street_edges],
)
@pytest.mark.parametrize("threshold", ["1log10", "0.04n^0.5"])
def test_splits_match_recomputed_minimum_cuts(make_edges, threshold):
    network, before = make_single_cluster(make_edges)
    treated = wk.treat(network, before, threshold=threshold, history=True)
    table, get_members = treated.history.to_frame(), make_member_lookup(treated.history.forest)
    table["side"] = table.groupby("parent")["size"].min()
    cuts = table[table["outcome"] == "cut"]
    assert (cuts["cut"] <= cuts["threshold"]).all()
    # A missed cut would appear as an increase in the side size.
    large = cuts[cuts["size"] > NODE_COUNT // 10]
    for rows in (cuts, large[large["side"].diff(-1) < 0]):
        for row in rows.sample(min(SAMPLED_SPLIT_COUNT, len(rows)), random_state=0).itertuples():
            piece = network.subgraph(get_members(row.piece))
            best = wk.minimum_cut(piece)
            assert (row.cut, row.side) == (best.value, best.side.sum())
            side = np.isin(
                piece.keys,
                get_members(np.argmax(table["parent"].to_numpy(int, na_value=-1) == row.piece)),
            )
            assert np.count_nonzero(np.not_equal(*map(side.take, piece.edges()))) == row.cut
    after = wk.profile(network, treated.clustering, threshold=threshold)
    assert after.poorly_connected == after.disconnected == 0


@pytest.mark.parametrize(
    "make_edges",
    [make_power_law_edges, make_coauthor_edges, make_expander_edges, make_street_edges],
)
def test_threads_change_neither_the_clusters_nor_the_history(make_edges):
    one, many = (
        wk.treat(*make_single_cluster(make_edges), threads=n, history=True) for n in (1, 5)
    )
    assert np.array_equal(one.clustering.membership, many.clustering.membership)
    assert one.history.to_frame().equals(many.history.to_frame())
