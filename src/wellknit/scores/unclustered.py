"""The reason that a node is in no cluster."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from ..connectivity.threshold import DEFAULT_THRESHOLD, Threshold, ThresholdLike
from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from .groups import NO_INDEX, select_top_items, take_or_default

REASONS = (
    "it has no edges",
    "none of its neighbours is in a cluster",
    "it has too few edges to any one cluster",
    "it has enough edges to a cluster, but the clustering leaves it out",
)


def unclustered_nodes(
    network: NetworkLike,
    clustering: ClusteringLike,
    *,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
) -> pd.DataFrame:
    """A row for each node that is in no cluster, with the `reason`.

    A cluster is only well connected if each member has more edges inside it than the threshold.
    `nearest_cluster` is where the node comes closest to that: it has `edges_to_it`, against
    `edges_needed`. `node_id` and `degree` are the node's own.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: The clusters, in any form that `as_clustering` takes.
        threshold: What a cluster's minimum cut must exceed for it to be well connected.

    >>> edges = [("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")]
    >>> row = unclustered_nodes(edges, [{"a", "b", "c"}], threshold=1).iloc[0]
    >>> print(row.node_id, row.edges_to_it, row.edges_needed, row.reason)
    d 1 2 it has too few edges to any one cluster
    """
    clusters = as_clustering(clustering, as_network(network, plain=True))
    table = explain_unclustered(clusters, Threshold.parse(threshold))
    table.insert(0, "node_id", clusters.network.labels[table.index])
    nearest = table["nearest_cluster"].to_numpy()
    names = take_or_default(clusters.cluster_names.astype(object), nearest, None)
    return table.assign(nearest_cluster=names).reset_index(drop=True)


def explain_unclustered(clustering: Clustering, threshold: Threshold) -> pd.DataFrame:
    """Return the table of `unclustered_nodes`, with node indices and cluster numbers."""
    network, sizes, membership = clustering.network, clustering.sizes, clustering.membership
    is_singleton = sizes[membership] == 1
    to_cluster = np.repeat(is_singleton, network.degrees) & ~is_singleton[network.indices]
    sources = np.repeat(np.arange(network.node_count, dtype=np.int32), network.degrees)[to_cluster]
    coordinates = sources, membership[network.indices[to_cluster]]
    shape = network.node_count, len(sizes)
    edge_counts = coo_array((np.ones(len(sources), int), coordinates), shape).tocsr().tocoo()
    required_counts = threshold.compute_limits(int(sizes.max()) + 1)[sizes[edge_counts.col] + 1] + 1
    nodes = np.flatnonzero(is_singleton)
    best = select_top_items(
        edge_counts.row, edge_counts.data - required_counts, network.node_count, 1
    )[nodes, 0]
    table = {
        "degree": network.degrees[nodes],
        "nearest_cluster": take_or_default(edge_counts.col, best, NO_INDEX),
        "edges_to_it": take_or_default(edge_counts.data, best, 0),
        "edges_needed": take_or_default(required_counts, best, 0),
    }
    conditions = [
        table["degree"] == 0,
        best == NO_INDEX,
        table["edges_to_it"] < table["edges_needed"],
    ]
    reasons = pd.Categorical.from_codes(np.select(conditions, [0, 1, 2], 3), pd.Index(REASONS))
    return pd.DataFrame({**table, "reason": reasons}, nodes)
