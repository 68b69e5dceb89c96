"""Per-group statistics: central members and strongest neighbours."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from ..connectivity.profiles import Profile
from ..core.arrays import Floats, Indices, Labels, Offsets
from ..core.clustering import Clustering

if TYPE_CHECKING:
    import pandas as pd

CENTRAL_MEMBER_COUNT = 5
NEIGHBOUR_COUNT = 3
NO_INDEX = -1


@dataclass(frozen=True, eq=False)
class GroupGraph:
    """The quotient graph of a clustering, with one vertex per group."""

    clustering: Clustering

    @cached_property
    def weighted(self) -> bool:
        """Whether edge weights are used. Signed weights are ignored."""
        weights = self.clustering.network.ties().weights
        return weights is not None and bool(np.all(weights > 0))

    @cached_property
    def _weighted_edges(self) -> tuple[Indices, Indices, Floats]:
        edges = self.clustering.network.ties()
        weights = np.asarray(edges.weights) if self.weighted else np.ones(len(edges.sources))
        return edges.sources, edges.targets, weights

    @cached_property
    def weight_matrix(self) -> coo_array:
        """The total edge weight from each group to each. An undirected edge is counted once."""
        sources, targets, weights = self._weighted_edges
        membership, count = self.clustering.membership, len(self.clustering.sizes)
        matrix = coo_array((weights, (membership[sources], membership[targets])), (count, count))
        return matrix.tocsr().tocoo()

    def find_central_members(self, count: int) -> Offsets:
        """Return each group's `count` nodes of highest internal weighted degree."""
        sources, targets, weights = self._weighted_edges
        membership, node_count = self.clustering.membership, len(self.clustering.membership)
        internal_weights = weights * (membership[sources] == membership[targets])
        strengths = np.bincount(sources, internal_weights, node_count) + np.bincount(
            targets, internal_weights, node_count
        )
        return select_top_items(membership, strengths, len(self.clustering.sizes), count)

    def find_neighbours(self, count: int) -> Offsets:
        """Return each group's `count` non-singleton neighbours with the most edge weight to it."""
        sizes, symmetric = (
            self.clustering.sizes,
            (self.weight_matrix + self.weight_matrix.T).tocoo(),
        )
        is_neighbour = (symmetric.row != symmetric.col) & (sizes[symmetric.col] > 1)
        best = select_top_items(
            symmetric.row[is_neighbour], symmetric.data[is_neighbour], len(sizes), count
        )
        return take_or_default(symmetric.col[is_neighbour], best, NO_INDEX)


def select_top_items(
    keys: NDArray[Any], values: NDArray[Any], key_count: int, count: int
) -> Offsets:
    """Return a row per key with the indices of its `count` largest `values`, padded with -1.

    >>> select_top_items(np.array([0, 1, 0, 0]), np.array([5, 1, 7, 6]), 2, 2).tolist()
    [[2, 3], [1, -1]]
    """
    order = np.lexsort((-values, keys))
    keys = keys[order]
    ranks = np.arange(len(order)) - np.searchsorted(keys, keys)
    best, is_top = np.full((key_count, count), NO_INDEX), ranks < count
    best[keys[is_top], ranks[is_top]] = order[is_top]
    return best


def take_or_default(values: NDArray[Any], indices: Offsets, default: object) -> NDArray[Any]:
    """Return `values[indices]`, with `default` where an index is `NO_INDEX`."""
    return np.concatenate([values, np.array([default], values.dtype)])[indices]


def describe_groups(connectivity: Profile, threads: int | None) -> tuple[pd.DataFrame, Offsets]:
    """Return the group table, indexed by group number, and each row's neighbour numbers."""
    groups, table = GroupGraph(connectivity.clustering), connectivity.to_frame(threads=threads)
    table = table.set_index(connectivity.clusters)
    table = table.sort_values("size", ascending=False, kind="stable")
    members = groups.find_central_members(CENTRAL_MEMBER_COUNT)[table.index]
    table["central_members"] = join_names(connectivity.clustering.network.keys, members)
    return table, groups.find_neighbours(NEIGHBOUR_COUNT)[table.index]


def join_names(names: Labels, rows: Offsets) -> list[str]:
    """Join the `names` at each row's indices with commas, skipping the `NO_INDEX` padding."""
    counts = np.count_nonzero(rows != NO_INDEX, axis=1).tolist()
    named = zip(names[rows].tolist(), counts, strict=True)
    return [", ".join(map(str, row[:count])) for row, count in named]
