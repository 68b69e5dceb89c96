"""Converters from the clustering objects of other libraries."""

import logging
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...core.arrays import Labels
from ...core.assignment import Assignment
from ...core.labels import find_indices, restore_integers, to_column, to_label_array
from ...core.network import Network
from ...runtime.errors import InputError
from ..names import CLUSTERS, Schema, match_names
from ..options import TableOptions
from ..source import translate_errors
from ..tables.columnar import FrameTable, to_frame
from ..tables.columns import check_cluster_column, choose_columns
from .graphs import get_graph_tool_labels, get_igraph_labels
from .libraries import is_instance_of, is_table

logger = logging.getLogger(__name__)

COLLECTIONS = (Set, list, tuple, range, np.ndarray)


def to_assignment(clustering: Any, network: Network, schema: Schema = CLUSTERS) -> Assignment:
    if isinstance(getattr(clustering, "communities", None), list):  # CDlib's results
        clustering = clustering.communities
    if is_instance_of(clustering, "igraph", "VertexClustering"):
        return from_columns(get_igraph_labels(clustering.graph), clustering.membership)
    if is_instance_of(clustering, "igraph", "Clustering"):
        return from_vector(clustering.membership, network)
    if is_instance_of(clustering, "graph_tool", "VertexPropertyMap"):
        return from_columns(get_graph_tool_labels(clustering.get_graph()), list(clustering))
    if isinstance(clustering, pd.Series):
        return from_columns(clustering.index.to_numpy(), clustering.to_numpy())
    if is_table(clustering):
        return from_frame(to_frame(clustering), replace(schema, flag=None))
    if isinstance(clustering, Mapping):
        if clustering and all(isinstance(group, COLLECTIONS) for group in clustering.values()):
            return from_lists(clustering, network)
        return from_columns(list(clustering), list(clustering.values()))
    if not isinstance(clustering, Iterable):
        hint = " Pass its .clustering." * hasattr(clustering, "clustering")
        raise InputError(f"cannot take a {type(clustering).__name__} as a clustering.{hint}")
    items = clustering if isinstance(clustering, np.ndarray) else list(clustering)
    if isinstance(items, list) and all(isinstance(item, COLLECTIONS) for item in items):
        return from_groups(dict(enumerate(items)))
    return from_vector(items, network)


def from_columns(nodes: Labels | Sequence[Any], clusters: Labels | Sequence[Any]) -> Assignment:
    with translate_errors("the clustering", "a cluster must be named by a number or text"):
        groups, names = pd.factorize(to_label_array(clusters))
    if -1 in names.tolist():
        logger.warning('-1 is read as a cluster; if it means "none", put None or NaN in its place')
    column = to_column(restore_integers(nodes) if isinstance(nodes, np.ndarray) else nodes)
    return Assignment(column, groups.astype(np.int32), names.astype(object))


def from_frame(frame: pd.DataFrame, schema: Schema) -> Assignment:
    sample = FrameTable(frame, TableOptions(schema)).sample
    groups = match_names(schema.second[:-1], sample.header)
    has_node_index = groups and not isinstance(frame.index, pd.RangeIndex) and frame.shape[1] > 2
    if frame.shape[1] == 1 or (has_node_index and not match_names(schema.first, sample.header)):
        column = min(groups)[1] if groups else 0
        return from_columns(frame.index.to_numpy(), frame.iloc[:, column].to_numpy())
    nodes, clusters = choose_columns(sample, schema, None)
    assignment = from_columns(frame.iloc[:, nodes].to_numpy(), frame.iloc[:, clusters].to_numpy())
    check_cluster_column(sample, schema, clusters, assignment)
    return assignment


def from_lists(lists: Mapping[Any, Any], network: Network) -> Assignment:
    """`lists` maps each cluster to its nodes or, as in CDlib, each node to its clusters."""
    are_singletons = all(len(items) <= 1 for items in lists.values())
    if are_singletons and find_indices(to_column(list(lists)), to_column(network.keys)).min() >= 0:
        return from_columns(list(lists), [next(iter(items), None) for items in lists.values()])
    return from_groups(lists)


def from_groups(groups: Mapping[Any, Iterable[Any]]) -> Assignment:
    rows = [(node, name) for name, group in groups.items() for node in group]
    return from_columns([node for node, _ in rows], [name for _, name in rows])


def from_vector(clusters: Labels | Sequence[Any], network: Network) -> Assignment:
    shape = clusters.shape if isinstance(clusters, np.ndarray) else (len(clusters),)
    if shape != (network.node_count,):
        raise InputError(
            f"a clustering of shape {shape} does not give one cluster to each of the network's "
            f"{network.node_count:,} nodes. A mapping of node to cluster may leave some out."
        )
    return from_columns(network.keys[network.node_order], clusters)
