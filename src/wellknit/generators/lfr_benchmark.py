"""The LFR benchmark (Lancichinetti, Fortunato and Radicchi 2008)."""

import numpy as np

from .. import _native
from ..core.arrays import Indices, Offsets
from ..core.clustering import Clustering
from ..core.network import Network
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from . import power_law
from .edges import Edges, concatenate_edges, count_degrees
from .generated import Generated
from .lfr_parameters import LfrParameters
from .measurements import measure_network
from .seeds import create_rng, draw_native_seed

# The largest accepted deviations from the requested parameters.
MU_TOLERANCE = 0.05  # half the usual step between benchmark conditions
DEGREE_TOLERANCE = 0.05  # relative to the mean degree


def lfr(parameters: LfrParameters, *, seed: int = 0, progress: bool = False) -> Generated:
    """Generate a network with power-law degrees and cluster sizes, and a given mixing.

    A node whose cluster is too small for its internal degree gets more external edges; the report
    counts these as `capped_nodes`.

    Args:
        parameters: its size, degrees, cluster sizes and mixing. Infeasible ones raise InputError.
        seed: the random seed, which determines the network.
        progress: whether to show progress on standard error.

    >>> generated = lfr(LfrParameters(nodes=2000, mean_degree=12, mu=0.3))
    >>> round(generated.report["mu"], 1), round(generated.report["mean_degree"])
    (0.3, 12)
    """
    parameters.check_feasibility()
    rng, node_count, mu = create_rng(seed), parameters.nodes, parameters.mu
    sizes = power_law.draw_sizes(
        node_count, parameters.tau2, parameters.min_size, parameters.max_size, rng
    )
    degrees = power_law.draw_degrees(
        node_count, parameters.tau1, parameters.mean_degree, parameters.max_degree, rng
    )
    # Stochastic rounding preserves the expected internal fraction.
    target_internal = np.minimum(degrees * (1 - mu) + rng.random(node_count), degrees).astype(
        np.int32
    )
    node_in_slot = _assign_slots(target_internal, sizes, rng)
    degrees, target_internal = degrees[node_in_slot], target_internal[node_in_slot]
    clusters = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    capacity = np.minimum(degrees, sizes[clusters] - 1).astype(np.int32)
    internal = np.minimum(target_internal, capacity)
    # The same checks follow the wiring; these reject infeasible parameters early.
    _require_mixing(float(1 - (internal / degrees).mean()), mu)
    external_volumes = np.bincount(clusters, degrees - internal)
    unmatched = max(2 * external_volumes.max() - external_volumes.sum(), 0)
    _require_degree((degrees.sum() - unmatched) / node_count, parameters.mean_degree)

    internal = _round_stub_counts(internal, capacity, sizes, rng)
    with show_progress("edges within clusters", progress) as on_progress:
        within = _native.wire_within(clusters, internal, draw_native_seed(rng), on_progress)
    external = (degrees - count_degrees(within, node_count)) * (mu > 0)
    with show_progress("edges between clusters", progress) as on_progress:
        between = _native.wire_between(clusters, external, draw_native_seed(rng), on_progress)
    truth = _build_shuffled_truth(within, between, clusters, rng)
    report = measure_network(truth) | {
        "capped_nodes": int(np.count_nonzero(target_internal > capacity))
    }
    _require_degree(report["mean_degree"], parameters.mean_degree)
    _require_mixing(report["mu"], mu)
    return Generated(truth.network, truth, report)


def _assign_slots(internal: Indices, sizes: Offsets, rng: np.random.Generator) -> Offsets:
    """Return the node in each slot, assigning nodes by decreasing `internal` degree."""
    order = np.argsort(-internal, kind="stable")
    feasible_cluster_counts = np.searchsorted(-sizes, -internal[order])
    limits = np.concatenate([[0], np.cumsum(sizes)])[feasible_cluster_counts]
    node_in_slot = np.empty_like(order)
    node_in_slot[_native.draw_slots(limits.astype(np.int32), draw_native_seed(rng))] = order
    return node_in_slot


def _round_stub_counts(
    internal: Indices, capacity: Indices, sizes: Offsets, rng: np.random.Generator
) -> Indices:
    """Add a stub to half the clusters with an odd stub count. The rest lose one, preserving mu."""
    starts = np.cumsum(sizes) - sizes
    is_raised = (np.add.reduceat(internal, starts) % 2 == 1) & (rng.random(len(sizes)) < 0.5)
    raised_slots = starts[is_raised] + rng.integers(sizes[is_raised])
    rounded = internal.copy()
    rounded[raised_slots] += internal[raised_slots] < capacity[raised_slots]
    return rounded


def _build_shuffled_truth(
    within: Edges,
    between: Edges,
    clusters: Indices,
    rng: np.random.Generator,
) -> Clustering:
    """Permute the node ids, so that their order does not reveal the clusters."""
    node_in_slot = rng.permutation(len(clusters)).astype(np.int32)
    sources, targets = (node_in_slot[endpoints] for endpoints in concatenate_edges(within, between))
    ids = np.empty_like(clusters)
    ids[node_in_slot] = clusters
    return Clustering.from_ids(Network.from_indices(sources, targets, np.arange(len(ids))), ids)


def _require_mixing(actual: float, mu: float) -> None:
    if abs(actual - mu) > MU_TOLERANCE:
        adjustment = "raise" if actual > mu else "lower"
        raise InputError(
            f"impossible LFR parameters: mu would be {actual:.3f}, not {mu:g};"
            f" {adjustment} mu or the cluster sizes, or lower the degrees"
        )


def _require_degree(actual: float, target: float) -> None:
    if actual < target * (1 - DEGREE_TOLERANCE):
        raise InputError(
            f"impossible LFR parameters: these clusters allow a mean degree of"
            f" {actual:.3g}, not {target:g}; lower the degrees, or change mu or the cluster sizes"
        )
