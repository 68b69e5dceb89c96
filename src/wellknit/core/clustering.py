"""The clustering type."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.errors import InputError
from .arrays import Indices, Labels, Mask, Offsets
from .network import Network
from .numbering import number_by_first

if TYPE_CHECKING:
    import igraph
    import pandas as pd

PREVIEW_COUNT = 5  # clusters, and nodes per cluster, shown in a notebook


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """A cluster number in 0..k-1 for each node of a network; an unclustered node is a singleton.

    Iteration yields the sets of `to_sets()`, singletons included, and `len` counts them.
    `clustering[label]` is the cluster of a node, as in `to_dict()`.

    Attributes:
        network: the network that it clusters.
        membership: the cluster number of each node, in the order of `network.labels`.
        cluster_labels: the user's name for each cluster, where they had any, and None for a node
            that they left out.

    >>> path = Network.from_indices([0, 1], [1, 2], np.arange(3))
    >>> clustering = Clustering.from_ids(path, [7, 7, 2])
    >>> len(clustering), list(clustering), clustering[2]
    (2, [{0, 1}, {2}], 1)
    """

    network: Network
    membership: Indices
    cluster_labels: Labels | None = None

    def __post_init__(self) -> None:
        # The native core indexes with these numbers, unchecked.
        numbers, node_count = self.membership, self.network.node_count
        is_int32 = isinstance(numbers, np.ndarray) and numbers.dtype == np.int32
        if not (
            is_int32
            and numbers.shape == (node_count,)
            and 0 <= numbers.min() <= numbers.max() < node_count
        ):
            raise InputError(
                "membership must be an int32 array that numbers each node's cluster from 0. "
                "as_clustering() takes any other form."
            )

    @classmethod
    def from_ids(cls, network: Network, ids: ArrayLike) -> Clustering:
        """Group the nodes that share an integer id, numbering clusters by their first node.

        Args:
            network: the network.
            ids: an integer for each node, in the order of `network.labels`.

        >>> Clustering.from_ids(Network.from_indices([0], [1], np.arange(3)), [7, 7, 2]).membership
        array([0, 0, 1], dtype=int32)
        """
        return cls(network, number_by_first(ids))

    @cached_property
    def sizes(self) -> Offsets:
        """The number of nodes in each cluster."""
        return np.bincount(self.membership)

    @property
    def cluster_count(self) -> int:
        """The number of clusters of two nodes or more."""
        return int(np.count_nonzero(self.sizes > 1))

    @property
    def coverage(self) -> float:
        """The percentage of nodes in clusters of two nodes or more."""
        return 100 * int(self.sizes[self.sizes > 1].sum()) / len(self.membership)

    def get_internal_edge_mask(self) -> Mask:
        """Whether each of `network.edges()` lies inside a cluster."""
        first, second = map(self.membership.take, self.network.edges())
        return np.asarray(first == second)

    def get_labelled_mask(self) -> Mask:
        """Return whether each node was assigned a cluster by the input, and not left out."""
        if self.cluster_labels is None:
            return np.ones(len(self.membership), bool)
        is_named = np.fromiter((label is not None for label in self.cluster_labels), bool)
        return np.asarray(is_named | (self.sizes > 1))[self.membership]

    def count_internal_edges(self) -> Offsets:
        """The number of edges inside each cluster."""
        first, second = map(self.membership.take, self.network.edges())
        return np.bincount(first[first == second], minlength=len(self.sizes))

    @cached_property
    def cluster_names(self) -> Labels:
        """A name for each cluster: the user's, or else a number that none of theirs uses."""
        if self.cluster_labels is None:
            return np.arange(len(self.sizes))
        used_names = {*self.cluster_labels, *map(str, self.cluster_labels)}  # 1 equals 1.0 and True
        unused_numbers = (
            number for number in count() if used_names.isdisjoint((number, str(number)))
        )
        name_type = str if any(isinstance(label, str) for label in self.cluster_labels) else int
        names = (
            name_type(next(unused_numbers)) if label is None else label
            for label in self.cluster_labels
        )
        return np.fromiter(names, object)

    def to_array(self) -> Indices:
        """The cluster numbers in the order of the user's graph object, to store on its nodes."""
        return self.membership[self.network.node_order]

    def to_dict(self) -> dict[Any, Any]:
        """The cluster of every node, by label."""
        nodes = self.network.labels[self.network.node_order].tolist()
        return dict(zip(nodes, self.cluster_names[self.to_array()].tolist(), strict=True))

    def to_series(self) -> pd.Series[Any]:
        """`cluster_id`, indexed by `node_id`."""
        import pandas as pd

        clusters = self.to_dict()
        index = pd.Index(list(clusters), name="node_id", tupleize_cols=False)
        return pd.Series(list(clusters.values()), index, name="cluster_id")

    def to_frame(self) -> pd.DataFrame:
        """One row for each node: `node_id` and `cluster_id`."""
        return self.to_series().reset_index()

    def to_sets(self) -> list[set[Any]]:
        """The labels in each cluster, singletons included, as networkx holds communities."""
        sets: list[set[Any]] = [set() for _ in self.sizes]
        for label, cluster in zip(self.network.labels.tolist(), self.membership, strict=True):
            sets[cluster].add(label)
        return sets

    def to_igraph(self) -> igraph.VertexClustering:
        """The clustering of `network.to_igraph()`."""
        import igraph

        return igraph.VertexClustering(self.network.to_igraph(), self.to_array().tolist())

    @cached_property
    def _node_indices(self) -> dict[str, int]:
        return {str(label): index for index, label in enumerate(self.network.keys.tolist())}

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[set[Any]]:
        return iter(self.to_sets())

    def __getitem__(self, label: object) -> Any:
        return self.cluster_names.item(self.membership[self._node_indices[str(label)]])

    def __contains__(self, item: object) -> bool:
        """Whether `item` is the label of a node or, if it is a set, one of the clusters."""
        return item in self.to_sets() if isinstance(item, set) else str(item) in self._node_indices

    def _repr_html_(self) -> str:
        import pandas as pd

        largest = np.argsort(-self.sizes, kind="stable")[:PREVIEW_COUNT]
        members = [
            self.network.keys[self.membership == cluster][:PREVIEW_COUNT] for cluster in largest
        ]
        table = {
            "largest clusters": self.cluster_names[largest],
            "size": self.sizes[largest],
            "first nodes": [", ".join(map(str, nodes)) for nodes in members],
        }
        return f"<p>{self!r}</p>{pd.DataFrame(table).to_html(index=False)}"

    def __repr__(self) -> str:
        return f"Clustering({self.cluster_count:,} clusters, {self.coverage:.1f}% coverage)"
