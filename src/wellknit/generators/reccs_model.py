"""RECCS (Anne, Vu-Le, Park, Warnow and Chacko, arXiv 2408.13647 and 2502.02050)."""

import numpy as np

from .. import _native
from ..core.network import Network
from ..io.inputs import ClusteringLike, NetworkLike
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from ..runtime.threads import resolve_thread_count
from .edges import Edges, count_edges_by_pair
from .generated import Generated
from .original import Original, restore_degrees
from .seeds import create_rng, draw_native_seed


def reccs(
    network: NetworkLike,
    clustering: ClusteringLike,
    *,
    version: int = 1,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Generated:
    """Imitate a clustered network: sample a block model, then repair its cuts and degrees.

    The imitation has the same nodes and clusters, and no cluster's minimum cut is smaller.

    Args:
        network: the real network, in any form that `as_network` takes. Its weights and direction
            are not imitated.
        clustering: its clusters, in any form that `as_clustering` takes.
        version: 1 restores degrees closely, ignoring clusters. 2 restores the edge counts between
            clusters, in expectation.
        seed: the random seed, which determines the network.
        threads: the thread count, by default one per core. It does not affect the result.
        progress: whether to show progress on standard error.

    >>> import networkx as nx, wellknit as wk
    >>> generated = reccs(nx.ring_of_cliques(3, 5), [0] * 5 + [1] * 5 + [2] * 5)
    >>> wk.cluster_cuts(generated.network, generated.truth).tolist()
    [4, 4, 4]
    """
    if version not in (1, 2):
        raise InputError(f"RECCS has versions 1 and 2, not {version!r}")
    rng, threads = create_rng(seed), resolve_thread_count(threads)
    original = Original.from_clustering(network, clustering, threads, progress)
    sampled = original.resample_edges(original.edges, original.degrees, rng)
    sample = original.build_network(sampled)
    targets = original.membership, original.degrees, original.cuts
    with show_progress("raising cuts", progress) as on_progress:
        cut_repairs = _native.raise_cuts(
            sample.indptr, sample.indices, *targets, threads, draw_native_seed(rng), on_progress
        )
    connected = original.build_network(sampled, cut_repairs)
    if version == 1:
        degree_repairs = restore_degrees(connected, original.degrees, rng, progress)
    else:
        degree_repairs = _restore_edge_counts(connected, original, rng)
    outliers = original.resample_outliers(rng)
    return original.build_result(
        original.build_network(connected.edges(), degree_repairs, outliers),
        unrepaired=original.build_network(sampled, outliers),
    )


def _restore_edge_counts(network: Network, original: Original, rng: np.random.Generator) -> Edges:
    """One draw from a block model of the missing edges, weighting nodes by missing degree."""
    membership, cluster_count = original.membership, len(original.cuts)
    residual_degrees = np.maximum(original.degrees - network.degrees, 0)
    weights = np.minimum(residual_degrees, max(int(np.count_nonzero(residual_degrees)) - 1, 0))
    by_cluster = np.argsort(membership, kind="stable").astype(np.int32)
    stubs = np.repeat(by_cluster, weights[by_cluster])
    stub_counts = np.bincount(membership[stubs], minlength=cluster_count)
    first_stub = np.cumsum(stub_counts) - stub_counts

    pairs, missing_counts = count_edges_by_pair(original.edges, original.clustering)
    current_pairs, current_counts = count_edges_by_pair(network.edges(), original.clustering)
    missing_counts[np.searchsorted(pairs, current_pairs)] -= current_counts
    lower, upper = np.divmod(pairs, cluster_count)
    has_deficit = (missing_counts > 0) & (stub_counts[lower] > 0) & (stub_counts[upper] > 0)
    drawn_pairs = np.repeat(pairs[has_deficit], rng.poisson(missing_counts[has_deficit]))
    sources, targets = (
        stubs[first_stub[side] + rng.integers(stub_counts[side])]
        for side in np.divmod(drawn_pairs, cluster_count)
    )
    return sources, targets
