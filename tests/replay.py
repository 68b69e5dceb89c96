"""An independent check of a treatment's history, which shares no code with the package."""

import math
from collections import defaultdict

import igraph
import networkx as nx
import numpy as np


def find_cut_by_brute_force(graph):
    """Return a small igraph graph's minimum cut and its best balance, over all node subsets."""
    n = graph.vcount()
    subsets = np.arange(1, 2 ** (n - 1))
    values = sum((subsets >> u ^ subsets >> v) & 1 for u, v in graph.get_edgelist()) + 0 * subsets
    sizes = np.bitwise_count(subsets[values == values.min()]).astype(int)
    return values.min(), np.minimum(sizes, n - sizes).max()


def find_cut_by_enumeration(graph):
    """As `find_cut_by_brute_force`, for any connected graph, from igraph's minimum s-t cuts."""
    n, value = graph.vcount(), graph.mincut_value()
    arcs = graph.as_directed()
    # Every minimum cut separates the endpoints of some edge of a spanning tree.
    pairs = graph.spanning_tree().get_edgelist()
    sizes = [
        len(cut.partition[0])
        for pair in pairs
        if min(graph.degree(pair)) == value or graph.maxflow_value(*pair) == value
        for cut in arcs.all_st_mincuts(*pair)
    ]
    return value, max(min(size, n - size) for size in sizes)


def find_best_cut(graph):
    return (
        find_cut_by_brute_force(graph) if graph.vcount() <= 11 else find_cut_by_enumeration(graph)
    )


def to_igraph(graph):
    return igraph.Graph(len(graph), list(nx.convert_node_labels_to_integers(graph).edges))


def has_low_degree(piece, node, limit):
    return piece.degree(node) == min(piece.degree()) <= limit


def is_single_node_cut(piece, node, limit):
    return piece.degree(node) <= limit and find_best_cut(piece) == (piece.degree(node), 1)


def replay_history(
    graph, before, treated, threshold=math.log10, min_size=1, may_prune=has_low_degree
):
    """Assert that each step of the history is one that the definitions allow.

    Returns the nodes of each piece's children.
    """
    full_graph = to_igraph(graph)
    rows = list(treated.history.to_frame().itertuples())
    nodes, children = defaultdict(list), defaultdict(list)
    for row in reversed(rows):
        if row.outcome == "kept":
            nodes[row.piece] = np.flatnonzero(treated.clustering.membership == row.cluster_id)
        else:
            nodes[row.piece] = np.sort(np.concatenate(children[row.piece]))
        children[row.parent].append(nodes[row.piece])
    inputs = {frozenset(np.flatnonzero(np.equal(before, cluster))) for cluster in set(before)}
    assert {frozenset(nodes[row.piece]) for row in rows[: len(inputs)]} == inputs

    for row in rows:
        members, parts = nodes[row.piece], children[row.piece]
        assert row.size == len(members)
        if row.size > 1:
            piece = full_graph.induced_subgraph(members.tolist())
            indices = [np.searchsorted(members, part) for part in parts]
            check_step(row, piece, indices, threshold)
            if row.outcome == "pruned":
                check_pruning(piece, indices, threshold, may_prune)
        if row.outcome in ("kept", "too_small") and row.size > 1:
            assert (row.outcome == "too_small") == (row.size < min_size)
    return children


def check_pruning(piece, parts, threshold, may_prune):
    """`parts` are in reverse row order: the removed nodes, last first, then the remainder."""
    remaining = list(range(piece.vcount()))
    for (node,) in reversed(parts[:-1]):
        assert may_prune(
            piece.induced_subgraph(remaining), remaining.index(node), threshold(len(remaining))
        )
        remaining.remove(node)
    rest = piece.induced_subgraph(remaining)
    if len(remaining) > 1:
        min_degree_node = int(np.argmin(rest.degree()))
        assert not may_prune(rest, min_degree_node, threshold(len(remaining))), "stopped early"


def check_step(row, piece, parts, threshold):
    assert math.isclose(row.threshold, threshold(row.size))
    if row.outcome == "kept":
        assert piece.mincut_value() > threshold(row.size)
    elif row.outcome == "components":
        assert len(parts) > 1
        assert set(map(frozenset, parts)) == set(map(frozenset, piece.connected_components()))
    elif row.outcome == "cut":
        first, second = map(set, parts)
        cut_value = sum((u in first) != (v in first) for u, v in piece.get_edgelist())
        assert 0 < cut_value == row.cut <= threshold(row.size)
        assert (cut_value, min(len(first), len(second))) == find_best_cut(piece), (
            "not most balanced"
        )
