"""The projection of a two-mode network onto one of its sides."""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy.sparse import csr_array

from .. import _native
from ..core.arrays import Indices, Mask
from ..core.labels import find_indices, to_column
from ..core.network import Network
from ..io.inputs import NetworkLike, as_network
from ..runtime.errors import InputError
from ..runtime.memory import fits_in_memory, require_memory

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)

Side = Literal["first", "second"]

BYTES_PER_EDGE = 80  # peak memory from the matrix product to the written table, with a margin
SAMPLE_SIZE = 64  # nodes; estimates the edge count to within about 25%


@dataclass(frozen=True, eq=False, repr=False)
class Projection:
    """One side's nodes, joined where they share a neighbour in the two-mode network.

    Attributes:
        network: The projection.
        shared_neighbours: For each of `network.edges()`, how many neighbours its endpoints share.
        two_mode: The network that was projected.
        kept: Which nodes of `two_mode` are those of `network`.

    >>> project([("ann", "choir"), ("bo", "choir")]).shared_neighbours.tolist()
    [1]
    """

    network: Network
    shared_neighbours: Indices
    two_mode: Network
    kept: Mask

    def to_frame(self) -> pd.DataFrame:
        """One row for each edge: `source`, `target`, `shared_neighbours`."""
        return self.network.to_frame().assign(shared_neighbours=self.shared_neighbours)

    def __repr__(self) -> str:
        return f"Projection({self.network.node_count:,} nodes, {self.network.edge_count:,} edges)"


def project(network: NetworkLike, onto: Side | Collection[Any] = "first") -> Projection:
    """Join the nodes of one side that share a neighbour, and count the neighbours they share.

    Args:
        network: A two-mode network, in any form that `as_network` takes.
        onto: "first" or "second", for the columns of an edge list or for the values 0 and 1 of
            networkx's `bipartite` attribute, or else the labels of the side's nodes.

    >>> project([("ann", "choir"), ("bo", "choir"), ("bo", "chess")], ["ann", "bo"]).to_frame()
      source target  shared_neighbours
    0    ann     bo                  1
    """
    graph = as_network(network, plain=True)
    is_selected = _select_side(graph, onto)
    incidence = _build_adjacency_matrix(graph)[np.flatnonzero(is_selected)]
    transposed = incidence.T.tocsr()
    _check_projection_memory(incidence, transposed)
    # The product is symmetric, so a change of format keeps its rows, and sorts them in linear time.
    product = (incidence @ transposed).tocsc()
    row_lengths = np.diff(product.indptr)
    rows = np.repeat(np.arange(len(row_lengths), dtype=np.int32), row_lengths)
    indices = product.indices.astype(np.int32, copy=False)
    indptr = product.indptr - np.append(0, np.cumsum(row_lengths > 0))  # without the diagonal
    projected = Network(indptr, indices[rows != indices], graph.keys[is_selected], file=graph.file)
    return Projection(projected, product.data[rows < indices], graph, is_selected)


def _build_adjacency_matrix(graph: Network) -> csr_array:
    ones = np.ones(len(graph.indices), np.int32)
    return csr_array((ones, graph.indices, graph.indptr), shape=(graph.node_count,) * 2)


def _select_side(graph: Network, onto: Side | Collection[Any]) -> Mask:
    if not isinstance(onto, str):
        is_selected = _select_labels(graph, list(onto))
    elif onto in ("first", "second"):
        is_selected = _find_first_side(graph) ^ (onto == "second")
    else:
        raise InputError(f'project onto "first", "second" or a collection of nodes, not "{onto}"')
    if (
        same_side := np.flatnonzero(
            np.repeat(is_selected, graph.degrees) == is_selected.take(graph.indices)
        )
    ).size:
        source = np.searchsorted(graph.indptr, same_side[0], side="right") - 1
        source_label, target_label = graph.labels[[source, graph.indices[same_side[0]]]]
        raise InputError(
            f'"{source_label}" and "{target_label}" are on the same side, but an edge joins them'
        )
    return is_selected


def _select_labels(graph: Network, labels: list[Any]) -> Mask:
    nodes = find_indices(to_column(labels), to_column(graph.keys))
    if (unknown := np.flatnonzero(nodes < 0)).size:
        raise InputError(f"node {labels[unknown[0]]!r} is not in the network")
    return np.bincount(nodes, minlength=graph.node_count) > 0


def _find_first_side(graph: Network) -> Mask:
    """Return the mask of the declared first side, or else of the side with the lowest label."""
    if graph.sides is not None:
        return np.asarray(graph.sides == 0)
    from scipy.sparse.csgraph import connected_components

    name = graph.file or "the network"
    sides = _native.find_sides(graph.indptr, graph.indices)
    if graph.dropped_loops or sides is None:
        raise InputError(
            f"{name} is not bipartite: it has a loop or a cycle of odd length. "
            "If its two columns use the same ids for different things, read it with --bipartite."
        )
    if (
        connected_components(_build_adjacency_matrix(graph), directed=False, return_labels=False)
        > 1
    ):
        raise InputError(
            f"{name} is not connected, so its edges do not tell which nodes are on the same side. "
            "Keep each side in a column of its own or, in Python, list the nodes to project onto."
        )
    logger.warning('%s does not name its sides; the first is that of "%s"', name, graph.keys[0])
    return np.asarray(sides == 0)


def _check_projection_memory(incidence: csr_array, transposed: csr_array) -> None:
    """Estimate the projection's edge count from sampled two-step walks, and check that it fits."""
    walks = incidence @ (np.diff(transposed.indptr) - 1.0)
    total = float(walks.sum())
    if fits_in_memory(total / 2 * BYTES_PER_EDGE):
        return
    quantiles = (np.arange(SAMPLE_SIZE) + 0.5) * total / SAMPLE_SIZE
    sample = np.searchsorted(np.cumsum(walks), quantiles)
    neighbour_counts = np.diff((incidence[sample] @ transposed).indptr) - 1
    edge_count = total * float(np.mean(neighbour_counts / walks[sample])) / 2
    require_memory(
        edge_count * BYTES_PER_EDGE,
        f"the projection has about {edge_count:,.0f} edges",
        "Project onto the other side, or first remove its nodes of highest degree.",
    )
