"""The tree filter of cm_pipeline."""

import numpy as np

from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from .treatments import cc


def drop_trees(network: NetworkLike, clustering: ClusteringLike) -> Clustering:
    """Uncluster the nodes of every cluster that is a tree: connected, and without a cycle.

    Args:
        network: the network, in any form that `as_network` takes.
        clustering: its clusters, in any form that `as_clustering` takes.

    >>> drop_trees([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)], [0, 0, 0, 1, 1]).sizes.tolist()
    [3, 1, 1]
    """
    graph = as_network(network)
    original = as_clustering(clustering, graph)
    components = cc(graph, original)
    is_connected = components.sizes[components.membership] == original.sizes[original.membership]
    in_tree = (
        is_connected & (original.count_internal_edges() == original.sizes - 1)[original.membership]
    )
    singleton_ids = len(original.sizes) + np.arange(graph.node_count)
    filtered = Clustering.from_ids(graph, np.where(in_tree, singleton_ids, original.membership))
    if original.cluster_labels is None:
        return filtered
    labels = np.full(len(filtered.sizes), None)
    labels[filtered.membership[~in_tree]] = original.cluster_labels[original.membership[~in_tree]]
    return Clustering(graph, filtered.membership, labels)
