"""The sufficient statistics of the likelihood: counts of edges and node pairs, by block."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlog1py, xlogy

from ..core.arrays import Floats, Offsets
from ..core.clustering import Clustering
from ..generators.edges import count_edges_by_pair


@dataclass(frozen=True)
class Trials:
    """Groups of node pairs that share a probability, and how many in each are edges."""

    edges: Offsets
    pairs: Offsets

    @property
    def rates(self) -> Floats:
        """The maximum-likelihood probabilities, with 0 for a group without pairs."""
        return self.edges / np.maximum(self.pairs, 1)

    def compute_log_likelihood(self, probabilities: ArrayLike) -> Floats:
        """The sum over the groups, which lie along the last axis. 0 log 0 is 0."""
        p = np.asarray(probabilities, np.float64)
        terms = xlogy(self.edges, p) + xlog1py(self.pairs - self.edges, -p)
        return np.asarray(terms.sum(axis=-1))


def count_planted_trials(clustering: Clustering) -> Trials:
    """Count two groups of pairs: within blocks, and between blocks."""
    network, sizes = clustering.network, clustering.sizes
    internal_edge_count = clustering.count_internal_edges().sum()
    internal_pair_count = np.sum(sizes * (sizes - 1) // 2)
    pair_count = network.node_count * (network.node_count - 1) // 2
    return Trials(
        np.array([internal_edge_count, network.edge_count - internal_edge_count]),
        np.array([internal_pair_count, pair_count - internal_pair_count]),
    )


def count_block_edges(clustering: Clustering) -> tuple[Offsets, Offsets, Offsets]:
    """Return the lower and upper block of each adjacent pair, and its edge count."""
    pairs, edges = count_edges_by_pair(clustering.network.edges(), clustering)
    lower, upper = np.divmod(pairs, len(clustering.sizes))
    return lower, upper, edges


def count_block_pairs(sizes: Offsets, rows: Offsets, columns: Offsets) -> Offsets:
    within = sizes[rows] * (sizes[rows] - 1) // 2
    return np.where(rows == columns, within, sizes[rows] * sizes[columns])


def sort_blocks_by_name(clustering: Clustering) -> Clustering:
    """Renumber the blocks in matrix order: by name, with the unclustered nodes last."""
    labels = clustering.cluster_labels
    if labels is None:
        return clustering
    order = np.array(
        sorted(range(len(labels)), key=lambda block: _make_name_sort_key(labels[block])), int
    )
    ranks = np.argsort(order).astype(np.int32)
    return replace(
        clustering, membership=ranks[clustering.membership], cluster_labels=labels[order]
    )


def _make_name_sort_key(name: Any) -> tuple[bool, float, str]:
    """Sort numeric names by value, even if they are text, and before other names."""
    try:
        return False, float(name), str(name)
    except TypeError, ValueError:
        return name is None, np.inf, str(name)
