"""The maximum-overlap consensus of partitions (Peixoto 2021, Phys. Rev. X 11, 021003)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Indices, Labels, Offsets
from ..core.clustering import Clustering
from ..core.numbering import number_by_first
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..runtime.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_START_COUNT = 8
MAX_ITERATIONS = 20
MAX_DENSE_OVERLAP_SIZE = 1 << 16
MAX_PENDING_LABELS = 1 << 21


def compute_consensus(network: NetworkLike, clusterings: Iterable[ClusteringLike]) -> Clustering:
    """The clustering that agrees with the given ones on the most nodes, after matching their ids.

    The result is a local optimum, and does not depend on the order of `clusterings`.

    Args:
        network: the network, in any form that `as_network` takes.
        clusterings: one or more clusterings, each in any form that `as_clustering` takes.

    >>> path = [(0, 1), (1, 2), (2, 3)]
    >>> compute_consensus(path, [[0, 0, 1, 1], [5, 5, 5, 2], [1, 1, 0, 0]]).to_sets()
    [{0, 1}, {2, 3}]
    """
    graph = as_network(network)
    partitions = [number_by_first(as_clustering(each, graph).membership) for each in clusterings]
    if not partitions:
        raise InputError("clusterings is empty: a consensus needs at least one clustering")
    return Clustering(graph, find_consensus(sorted(partitions, key=np.ndarray.tobytes)))


def find_consensus(partitions: Sequence[Indices]) -> Indices:
    """From the most central of a few partitions, alternate alignment and a majority vote."""
    starts = partitions[:: -(-len(partitions) // MAX_START_COUNT)]
    consensus = max(
        starts,
        key=lambda start: sum(np.sum(align_labels(each, start) == start) for each in starts),
    )
    for _ in range(MAX_ITERATIONS):
        previous = consensus
        consensus = number_by_first(find_modes(count_labels([np.array(partitions)], previous)))
        if np.array_equal(consensus, previous):
            break
    return consensus


def align_labels(partition: Indices, reference: Indices) -> Offsets:
    """Relabel `partition` by the matching of its blocks to `reference` with the largest overlap.

    Unmatched blocks get the labels after those of `reference`, the largest block first.
    """
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    sizes, label_count = np.bincount(partition), int(reference.max()) + 1
    labels = np.full(len(sizes), -1)
    blocks: Labels
    matches: Labels
    if len(sizes) * label_count <= MAX_DENSE_OVERLAP_SIZE:
        keys = partition * label_count + reference
        overlaps = np.bincount(keys, minlength=len(sizes) * label_count).reshape(-1, label_count)
        blocks, matches = linear_sum_assignment(overlaps, maximize=True)
        is_matched = overlaps[blocks, matches] > 0
    else:
        # Each block also gets a private column, so that a full matching exists. The solver
        # needs positive weights, and adding 1 to all of them changes no matching.
        weights = csr_array((np.ones(len(partition)), (partition, reference)))
        weights.data += 1
        padded = hstack([weights, eye_array(len(sizes))], format="csr")
        blocks, matches = min_weight_full_bipartite_matching(padded, maximize=True)
        is_matched = matches < label_count
    labels[blocks[is_matched]] = matches[is_matched]
    unmatched = np.flatnonzero(labels < 0)
    unmatched = unmatched[np.argsort(-sizes[unmatched], kind="stable")]
    labels[unmatched] = label_count + np.arange(len(unmatched))
    return labels[partition]


def count_labels(batches: Iterable[Indices], reference: Indices) -> csr_array:
    """How often each node (row) has each label (column), once aligned to `reference`."""
    from scipy.sparse import csr_array

    node_count = len(reference)
    shape = node_count, 2 * node_count
    counts = csr_array(shape, dtype=np.int64)
    step = max(MAX_PENDING_LABELS // node_count, 1)
    for batch in batches:
        for start in range(0, len(batch), step):
            repeats = Counter(map(np.ndarray.tobytes, batch[start : start + step]))
            labels = [align_labels(np.frombuffer(key, np.int32), reference) for key in repeats]
            nodes = np.tile(np.arange(node_count), len(labels))
            weights = np.repeat(list(repeats.values()), node_count)
            counts = counts + csr_array((weights, (nodes, np.concatenate(labels))), shape=shape)
    return counts[:, : counts.indices.max() + 1]


def find_modes(counts: csr_array) -> Offsets:
    """The column of the largest entry of each row; on a tie, the first."""
    column_count = counts.shape[1]
    keys = counts.data * column_count + (column_count - 1 - counts.indices)
    max_keys: Offsets = np.maximum.reduceat(keys, counts.indptr[:-1])
    return column_count - 1 - max_keys % column_count
