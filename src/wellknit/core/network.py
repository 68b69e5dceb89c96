"""The network type."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from ..runtime.errors import InputError
from .arrays import Indices, Labels, Offsets
from .edges import Ties, check_weights, merge_edges

if TYPE_CHECKING:
    import igraph
    import networkx as nx
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """A network on nodes 0..n-1, optionally with weights, direction and types of node.

    Nodes are numbered in the order of their labels, so nothing depends on the order of the input.
    `read_network` and `as_network` make one; it cannot be changed.

    Attributes:
        indptr: with `indices`, the undirected simple graph, on which cuts are counted.
        indices: the sorted neighbours of node v are `indices[indptr[v]:indptr[v + 1]]`.
        keys: the labels as they are stored; use `labels`.
        dropped_loops: how many rows of the input joined a node to itself.
        dropped_repeats: how many repeated an earlier row's source and target.
        dropped_zero_weights: how many had the weight 0.
        file: the file that it was read from, if any.
        given_order: the nodes in the order of the user's graph object, if there was one.
        sides: 0 or 1 for each node, if the input told two sides apart.
        directed: whether `ties()` run from source to target.
        types: a number from 0 for each node, if nodes have types. Blocks never mix types.
        kept_ties: what `ties()` gives, unless the network has neither weights nor direction.

    >>> network = Network.from_indices([0, 1, 1], [1, 0, 2], np.arange(3), directed=True)
    >>> network, len(network.ties().sources), network.plain()
    (Network(3 nodes, 3 edges, directed), 3, Network(3 nodes, 2 edges))
    """

    indptr: Offsets
    indices: Indices
    keys: Labels  # the labels, except that a file's plain integers stay integers until asked for
    dropped_loops: int = 0
    dropped_repeats: int = 0
    file: str | None = None  # the file it was read from, whose labels are therefore text
    given_order: Indices | None = None
    sides: NDArray[np.int8] | None = None
    directed: bool = False
    types: Indices | None = None
    kept_ties: Ties | None = None  # None if they are just `edges()`
    dropped_zero_weights: int = 0

    def __post_init__(self) -> None:
        if not self.node_count:
            raise InputError("the network has no nodes")
        self.indptr.flags.writeable = self.indices.flags.writeable = False

    @classmethod
    def from_indices(
        cls,
        sources: ArrayLike,
        targets: ArrayLike,
        labels: Labels,
        *,
        weights: ArrayLike | None = None,
        directed: bool = False,
        signed: bool = False,
        threads: int = 1,
    ) -> Network:
        """Join nodes by their indices in `labels`. Loops are dropped and repeats merged.

        Args:
            sources: the position of each edge's first node.
            targets: the position of its second.
            labels: a name for each node.
            weights: a weight for each edge. An edge of weight 0 is no edge, repeats add up, and an
                undirected edge listed both ways counts once. Weights that are all 1 are dropped.
            directed: whether edges run from source to target.
            signed: whether a weight may be negative.
            threads: how many to use.

        >>> Network.from_indices([0, 1, 1, 2], [1, 0, 2, 2], np.arange(3))
        Network(3 nodes, 2 edges)
        >>> Network.from_indices([0, 1], [1, 2], np.arange(3), weights=[2.5, 0])
        Network(3 nodes, 1 edges, weighted)
        """
        first, second = (np.ascontiguousarray(side, np.int32) for side in (sources, targets))
        values = None if weights is None else np.asarray(weights, np.float64)
        row_count = len(first)
        if values is not None:
            if values.shape != first.shape:
                raise InputError(f"{len(first):,} edges cannot have {values.size:,} weights")
            check_weights(values, signed, "the edge at position {}".format)
            if not values.all():
                first, second, values = (array[values != 0] for array in (first, second, values))
        indptr, indices, repeats = _native.build_simple_graph(len(labels), first, second, threads)
        loops = int(np.count_nonzero(first == second))
        if values is None and not directed:
            return cls(indptr, indices, labels, loops, repeats)
        ties = merge_edges(first, second, values, directed)
        if signed:  # repeats may have cancelled
            indptr, indices, _ = _native.build_simple_graph(
                len(labels), ties.sources, ties.targets, threads
            )
        if ties.weights is not None and np.all(ties.weights == 1):
            ties = replace(ties, weights=None)
        stored_ties = ties if directed or ties.weights is not None else None
        network = cls(
            indptr, indices, labels, loops, repeats, directed=directed, kept_ties=stored_ties
        )
        return replace(network, dropped_zero_weights=row_count - len(first))

    @cached_property
    def labels(self) -> Labels:
        """The user's name for each node."""
        if self.file is None or self.keys.dtype == object:
            return self.keys
        return self.keys.astype(str).astype(object)

    @property
    def node_order(self) -> Indices:
        """The nodes in the order of the user's graph object or, without one, of `labels`."""
        if self.given_order is None:
            return np.arange(self.node_count, dtype=np.int32)
        return self.given_order

    @property
    def node_count(self) -> int:
        return len(self.indptr) - 1

    @property
    def edge_count(self) -> int:
        """The number of connected pairs, which are the edges of the simple undirected graph."""
        return len(self.indices) // 2

    @property
    def directed_edge_count(self) -> int:
        """The number of directed edges if the network is directed, and otherwise `edge_count`."""
        return len(self.ties().sources) if self.directed else self.edge_count

    @property
    def degrees(self) -> Offsets:
        return np.diff(self.indptr)

    def edges(self) -> tuple[Indices, Indices]:
        """The two endpoints of each edge, the lower first, in sorted order."""
        sources = np.repeat(np.arange(self.node_count, dtype=np.int32), self.degrees)
        forward = sources < self.indices
        return sources[forward], self.indices[forward]

    @property
    def weighted(self) -> bool:
        return self.kept_ties is not None and self.kept_ties.weights is not None

    def ties(self) -> Ties:
        """The edges with their weights: one for each arc if directed, and otherwise `edges()`."""
        return self.kept_ties or Ties(*self.edges())

    def plain(self) -> Network:
        """The same nodes and edges, with no weights, direction or types."""
        if self.kept_ties is None and self.types is None:
            return self
        return replace(self, directed=False, types=None, kept_ties=None)

    def with_edges(self, sources: ArrayLike, targets: ArrayLike) -> Network:
        """The same nodes in a plain network with other edges.

        Args:
            sources: the position of each edge's first node.
            targets: the position of its second.

        >>> Network.from_indices([0], [1], np.arange(3)).with_edges([0, 1], [2, 2])
        Network(3 nodes, 2 edges)
        """
        network = Network.from_indices(sources, targets, self.keys)
        return replace(network, file=self.file, given_order=self.given_order)

    def subgraph(self, nodes: ArrayLike) -> Network:
        """The network induced on some nodes, with its weights, direction and types.

        Args:
            nodes: indices, or a mask over all nodes. The nodes keep their order. Given indices,
                it takes time in proportion to the edges at those nodes.

        >>> Network.from_indices([0, 1], [1, 2], np.arange(3)).subgraph([1, 2])
        Network(2 nodes, 1 edges)
        """
        selected, ties = self._resolve_indices(np.asarray(nodes)), self.kept_ties
        if ties is None:
            starts, stops, neighbours = (
                self.indptr[selected],
                self.indptr[selected + 1],
                self.indices,
            )
        else:
            queries, neighbours = selected.astype(np.int32), ties.targets
            starts, stops = (
                ties.sources.searchsorted(queries),
                ties.sources.searchsorted(queries + 1),
            )
        degrees = stops - starts
        sources = np.repeat(np.arange(len(selected), dtype=np.int32), degrees)
        rows = np.arange(len(sources)) + np.repeat(stops - np.cumsum(degrees), degrees)
        # The system zeroes memory lazily, so only the pages that are touched cost anything.
        index_plus_one = np.zeros(self.node_count, np.int32)
        index_plus_one[selected] = np.arange(1, len(selected) + 1)
        targets = index_plus_one[neighbours[rows]] - 1
        inside = targets >= 0 if self.directed else sources < targets
        sources, targets = sources[inside], targets[inside]
        if ties is not None:
            weights = None if ties.weights is None else ties.weights[rows[inside]]
            ties = Ties(sources, targets, weights)
        return replace(
            Network.from_indices(sources, targets, self.keys[selected]),
            file=self.file,
            sides=None if self.sides is None else self.sides[selected],
            directed=self.directed,
            types=None if self.types is None else self.types[selected],
            kept_ties=ties,
        )

    def _resolve_indices(self, selection: Labels) -> Offsets:
        count = self.node_count
        if selection.dtype == bool and selection.shape == (count,):
            return np.flatnonzero(selection)
        if (
            selection.dtype.kind in "iu"
            and selection.size
            and selection.min() >= 0
            and selection.max() < count
        ):
            return np.unique(selection).astype(np.int64)
        raise InputError(
            f"a subgraph needs one or more indices from 0 to {count - 1:,}, or a mask over all "
            "nodes. To choose by label, pass np.isin(network.labels, labels)."
        )

    def to_frame(self) -> pd.DataFrame:
        """One row for each edge: `source`, `target` and, if there are weights, `weight`."""
        import pandas as pd

        ties = self.ties()
        columns = {"source": self.labels[ties.sources], "target": self.labels[ties.targets]}
        return pd.DataFrame(
            columns if ties.weights is None else {**columns, "weight": ties.weights}
        )

    def to_networkx(self) -> nx.Graph[Any]:
        """A Graph or DiGraph, with `weight` on its edges and `type` on its nodes if there are any.

        The types of a two-mode network are in `bipartite` instead, as networkx expects.
        """
        import networkx as nx

        graph: nx.Graph[Any] = nx.DiGraph() if self.directed else nx.Graph()
        nodes, ties = self.labels[self.node_order].tolist(), self.ties()
        graph.add_nodes_from(nodes)
        if self.types is not None:
            types = dict(zip(nodes, self.types[self.node_order].tolist(), strict=True))
            nx.set_node_attributes(graph, types, "bipartite" if self.two_mode else "type")
        endpoints = self.labels[ties.sources].tolist(), self.labels[ties.targets].tolist()
        if ties.weights is None:
            graph.add_edges_from(zip(*endpoints, strict=True))
        else:
            graph.add_weighted_edges_from(zip(*endpoints, ties.weights.tolist(), strict=True))
        return graph

    def to_igraph(self) -> igraph.Graph:
        """An igraph graph with the labels in `name`, and `weight` and `type` if there are any."""
        import igraph

        ties = self.ties()
        edges = np.argsort(self.node_order)[np.column_stack([ties.sources, ties.targets])]
        names = {"name": self.labels[self.node_order].tolist()}
        graph = igraph.Graph(self.node_count, edges, self.directed, vertex_attrs=names)
        if ties.weights is not None:
            graph.es["weight"] = ties.weights.tolist()
        if self.types is not None:
            graph.vs["type"] = self.types[self.node_order].tolist()
        return graph

    @property
    def two_mode(self) -> bool:
        """Whether the nodes have two types, and every edge joins one of each."""
        if self.types is None or self.types.max() != 1:
            return False
        return bool(np.all(np.repeat(self.types, self.degrees) != self.types[self.indices]))

    def __repr__(self) -> str:
        traits = ", directed" * self.directed + ", weighted" * self.weighted
        return f"Network({self.node_count:,} nodes, {self.directed_edge_count:,} edges{traits})"


def to_unlabelled_igraph(network: Network) -> igraph.Graph:
    """Convert the simple graph to igraph, without labels or attributes."""
    import igraph

    # igraph turns an array into a list of lists, which takes twice as long as these pairs.
    sources, targets = network.edges()
    return igraph.Graph(network.node_count, zip(sources.data, targets.data, strict=True))
