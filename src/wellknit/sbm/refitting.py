"""Fits that start from a given partition, or have a given number of blocks."""

import math
import os
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from .. import _native
from ..connectivity.treatments import cc
from ..core.arrays import Indices, Offsets
from ..core.clustering import Clustering
from ..core.labels import find_indices, to_column
from ..core.network import Network
from ..core.numbering import number_by_first
from ..io.inputs import read_levels
from ..runtime.errors import InputError
from ..runtime.progress import ProgressCallback
from . import native_engine
from .levels import LevelsLike, number_levels, split_levels
from .models import MODELS, Fit, FitRequest, select_best_fit

# If refining a start gains more than this fraction, it was far from a minimum: search afresh too.
MAX_LOCAL_GAIN = 0.02
MAX_BLOCK_FRACTION = 0.25  # of the nodes
MAX_PROPAGATION_ROUNDS = 20
MISSING = -1


def refit_models(
    request: FitRequest,
    initial: LevelsLike | None,
    block_count: int | None,
    report: ProgressCallback | None,
) -> list[Fit]:
    """The candidate fits from `initial`, with `block_count` blocks, or both."""
    network = request.model_input.network
    type_count = 1 if network.types is None else len(np.unique(network.types))
    if block_count is not None:
        request = replace(request, models=_check_block_count(request, block_count, type_count))
    if initial is None:
        fits = []
        for model in request.models:  # early stopping would compare other numbers of blocks
            (fit,) = native_engine.fit_models(replace(request, models=(model,)), report)
            fits += _refine_fit(request, fit, block_count)
        return fits
    start = select_best_fit(_score_starts(request, initial))
    start_count = len(start.clustering.sizes)
    # Among so many blocks, no single merge may lower the description length.
    is_fragmented = start_count > (
        math.sqrt(network.edge_count)
        if start.model in ("dc", "ndc")
        else MAX_BLOCK_FRACTION * network.node_count
    )
    fits = _refine_fit(request, start, block_count)
    if block_count is not None:  # the native core leaves a start that is too large for its matrix
        return fits or refit_models(request, None, block_count, report)
    gain = start.description_length - select_best_fit(fits).description_length
    is_local = gain <= MAX_LOCAL_GAIN * max(abs(start.description_length), network.edge_count)
    if start_count == type_count or not is_local or is_fragmented:
        fits += native_engine.fit_models(request, report)
    return fits


def _get_max_matrix_size(network: Network) -> int:
    """The native core's SearchContext::get_max_dense_block_count()."""
    return int(4 * math.sqrt(network.edge_count) + 1000)


def _check_block_count(request: FitRequest, block_count: int, type_count: int) -> tuple[str, ...]:
    """Return the requested models that can have `block_count` blocks."""
    network = request.model_input.network
    if request.connected or request.models == ("nested",):
        raise InputError("block_count needs a flat model (dc, ndc or pp) without connected blocks")
    max_count = network.node_count
    if "pp" not in request.models:
        max_count = min(max_count, _get_max_matrix_size(network))
    if not (isinstance(block_count, Integral) and type_count <= block_count <= max_count):
        raise InputError(
            f"block_count must be an integer from {type_count} to {max_count:,} for this network "
            f"and model, not {block_count!r}"
        )
    return request.models if block_count <= _get_max_matrix_size(network) else ("pp",)


def _refine_fit(request: FitRequest, start: Fit, block_count: int | None) -> list[Fit]:
    """The refined fit, after `start` itself if that has the requested number of blocks."""
    model_input = request.model_input
    result = _native.refit_sbm(
        *native_engine.get_native_input(model_input, model_input.search_unit),
        MODELS.index(start.model),
        [start.clustering.membership, *start.hierarchy],
        block_count or 0,
        request.seed,
        request.effort,
        request.connected,
        request.threads,
    )
    fits = [start, native_engine.convert_fit(model_input, *result)]
    return [fit for fit in fits if block_count in (None, len(fit.clustering.sizes))]


def _score_starts(request: FitRequest, initial: LevelsLike) -> list[Fit]:
    """`initial` under each model, with new nodes in their neighbours' blocks or in singletons."""
    model_input, network = request.model_input, request.model_input.network
    labels = _read_initial(initial, network)[: None if request.models == ("nested",) else 1]
    is_new = labels[0] == MISSING
    if is_new.all():
        raise InputError("initial assigns no node of this network to a cluster")
    nodes = np.arange(network.node_count)
    variants = [labels]
    if is_new.any():
        variants.append(labels[:, _find_nearest_assigned_nodes(network, labels[0])])
    starts = []
    for variant in variants:
        memberships = np.where(variant == MISSING, variant.max() + 1 + nodes, variant)
        if network.types is not None:
            memberships = memberships * (network.types.max() + 1) + network.types
        if request.connected:
            memberships[0] = cc(network, Clustering.from_ids(network, memberships[0])).membership
        if len(variant) > 1 and not np.ptp(labels[-1, ~is_new]):
            memberships[-1] = 0  # the root holds all types and all new nodes
        levels = number_levels(list(memberships))
        for model in request.models:
            terms = native_engine.compute_description_length(model_input, levels, model)
            root = [np.zeros(levels[-1].max() + 1, int)] * (model == "nested")
            entropy = terms.total - model_input.log_jacobian
            starts.append(Fit.from_levels(model_input, [*levels, *root], model, entropy))
    return starts


def _read_initial(initial: LevelsLike, network: Network) -> Offsets:
    """The label of each node (column) at each level (row), or MISSING. Other nodes are dropped."""
    if isinstance(initial, str | os.PathLike):
        initial = read_levels(initial, network, skip_unknown=True)
    return np.array([_match_nodes(each, network) for each in split_levels(initial, network)], int)


def _match_nodes(clustering: Any, network: Network) -> Indices:
    if not isinstance(clustering, Clustering):
        from ..io.objects.partitions import to_assignment

        clustering = to_assignment(clustering, network).to_clustering(network, skip_unknown=True)
    labels = clustering.membership
    if clustering.cluster_labels is not None:
        is_unlabelled = np.array([label is None for label in clustering.cluster_labels])
        labels = np.where(is_unlabelled[labels], MISSING, labels)
    if np.array_equal(network.keys, clustering.network.keys):
        return np.asarray(labels)
    indices = find_indices(to_column(network.keys), to_column(clustering.network.keys))
    return np.where(indices < 0, MISSING, labels[indices])


def _find_nearest_assigned_nodes(network: Network, labels: Offsets) -> Offsets:
    """For each node, itself if it has a label, and otherwise a nearby node that has one.

    A node out of reach of any takes a node of the largest block.
    """
    blocks = number_by_first(labels)
    default = np.argmax(np.where(labels == MISSING, 0, np.bincount(blocks)[blocks]))
    nearest = np.where(labels == MISSING, MISSING, np.arange(network.node_count))
    sources = np.repeat(np.arange(network.node_count), network.degrees)
    is_new = labels[sources] == MISSING
    sources, targets = sources[is_new], network.indices[is_new]
    for _ in range(MAX_PROPAGATION_ROUNDS):
        is_frontier = (nearest[sources] == MISSING) & (nearest[targets] != MISSING)
        nearest[sources[is_frontier]] = nearest[targets[is_frontier]]
    return np.where(nearest == MISSING, default, nearest)
