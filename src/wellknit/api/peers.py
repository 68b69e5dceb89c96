"""Leiden and Infomap, from their own libraries."""

import random

import numpy as np

from ..core.clustering import Clustering
from ..core.edges import Ties
from ..core.network import Network
from ..runtime.errors import InputError
from ..runtime.isolation import run_isolated

LEIDEN_ITERATIONS = 2  # the default of both igraph and leidenalg
INFOMAP_SEED_COUNT = 2**31 - 1  # Infomap takes a positive 32-bit seed
INFOMAP_MIN_CHILD_EDGE_COUNT = 10_000  # from this size it is worth a process of its own


def run_leiden(network: Network, objective: str, resolution: float, seed: int) -> Clustering:
    """igraph's Leiden, for "modularity" or "CPM", with the weights and direction."""
    import igraph

    edges = _get_nonnegative_edges(network, "Leiden")
    # igraph turns an array into a list of lists, which takes twice as long as these pairs.
    pairs = zip(edges.sources.data, edges.targets.data, strict=True)
    graph = igraph.Graph(network.node_count, pairs, directed=network.directed)
    weights = None if edges.weights is None else edges.weights.tolist()
    strengths = {}
    if network.directed and objective == "modularity" and network.edge_count:
        # igraph 1.0 takes the out-degrees for the in-degrees too, unless it is given both.
        out_strengths, in_strengths = (
            graph.strength(mode=mode, weights=weights) for mode in ("out", "in")
        )
        strengths = {"node_weights": out_strengths, "node_in_weights": in_strengths}
        objective, resolution = "CPM", resolution / sum(out_strengths)

    def run_search() -> list[int]:
        igraph.set_random_number_generator(random.Random(seed))  # one for all threads
        try:
            result = graph.community_leiden(
                objective,
                weights,
                resolution=resolution,
                n_iterations=LEIDEN_ITERATIONS,
                **strengths,
            )
        finally:
            igraph.set_random_number_generator(random)
        return list(result.membership)

    return Clustering.from_ids(network, run_isolated(run_search))


def run_infomap(network: Network, seed: int) -> Clustering:
    """The two-level map equation, with the weights and direction."""
    import infomap

    edges = _get_nonnegative_edges(network, "Infomap")
    weights = () if edges.weights is None else (edges.weights,)

    def run_search() -> dict[int, int]:
        graph = infomap.Network()  # quicker to set up than Infomap(), which matters to CM
        try:
            graph.add_links(np.column_stack((edges.sources, edges.targets, *weights)))
            options = infomap.Options(
                two_level=True,
                flow_model="directed" if network.directed else "undirected",
                seed=1 + seed % INFOMAP_SEED_COUNT,
                num_threads=1,
            )
            return dict(graph.run(options=options).modules())
        except RuntimeError as error:
            if "bad_alloc" in str(error):
                raise MemoryError from None
            raise

    # Infomap never sees a node without edges, so each starts with an id that no module has.
    ids = network.node_count + 1 + np.arange(network.node_count)
    if network.edge_count:
        # Where it runs out of memory inside an OpenMP region, it aborts the process.
        modules = run_isolated(
            run_search, in_child=network.edge_count >= INFOMAP_MIN_CHILD_EDGE_COUNT
        )
        ids[list(modules)] = list(modules.values())
    return Clustering.from_ids(network, ids)


def _get_nonnegative_edges(network: Network, method: str) -> Ties:
    edges = network.ties()
    if edges.weights is not None and edges.weights.min(initial=0) < 0:
        raise InputError(f"{method} takes no negative weights; use a block model, or --no-weights")
    return edges
