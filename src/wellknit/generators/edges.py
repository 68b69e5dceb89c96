"""Edge lists as two arrays of endpoints, possibly with self-loops and duplicates."""

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Indices, Offsets
from ..core.clustering import Clustering

type Edges = tuple[Indices, Indices]


def concatenate_edges(*edge_lists: Edges) -> Edges:
    sources, targets = zip(*edge_lists, strict=True)
    return np.concatenate(sources), np.concatenate(targets)


def select_edges(edges: Edges, mask: NDArray[np.bool_]) -> Edges:
    return edges[0][mask], edges[1][mask]


def find_external_edges(edges: Edges, membership: Indices) -> NDArray[np.bool_]:
    return np.not_equal(membership[edges[0]], membership[edges[1]])


def count_degrees(edges: Edges, node_count: int) -> Indices:
    counts = np.bincount(edges[0], minlength=node_count) + np.bincount(
        edges[1], minlength=node_count
    )
    return counts.astype(np.int32)


def count_edges_by_pair(edges: Edges, clustering: Clustering) -> tuple[Offsets, Offsets]:
    """Return the adjacent cluster pairs, as lower * cluster_count + upper, and edge counts."""
    first, second = (clustering.membership[endpoints] for endpoints in edges)
    cluster_count = np.int64(len(clustering.sizes))
    pairs = np.minimum(first, second) * cluster_count + np.maximum(first, second)
    return np.unique(pairs, return_counts=True)
