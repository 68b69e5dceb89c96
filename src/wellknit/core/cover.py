"""The cover type: groups of nodes that may overlap."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Labels, Mask
from .clustering import Clustering
from .network import Network

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Cover:
    """Node `nodes[i]` belongs to the group `names[groups[i]]`. A node may be in any number."""

    network: Network
    nodes: Labels
    groups: Labels
    names: Labels

    @classmethod
    def from_groups(cls, groups: Clustering | Cover) -> Cover:
        """Convert a clustering, omitting the nodes that its input left out."""
        if isinstance(groups, Cover):
            return groups
        nodes = np.flatnonzero(groups.get_labelled_mask())
        return cls(groups.network, nodes, groups.membership[nodes], groups.cluster_names)

    def get_labelled_mask(self) -> Mask:
        """Return whether each node is in a group."""
        return np.bincount(self.nodes, minlength=self.network.node_count) > 0

    def to_matrix(self) -> csr_array:
        """Return the incidence matrix of 0s and 1s, with a row per node and a column per group."""
        from scipy.sparse import csr_array

        shape = self.network.node_count, len(self.names)
        counts = csr_array((np.ones(len(self.nodes), np.int64), (self.nodes, self.groups)), shape)
        return counts.sign()
