"""The network as `auto` sees it."""

from dataclasses import dataclass

import numpy as np

from .. import _native
from ..connectivity.treatments import cc
from ..core.arrays import Floats, Indices, Offsets
from ..core.clustering import Clustering
from ..core.network import Network
from ..runtime.errors import InputError


@dataclass(frozen=True, eq=False)
class OrderedGraph:
    """An undirected copy whose node order follows from the structure, not from the labels.

    Attributes:
        network: the original.
        new_index: the index in the copy of each of its nodes.
        copy: the edges of positive weight.
        weights: one for each of `copy.indices`, summed over both directions; empty if all are 1.
        seed: that of every step.
        thread_count: that of every step.
    """

    network: Network
    new_index: Indices
    copy: Network
    weights: Floats
    seed: int
    thread_count: int

    @classmethod
    def from_network(cls, network: Network, seed: int, thread_count: int) -> OrderedGraph:
        edges, simple = network.ties(), network
        sources, targets, weights = edges.sources, edges.targets, edges.weights
        if weights is not None and weights.min(initial=0) < 0:
            if weights.max() < 0:
                raise InputError("every weight is negative, so auto has no edge; use --method sbm")
            kept = weights > 0
            sources, targets, weights = sources[kept], targets[kept], weights[kept]
            simple = network.with_edges(sources, targets)
        nodes = np.arange(network.node_count, dtype=np.int32)
        new_index = np.empty_like(nodes)
        new_index[_native.order_nodes(simple.indptr, simple.indices)] = nodes
        sources, targets = new_index[sources], new_index[targets]
        arc_weights = np.empty(0)
        if weights is not None or network.directed:
            arcs = np.r_[sources, targets].astype(np.int64) << 32 | np.r_[targets, sources]
            indices = np.unique(arcs, return_inverse=True)[1]
            sums = np.bincount(indices, None if weights is None else np.tile(weights, 2))
            arc_weights = sums.clip(1e-300, 1e300)  # so that no strength overflows
        copy = Network.from_indices(sources, targets, nodes, threads=thread_count)
        return cls(network, new_index, copy, arc_weights, seed, thread_count)

    @property
    def arguments(self) -> tuple[Offsets, Indices, Floats, int, int]:
        """The first argument of the native steps."""
        return self.copy.indptr, self.copy.indices, self.weights, self.seed, self.thread_count

    def intersect(self, *labellings: Indices) -> Indices:
        """Return the connected parts of the common refinement, or the components if given none."""
        labels = _native.intersect_partitions([np.zeros_like(self.new_index), *labellings])
        return cc(self.copy, Clustering(self.copy, labels), threads=self.thread_count).membership

    def to_clustering(self, labels: Indices) -> Clustering:
        """Return a labelling of the copy as a clustering of the original."""
        return Clustering.from_ids(self.network, labels[self.new_index])
