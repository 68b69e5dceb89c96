"""EC-SBM, version 1 (Vu-Le, Anne, Chacko and Warnow 2025, doi 10.1007/s41109-025-00701-2)."""

import numpy as np

from .. import _native
from ..core.arrays import Indices, Offsets
from ..io.inputs import ClusteringLike, NetworkLike
from ..runtime.progress import show_progress
from ..runtime.threads import resolve_thread_count
from .edges import Edges, concatenate_edges, count_degrees, find_external_edges, select_edges
from .generated import Generated
from .original import Original, restore_degrees
from .seeds import create_rng, draw_native_seed


def ec_sbm(
    network: NetworkLike,
    clustering: ClusteringLike,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Generated:
    """Imitate a clustered network: give each cluster a connected core, then add a block model.

    The imitation has the same nodes and clusters, and no cluster's minimum cut is smaller.

    Args:
        network: the real network, in any form that `as_network` takes. Its weights and direction
            are not imitated.
        clustering: its clusters, in any form that `as_clustering` takes.
        seed: the random seed, which determines the network.
        threads: the thread count, by default one per core. It does not affect the result.
        progress: whether to show progress on standard error.

    >>> import networkx as nx, wellknit as wk
    >>> generated = ec_sbm(nx.ring_of_cliques(3, 5), [0] * 5 + [1] * 5 + [2] * 5)
    >>> wk.cluster_cuts(generated.network, generated.truth).tolist()
    [4, 4, 4]
    """
    rng, threads = create_rng(seed), resolve_thread_count(threads)
    original = Original.from_clustering(network, clustering, threads, progress)
    real_network = original.clustering.network
    targets = original.membership, original.degrees, original.cuts
    with show_progress("building cores", progress) as on_progress:
        cores = _native.build_connected_cores(
            real_network.indptr,
            real_network.indices,
            *targets,
            threads,
            draw_native_seed(rng),
            on_progress,
        )
    sample = original.build_network(
        cores, _sample_remaining_edges(original, cores, rng), original.resample_outliers(rng)
    )
    degree_repairs = restore_degrees(sample, real_network.degrees.astype(np.int32), rng, progress)
    return original.build_result(
        original.build_network(sample.edges(), degree_repairs), unrepaired=sample
    )


def _sample_remaining_edges(original: Original, cores: Edges, rng: np.random.Generator) -> Edges:
    """Sample a block model of the edges and degrees that `cores` have not used."""
    membership, node_count = original.membership, len(original.membership)

    def count_by_cluster(endpoints: Indices) -> Offsets:
        return np.bincount(membership[endpoints], minlength=len(original.cuts))

    is_external = find_external_edges(original.edges, membership)
    between = select_edges(original.edges, is_external)
    remaining_counts = np.maximum(
        count_by_cluster(original.edges[0][~is_external]) - count_by_cluster(cores[0]), 0
    )
    # Only the cluster of an endpoint matters, so any member can represent it.
    members = np.unique(membership, return_index=True)[1].astype(np.int32)
    internal = np.repeat(members, remaining_counts)

    residual_degrees = np.maximum(original.degrees - count_degrees(cores, node_count), 0)
    external = count_degrees(between, node_count)
    # A core may have more edges than its real cluster. The external edges still need their stubs.
    has_deficit = np.bincount(membership, residual_degrees - external) < 0
    stub_counts = np.where(has_deficit[membership], external, residual_degrees)
    return original.resample_edges(
        concatenate_edges(between, (internal, internal)), stub_counts, rng
    )
