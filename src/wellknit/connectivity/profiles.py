"""The connectivity profile: which clusters are well connected, poorly connected or disconnected."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Indices, Labels
from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from .cuts import cluster_cuts, compute_bounded_cuts
from .threshold import DEFAULT_THRESHOLD, Threshold, ThresholdLike

if TYPE_CHECKING:
    import pandas as pd

CLASSES = ("disconnected", "poorly_connected", "well_connected")


@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    """The class of each cluster of two nodes or more, as `profile` returns it.

    `well_connected`, `poorly_connected` and `disconnected` count the clusters of each class.

    Attributes:
        clustering: the clusters that were examined.
        threshold: what a minimum cut had to exceed.
        clusters: the numbers of those with two nodes or more.
        classes: for each of them, 0 if disconnected, 1 if poorly and 2 if well connected.

    >>> result = profile([(0, 1), (1, 2), (2, 0), (3, 4)], [0, 0, 0, 1, 1])
    >>> result.well_connected, result.to_frame()["minimum_cut"].tolist()
    (2, [2, 1])
    """

    clustering: Clustering
    threshold: Threshold
    clusters: Indices
    classes: Indices

    @property
    def well_connected(self) -> int:
        return self._count_class("well_connected")

    @property
    def poorly_connected(self) -> int:
        return self._count_class("poorly_connected")

    @property
    def disconnected(self) -> int:
        return self._count_class("disconnected")

    def _count_class(self, name: str) -> int:
        return int(np.count_nonzero(self.classes == CLASSES.index(name)))

    def to_frame(self, *, threads: int | None = None, progress: bool = False) -> pd.DataFrame:
        """One row for each cluster. Unlike the counts, this computes every cut exactly.

        The columns are `cluster_id`, `size`, `edges`, `minimum_cut`, `threshold`, `class`,
        `conductance` and `modularity`, the cluster's term of the modularity sum.

        Args:
            threads: the thread count, by default one per core.
            progress: whether to show progress on standard error.
        """
        import pandas as pd

        return pd.DataFrame(self.columns(threads=threads, progress=progress))

    def columns(self, *, threads: int | None = None, progress: bool = False) -> dict[str, Labels]:
        """The columns of `to_frame`, as arrays."""
        clustering, clusters = self.clustering, self.clusters
        network, membership = clustering.network, clustering.membership
        edge_counts = clustering.count_internal_edges()[clusters]
        volume = np.bincount(membership, network.degrees)[clusters]
        total_volume = max(2 * network.edge_count, 1)
        cuts = cluster_cuts(network, clustering, threads=threads, progress=progress)
        return {
            "cluster_id": clustering.cluster_names[clusters],
            "size": clustering.sizes[clusters],
            "edges": edge_counts,
            "minimum_cut": cuts[clusters],
            "threshold": self.threshold.evaluate(clustering.sizes[clusters]),
            "class": np.take(CLASSES, self.classes),
            "conductance": (volume - 2 * edge_counts)
            / np.minimum(volume, total_volume - volume).clip(1),
            "modularity": 2 * edge_counts / total_volume - (volume / total_volume) ** 2,
        }

    def _repr_html_(self) -> str:
        import pandas as pd

        sizes = self.clustering.sizes[self.clusters]
        table = {
            "clusters": np.bincount(self.classes, minlength=len(CLASSES)),
            "nodes": np.bincount(self.classes, sizes, len(CLASSES)).astype(int),
        }
        return pd.DataFrame(table, [name.replace("_", " ") for name in CLASSES])[::-1].to_html()

    def __repr__(self) -> str:
        counts = (
            f"{self._count_class(name):,} {name.replace('_', ' ')}" for name in reversed(CLASSES)
        )
        return f"Profile({', '.join(counts)})"


def profile(
    network: NetworkLike,
    clustering: ClusteringLike,
    *,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    threads: int | None = None,
    progress: bool = False,
) -> Profile:
    """Count the well connected, poorly connected and disconnected clusters.

    A cluster is well connected if its minimum cut is above the threshold, disconnected if that cut
    is 0, and otherwise poorly connected. Single nodes are not counted.

    Args:
        network: the network, in any form that `as_network` takes.
        clustering: its clusters, in any form that `as_clustering` takes.
        threshold: what the minimum cut of a cluster of n nodes must exceed: a number, or a sum of
            terms such as "1log_10(n)" and "0.2n^0.5".
        threads: the thread count, by default one per core. It does not affect the result.
        progress: whether to show progress on standard error.

    >>> import networkx as nx
    >>> profile(nx.path_graph(15), [0] * 10 + [1, 2, 2, 1, 3])
    Profile(1 well connected, 1 poorly connected, 1 disconnected)
    """
    parsed = Threshold.parse(threshold)
    clustering = as_clustering(clustering, as_network(network))
    limits = parsed.compute_limits(int(clustering.sizes.max(initial=0)))
    cuts = compute_bounded_cuts(clustering, limits, threads, progress)
    classes = (cuts > 0).astype(np.int32) + (cuts > limits[clustering.sizes])
    clusters = np.flatnonzero(clustering.sizes > 1).astype(np.int32)
    return Profile(clustering, parsed, clusters, classes[clusters])
