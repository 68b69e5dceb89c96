"""Exact minimum cuts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .. import _native
from ..core.arrays import Indices
from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from ..runtime.threads import resolve_thread_count


@dataclass(frozen=True, eq=False)
class Cut:
    """A division of a network's nodes in two, as `minimum_cut` returns it.

    Attributes:
        value: the number of edges between the two sides.
        side: the smaller side, as a mask over `network.labels`.

    >>> minimum_cut([(0, 1), (1, 2), (2, 0), (2, 3)])
    Cut(value=1, side=array([False, False, False,  True]))
    """

    value: int
    side: NDArray[np.bool_]


def minimum_cut(network: NetworkLike) -> Cut:
    """Find a minimum edge cut of a network, ignoring weights and direction.

    Of several such cuts, it gives one that divides the nodes most evenly. The cut of a disconnected
    network has no edges, and its side is the smallest component.

    Args:
        network: the network, in any form that `as_network` takes.

    >>> import networkx as nx
    >>> cut = minimum_cut(nx.barbell_graph(4, 2))
    >>> cut.value, int(cut.side.sum())
    (1, 5)
    """
    network = as_network(network)
    if network.node_count < 2:
        raise InputError("a network needs two nodes or more to have a cut")
    value, nodes = _native.find_minimum_cut(network.indptr, network.indices)
    side = np.zeros(network.node_count, np.bool_)
    side[nodes] = True
    return Cut(value, side)


def cluster_cuts(
    network: NetworkLike,
    clustering: ClusteringLike,
    *,
    threads: int | None = None,
    progress: bool = False,
) -> Indices:
    """The exact minimum cut of each cluster: 0 if it is disconnected, or a single node.

    The order is that of `as_clustering(clustering, network).cluster_names`.

    Args:
        network: the network, in any form that `as_network` takes.
        clustering: its clusters, in any form that `as_clustering` takes.
        threads: the thread count, by default one per core. It does not affect the result.
        progress: whether to show progress on standard error.

    >>> import networkx as nx
    >>> cluster_cuts(nx.lollipop_graph(4, 3), [0, 0, 0, 0, 1, 1, 2]).tolist()
    [3, 1, 0]
    """
    clustering = as_clustering(clustering, as_network(network))
    no_limits = np.arange(clustering.sizes.max(initial=0) + 1, dtype=np.int32)
    return compute_bounded_cuts(clustering, no_limits, threads, progress)


def compute_bounded_cuts(
    clustering: Clustering, limits: Indices, threads: int | None, progress: bool
) -> Indices:
    """Return each cluster's minimum cut, capped at `limits[size] + 1`."""
    network, thread_count = clustering.network, resolve_thread_count(threads)
    with show_progress("minimum cuts", progress) as on_progress:
        return _native.compute_cluster_cuts(
            network.indptr,
            network.indices,
            clustering.membership,
            limits,
            thread_count,
            on_progress,
        )
