"""Conversion of groups that may overlap."""

from typing import Any

import numpy as np

from ..core.clustering import Clustering
from ..core.cover import Cover
from ..core.labels import find_indices, to_column
from ..core.network import Network
from ..io.inputs import ClusteringLike, as_assignment, as_clustering, is_same_network
from ..overlap.links import LinkCommunities
from ..runtime.errors import InputError

type GroupsLike = ClusteringLike | LinkCommunities | Cover


def as_groups(
    groups: GroupsLike, network: Network, *, skip_unknown: bool = False, **options: Any
) -> Clustering | Cover:
    """Return a Cover for link communities or if a node is in several groups, else a Clustering.

    `skip_unknown` and `options` are the reading options of `read_clustering`.
    """
    if isinstance(groups, Clustering):
        return as_clustering(groups, network)
    if isinstance(groups, LinkCommunities | Cover):
        if not is_same_network(groups.network, network):
            raise InputError(f"these are communities of another network, {groups.network}")
        return groups if isinstance(groups, Cover) else groups.to_cover()
    assignment = as_assignment(groups, network, **options)
    nodes = find_indices(assignment.nodes, to_column(network.keys))
    is_member = (nodes >= 0) & (assignment.groups >= 0)
    members, numbers = nodes[is_member], assignment.groups[is_member]
    last_group = np.empty(network.node_count, numbers.dtype)
    last_group[members] = numbers
    if np.array_equal(last_group[members], numbers):
        return assignment.to_clustering(network, skip_unknown)
    assignment.check_unknown_nodes(nodes, network, skip_unknown)
    return Cover(network, members, numbers, assignment.names)
