"""Conversion of (node, cluster) rows, in any order and possibly incomplete, to a Clustering."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..runtime.errors import InputError
from .arrays import Column, Indices, Labels
from .clustering import Clustering
from .labels import find_indices, to_column, to_text_labels
from .messages import format_option
from .network import Network

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Assignment:
    """Row i assigns `nodes[i]` to the cluster `names[groups[i]]`, or to none if `groups[i]` is -1.

    `locate_row` gives the file and line of a row, and is None if the rows are not from a file.
    """

    nodes: Column
    groups: Indices
    names: Labels
    locate_row: Callable[[int], str] | None = None

    def to_clustering(self, network: Network, skip_unknown: bool = False) -> Clustering:
        nodes = find_indices(self.nodes, to_column(network.keys))
        self.check_unknown_nodes(nodes, network, skip_unknown)
        rows = np.flatnonzero((nodes >= 0) & (self.groups >= 0))
        members, groups = nodes[rows], self.groups[rows]
        ids = np.arange(network.node_count) + len(self.names)
        ids[members[::-1]] = groups[::-1]
        if (conflicts := np.flatnonzero(ids[members] != groups)).size:
            row = int(rows[conflicts[0]])
            first, second = self.names[[ids[nodes[row]], self.groups[row]]]
            raise InputError(
                f'{self.describe_node(row)} is in two clusters, "{first}" and "{second}". '
                "Each node may be in one at most."
            )
        clustering = Clustering.from_ids(network, ids)
        labels = np.full(len(clustering.sizes), None)
        group_of = np.full(len(labels), -1)
        group_of[clustering.membership[members]] = groups
        labels[group_of >= 0] = self.names[group_of[group_of >= 0]]
        return replace(clustering, cluster_labels=labels)

    def check_unknown_nodes(self, nodes: Indices, network: Network, skip_unknown: bool) -> None:
        unknown = np.flatnonzero(nodes < 0)
        if not unknown.size:
            return
        message = (
            f"{self.describe_node(int(unknown[0]))} is not in {network.file or 'the network'} "
            f"({len(unknown):,} such node{'s' * (len(unknown) > 1)})"
        )
        if skip_unknown and len(unknown) < len(nodes):
            logger.warning("%s; skipped", message)
            return
        message += ". Is this the clustering of another network?"
        if self.locate_row and len(unknown) < len(nodes):
            message += f" If not, {format_option('skip_unknown', True)} skips them."
        raise InputError(message)

    def describe_node(self, row: int) -> str:
        """Return the location of `row` and its quoted node label, on one line."""
        label = json.dumps(to_text_labels(self.nodes[row : row + 1])[0], ensure_ascii=False)
        return f"{self.locate_row(row) if self.locate_row else 'the clustering'}: node {label}"
