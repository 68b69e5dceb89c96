"""Measurements of a generated network."""

import numpy as np

from ..connectivity.treatments import cc
from ..core.clustering import Clustering
from .edges import count_degrees, find_external_edges, select_edges


def compute_mixing(clustering: Clustering) -> float:
    """Return the mean over nodes of the fraction of a node's edges that leave its cluster."""
    network = clustering.network
    edges = network.edges()
    external = count_degrees(
        select_edges(edges, find_external_edges(edges, clustering.membership)), network.node_count
    )
    return float((external / np.maximum(network.degrees, 1)).mean())


def measure_network(truth: Clustering) -> dict[str, float]:
    """Return the report fields that all generators share."""
    network = truth.network
    components = cc(network, truth)
    cluster_of_component = np.empty(len(components.sizes), np.int32)
    cluster_of_component[components.membership] = truth.membership
    return {
        "nodes": network.node_count,
        "edges": network.edge_count,
        "mean_degree": float(network.degrees.mean()),
        "max_degree": int(network.degrees.max()),
        "mu": compute_mixing(truth),
        "clusters": truth.cluster_count,
        "min_size": int(truth.sizes.min()),
        "max_size": int(truth.sizes.max()),
        "disconnected": int(np.count_nonzero(np.bincount(cluster_of_component) > 1)),
    }
