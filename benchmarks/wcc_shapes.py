"""Networks with about a given number of edges, each with a clustering, for wcc_scaling.py."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

import wellknit as wk

type Nodes = NDArray[np.int64]
type Edges = tuple[Nodes, Nodes]

CLIQUE_SIZE = 8  # one such clique is well connected, but two joined ones are not
BLOCK_SIZE = 500  # mean size of the planted clusters


def _concatenate_edges(*parts: Edges) -> Edges:
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def _make_lattice(row_count: int, column_count: int) -> Edges:
    nodes = np.arange(row_count * column_count).reshape(row_count, column_count)
    horizontal = nodes[:, :-1].ravel(), nodes[:, 1:].ravel()
    return _concatenate_edges(horizontal, (nodes[:-1].ravel(), nodes[1:].ravel()))


def make_path(edge_count: int) -> Edges:
    return _make_lattice(1, edge_count + 1)


def make_cycle(edge_count: int) -> Edges:
    return np.arange(edge_count), np.roll(np.arange(edge_count), 1)


def make_star(edge_count: int) -> Edges:
    return np.zeros(edge_count, np.int64), np.arange(1, edge_count + 1)


def make_grid(edge_count: int) -> Edges:
    return _make_lattice(math.isqrt(edge_count // 2), math.isqrt(edge_count // 2))


def make_ladder(edge_count: int) -> Edges:
    return _make_lattice(edge_count // 3, 2)


def make_ring_of_cliques(edge_count: int) -> Edges:
    sources, targets = np.triu_indices(CLIQUE_SIZE, 1)
    starts = CLIQUE_SIZE * np.arange(edge_count // (len(sources) + 1))
    internal = np.add.outer(starts, sources).ravel(), np.add.outer(starts, targets).ravel()
    return _concatenate_edges(internal, (starts, np.roll(starts, 1) + 1))


def make_core_periphery(edge_count: int) -> Edges:
    """Half of the edges form a core of mean degree 40. Other nodes link to 1 to 3 earlier ones."""
    rng, core_size = np.random.default_rng(0), edge_count // 40
    periphery = np.repeat(
        core_size + np.arange(edge_count // 4), rng.integers(1, 4, edge_count // 4)
    )
    internal = (
        rng.integers(core_size, size=edge_count // 2),
        rng.integers(core_size, size=edge_count // 2),
    )
    return _concatenate_edges(internal, (periphery, rng.integers(periphery)))


def make_power_law(edge_count: int) -> Edges:
    """A Chung-Lu graph with degree exponent 2.5 and mean degree 4."""
    endpoints = (edge_count // 2 * np.random.default_rng(0).random((2, edge_count)) ** 3).astype(
        np.int64
    )
    return endpoints[0], endpoints[1]


def make_sparse_expander(edge_count: int) -> Edges:
    """A random graph of mean degree 10, just enough for a well-connected core."""
    endpoints = np.random.default_rng(0).integers(edge_count // 5, size=(2, edge_count))
    return endpoints[0], endpoints[1]


def make_lfr(edge_count: int) -> Edges:
    """Mean degree 10. Two thirds of the nodes are peeled off, in cascades."""
    parameters = wk.LfrParameters(edge_count // 5, 10, 500, 0.3, 2.5, 2, 10, 1000)
    sources, targets = wk.lfr(parameters).network.edges()
    return sources.astype(np.int64), targets.astype(np.int64)


def make_street_map(edge_count: int) -> Edges:
    """A grid without a quarter of its edges."""
    sources, targets = make_grid(edge_count * 4 // 3)
    is_retained = np.random.default_rng(0).random(len(sources)) < 3 / 4
    return sources[is_retained], targets[is_retained]


def make_ring_lattice(edge_count: int) -> Edges:
    """A cycle in which each node is also joined to the node two steps ahead."""
    sources, targets = make_cycle(edge_count // 2)
    return _concatenate_edges((sources, targets), (sources, np.roll(targets, 1)))


def make_geometric(edge_count: int) -> Edges:
    """Random points in a square, joined within the radius that gives a mean degree of 8."""
    node_count = edge_count // 4
    tree = KDTree(np.random.default_rng(0).random((node_count, 2)))
    sources, targets = tree.query_pairs(
        math.sqrt(8 / math.pi / node_count), output_type="ndarray"
    ).T
    return sources, targets


def make_nearest_neighbours(edge_count: int) -> Edges:
    """Random points in a square, each joined to its 30 nearest."""
    points = np.random.default_rng(0).random((edge_count // 17, 2))
    nearest = KDTree(points).query(points, 31)[1][:, 1:]
    return np.repeat(np.arange(len(points)), 30), nearest.ravel()


def make_dense(edge_count: int) -> Edges:
    """A random graph with 16% of all pairs: 5,000 nodes at two million edges."""
    sources, targets = np.triu_indices(round(math.sqrt(edge_count / 0.08)), 1)
    is_retained = np.random.default_rng(0).random(len(sources)) < 0.16
    return sources[is_retained], targets[is_retained]


def make_single_cluster(shape: Callable[[int], Edges], edge_count: int) -> wk.Clustering:
    sources, targets = shape(edge_count)
    nodes = np.arange(max(sources.max(), targets.max()) + 1)
    return wk.Clustering.from_ids(wk.Network.from_indices(sources, targets, nodes), 0 * nodes)


def make_many_clusters(edge_count: int) -> wk.Clustering:
    """Planted clusters with skewed degrees of mean 12, and a third of the edges between them."""
    rng = np.random.default_rng(0)
    block_count = edge_count // (6 * BLOCK_SIZE)
    block = rng.integers(block_count, size=edge_count)
    other = np.where(
        rng.random(edge_count) < 1 / 3, rng.integers(block_count, size=edge_count), block
    )
    new_ids = rng.permutation(block_count * BLOCK_SIZE)
    sources, targets = (
        new_ids[BLOCK_SIZE * side + (BLOCK_SIZE * rng.random(edge_count) ** 2).astype(np.int64)]
        for side in (block, other)
    )
    network = wk.Network.from_indices(sources, targets, np.arange(len(new_ids)))
    return wk.Clustering.from_ids(network, np.argsort(new_ids) // BLOCK_SIZE)


HARD_SHAPES = (
    make_path,
    make_cycle,
    make_star,
    make_grid,
    make_ladder,
    make_ring_of_cliques,
    make_core_periphery,
    make_power_law,
    make_sparse_expander,
)
# Their connectivity certificates are long paths, so they are run at a tenth of the size.
SLOW_SHAPES = (make_street_map, make_ring_lattice, make_geometric, make_nearest_neighbours)
# Those that are timed on two threads.
PARALLEL_SHAPES = (
    make_sparse_expander,
    make_power_law,
    make_lfr,
    make_core_periphery,
    make_street_map,
    make_geometric,
)
# The default threshold would not split the nearest-neighbour graph.
THRESHOLDS = {make_nearest_neighbours: "0.2n^0.5"}
