"""Sampling a network from a block model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from ..core.arrays import Floats, Indices, Offsets
from ..core.clustering import Clustering
from ..core.network import Network
from ..generators.generated import Generated
from ..runtime.errors import InputError
from ..runtime.memory import require_memory
from ..runtime.progress import show_progress
from ..runtime.seeds import validate_seed
from .probabilities import as_parameters

MAX_NODES = 2**31 - 1  # nodes are 32-bit
BYTES_PER_ITEM = 48  # the peak for a node or an edge, from sampling to the written file


@dataclass(frozen=True)
class Rectangles:
    """The parts of the adjacency matrix with one probability, once nodes are sorted by block."""

    bounds: Offsets  # four rows: row begin, row end, column begin, column end
    probabilities: Floats

    @classmethod
    def from_planted(cls, sizes: Offsets, p_in: float, p_out: float) -> Rectangles:
        """Build two rectangles per block: with itself, and with all later nodes."""
        stops = np.cumsum(sizes)
        begins = stops - sizes
        within = [begins, stops, begins, stops]
        between = [begins, stops, stops, np.full_like(stops, sizes.sum())]
        return cls(np.hstack([within, between]), np.repeat([p_in, p_out], len(sizes)).astype(float))

    @classmethod
    def from_blocks(cls, sizes: Offsets, rows: Offsets, columns: Offsets, p: Floats) -> Rectangles:
        stops = np.cumsum(sizes)
        begins = stops - sizes
        return cls(np.array([begins[rows], stops[rows], begins[columns], stops[columns]]), p)

    @property
    def expected_edges(self) -> float:
        top, bottom, left, right = self.bounds
        pairs = (bottom - top) * np.where(top == left, (right - left - 1) / 2, right - left)
        return float(np.sum(pairs * self.probabilities))

    def sample_edges(self, seed: int, progress: bool = False) -> tuple[Indices, Indices]:
        model = self.bounds, self.probabilities, round(self.expected_edges)
        with show_progress("sampling", progress) as on_progress:
            return _native.sample_rectangles(*model, validate_seed(seed), on_progress)


def sample_sbm(
    sizes: Sequence[int], probabilities: ArrayLike, *, seed: int = 0, progress: bool = False
) -> Generated:
    """Sample a network with blocks of these sizes, in time linear in its nodes and edges.

    Args:
        sizes: The number of nodes in each block. Nodes are numbered from 0, block after block.
        probabilities: `(p_in, p_out)`, or a symmetric matrix with a row for each block.
        seed: The random seed, which determines the network.
        progress: Whether to show a progress bar on a terminal.

    >>> sample_sbm([3, 4], (1, 0)).network
    Network(7 nodes, 9 edges)
    """
    block_sizes = _as_sizes(sizes)
    p = as_parameters(probabilities, len(block_sizes))
    if p.ndim == 1:
        rectangles = Rectangles.from_planted(block_sizes, *p)
    else:
        rows, columns = np.nonzero(np.triu(p))
        rectangles = Rectangles.from_blocks(block_sizes, rows, columns, p[rows, columns])
    node_count, expected_edge_count = int(block_sizes.sum()), rectangles.expected_edges
    require_memory(
        (node_count + expected_edge_count) * BYTES_PER_ITEM,
        f"this model has {node_count:,} nodes and about {expected_edge_count:,.0f} edges",
        "Lower the sizes or the probabilities.",
    )
    network = Network.from_indices(*rectangles.sample_edges(seed, progress), np.arange(node_count))
    truth = Clustering(network, np.repeat(np.arange(len(block_sizes), dtype=np.int32), block_sizes))
    report = {
        "nodes": node_count,
        "edges": network.edge_count,
        "expected_edges": expected_edge_count,
        "blocks": len(block_sizes),
    }
    return Generated(network, truth, report)


def _as_sizes(sizes: Sequence[int]) -> Offsets:
    array = np.asarray(sizes)
    if array.ndim != 1 or array.dtype.kind not in "iu" or not array.size or array.min() < 1:
        raise InputError("the block sizes must be a list of integers, each 1 or more")
    if array.sum(dtype=float) > MAX_NODES:
        raise InputError(f"the block sizes add up to more than the limit of {MAX_NODES:,} nodes")
    return array.astype(np.int64)
