"""Conversion of the forms in which users give a hierarchy."""

import os
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..core.arrays import Indices, Labels
from ..core.clustering import Clustering
from ..core.network import Network
from ..core.numbering import number_by_first
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..runtime.errors import InputError
from .models import Fit, convert_to_hierarchy

type LevelsLike = ClusteringLike | Fit | Sequence[Clustering] | Sequence[Labels]


def as_levels(levels: LevelsLike, network: NetworkLike) -> tuple[Clustering, ...]:
    """Convert a hierarchy to a clustering of the nodes for each level, finest first.

    Args:
        levels: graph-tool's `bs`, a list of arrays that gives each node's block, each block's
            group, and so on; or a `Fit`, a list of `Clustering`, or one clustering in any form.
        network: the network whose nodes it clusters.

    >>> bs = [np.array([4, 4, 1, 2]), np.array([9, 0, 0, 9, 1]), np.array([0, 0])]
    >>> [level.membership.tolist() for level in as_levels(bs, [(0, 1), (1, 2), (2, 3)])]
    [[0, 0, 1, 2], [0, 0, 1, 1], [0, 0, 0, 0]]
    """
    graph = as_network(network)
    return tuple(as_clustering(level, graph) for level in split_levels(levels, graph))


def split_levels(levels: Any, network: Network) -> Sequence[Any]:
    """One clustering for each level, each in a form that `as_clustering` takes."""
    if isinstance(levels, Fit):
        return levels.levels
    if isinstance(levels, str | os.PathLike) or not isinstance(levels, list | tuple) or not levels:
        return [levels]
    if isinstance(levels[0], Clustering):
        return levels
    arrays: list[Any] = [
        getattr(level, "a", level) for level in levels
    ]  # graph-tool's property maps
    # As a list of clusters, one cluster of all nodes beside others would be invalid.
    is_sequence = isinstance(arrays[0], np.ndarray | list) and len(arrays[0]) == network.node_count
    if not is_sequence or (len(arrays) == 1 and len(set(arrays[0])) == network.node_count):
        return [levels]
    return _expand_bs([np.asarray(array) for array in arrays])


def _expand_bs(bs: list[Labels]) -> list[Labels]:
    if all(len(level) == len(bs[0]) for level in bs) and all(map(_is_nested, pairwise(bs))):
        return bs  # each level already gives the group of each node
    memberships = bs[:1]
    for index, level in enumerate(bs[1:]):
        lower = memberships[-1]
        if lower.dtype.kind not in "iu" or not 0 <= lower.min() <= lower.max() < len(level):
            raise InputError(
                f"bs[{index + 1}] has {len(level)} entries, so the labels in bs[{index}] must be "
                f"integers from 0 to {len(level) - 1}"
            )
        memberships.append(level[lower])
    return memberships


def _is_nested(pair: tuple[Labels, Labels]) -> bool:
    return len(set(zip(*pair, strict=True))) == len(set(pair[0]))


def number_levels(memberships: Sequence[Indices]) -> list[Indices]:
    """The native form of nested memberships: each node's block, each block's group, and so on."""
    return convert_to_hierarchy([number_by_first(membership) for membership in memberships])
