"""The real clustered network that RECCS and EC-SBM imitate, and the steps that they share."""

from dataclasses import dataclass, replace

import numpy as np

from .. import _native
from ..connectivity.cuts import cluster_cuts
from ..core.arrays import Indices
from ..core.clustering import Clustering
from ..core.network import Network
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from .edges import Edges, concatenate_edges, count_degrees, select_edges
from .generated import Generated
from .measurements import measure_network
from .seeds import draw_native_seed


@dataclass(frozen=True)
class Original:
    """The input network. `edges` and `degrees` exclude outliers, which are singleton clusters."""

    clustering: Clustering
    edges: Edges
    degrees: Indices
    cuts: Indices
    outlier_edges: Edges

    @classmethod
    def from_clustering(
        cls, network: NetworkLike, clustering: ClusteringLike, thread_count: int, progress: bool
    ) -> Original:
        network = as_network(network)
        clusters = as_clustering(clustering, network)
        if not (network.edge_count and clusters.cluster_count):
            raise InputError("nothing to imitate: need an edge, and a cluster of two nodes or more")
        is_outlier = clusters.sizes[clusters.membership] == 1
        edges = network.edges()
        touches_outlier = is_outlier[edges[0]] | is_outlier[edges[1]]
        clustered = select_edges(edges, ~touches_outlier)
        return cls(
            clustering=clusters,
            edges=clustered,
            degrees=count_degrees(clustered, network.node_count),
            cuts=cluster_cuts(network, clusters, threads=thread_count, progress=progress),
            outlier_edges=select_edges(edges, touches_outlier),
        )

    @property
    def membership(self) -> Indices:
        return self.clustering.membership

    def build_network(self, *edge_lists: Edges) -> Network:
        """Build the simple graph of `edge_lists` on the original's nodes."""
        return self.clustering.network.with_edges(*concatenate_edges(*edge_lists))

    def resample_edges(self, edges: Edges, stub_counts: Indices, rng: np.random.Generator) -> Edges:
        """Move each endpoint of `edges` to a random stub of its cluster."""
        endpoints = _native.assign_stubs(
            np.concatenate(edges), self.membership, stub_counts, draw_native_seed(rng)
        )
        return endpoints[: len(edges[0])], endpoints[len(edges[0]) :]

    def resample_outliers(self, rng: np.random.Generator) -> Edges:
        """The authors' strategy S1: a block model in which each outlier is a block of its own."""
        stub_counts = count_degrees(self.outlier_edges, len(self.membership))
        return self.resample_edges(self.outlier_edges, stub_counts, rng)

    def build_result(self, network: Network, unrepaired: Network) -> Generated:
        """Wrap `network` with its errors against the original, before and after the repairs."""
        real_network = self.clustering.network
        network = replace(network, dropped_loops=0, dropped_repeats=0)
        truth = replace(self.clustering, network=network)
        report = measure_network(truth) | {"outliers": int(np.count_nonzero(truth.sizes == 1))}
        for prefix, generated in (("", network), ("unrepaired_", unrepaired)):
            errors = generated.degrees - real_network.degrees
            report[f"{prefix}edge_ratio"] = generated.edge_count / real_network.edge_count
            report[f"{prefix}degree_rmse"] = float(np.sqrt(np.square(errors).mean()))
        return Generated(network, truth, report)


def restore_degrees(
    network: Network, degrees: Indices, rng: np.random.Generator, progress: bool
) -> Edges:
    """Return edges among the nodes below their target `degrees`, ignoring clusters."""
    with show_progress("restoring degrees", progress) as on_progress:
        arrays = network.indptr, network.indices, degrees
        return _native.restore_degrees(*arrays, draw_native_seed(rng), on_progress)
