"""Seeded graphs whose minimum cuts are many, nested, crossing or smaller than every degree."""

import random

import networkx as nx


def expand_to_cliques(rng, skeleton, edge_multiplicity, max_size):
    """Replace each node of `skeleton` by a clique, and each edge by `edge_multiplicity` edges."""
    graph, members = nx.Graph(), {}
    for node in skeleton:
        size = rng.choice([1, rng.randint(2, max_size), max_size])
        members[node] = [(node, i) for i in range(size)]
        graph.update(nx.complete_graph(members[node]))
    for a, b in skeleton.edges:
        for _ in range(edge_multiplicity):
            graph.add_edge(rng.choice(members[a]), rng.choice(members[b]))
    return graph


def make_cactus(rng, n):
    graph = nx.empty_graph(1)
    while len(graph) < n:
        cycle_nodes = range(len(graph), len(graph) + rng.randint(2, 2 + n // 3))
        nx.add_cycle(graph, [rng.randrange(len(graph)), *cycle_nodes])
    return graph


def make_core_periphery(rng, n):
    """Attach each later node to a clique by a few edges, so that removals cascade."""
    graph = nx.complete_graph(3 + n // 8)
    for v in range(len(graph), n):
        window = rng.choice([3, v])
        graph.add_edges_from((v, v - 1 - rng.randrange(window)) for _ in range(rng.randint(1, 4)))
    return graph


def remove_random_edges(rng, graph):
    graph.remove_edges_from(rng.sample(sorted(graph.edges), rng.randint(0, len(graph) // 8)))
    return graph


SHAPES = {
    "tree": lambda rng, n: nx.random_labeled_tree(n, seed=rng),
    "cycle": lambda rng, n: nx.cycle_graph(n),
    "cactus": make_cactus,
    "core-periphery": make_core_periphery,
    "sparse": lambda rng, n: nx.gnm_random_graph(n, int(n * rng.uniform(1, 3)), seed=rng),
    "dense": lambda rng, n: nx.gnp_random_graph(min(n, 24), rng.uniform(0.3, 1), seed=rng),
    "regular": lambda rng, n: nx.random_regular_graph(rng.choice([3, 4]), n + n % 2, seed=rng),
    "power law": lambda rng, n: nx.barabasi_albert_graph(n, 2, seed=rng),
    "grid": lambda rng, n: remove_random_edges(
        rng, nx.grid_2d_graph(k := rng.randint(2, 5), 1 + n // k)
    ),
    "ring lattice": lambda rng, n: remove_random_edges(
        rng, nx.watts_strogatz_graph(n, 4, 0.02, seed=rng)
    ),
    "circular ladder": lambda rng, n: nx.circular_ladder_graph(n // 2),
    "ring of cliques": lambda rng, n: expand_to_cliques(
        rng, nx.cycle_graph(2 + n // 4), rng.randint(1, 2), 6
    ),
    "cactus of cliques": lambda rng, n: expand_to_cliques(
        rng, make_cactus(rng, 2 + n // 5), rng.randint(1, 2), 6
    ),
    "clique of cliques": lambda rng, n: expand_to_cliques(
        rng, nx.complete_graph(rng.randint(3, 5)), 1, 7
    ),
    "star of cliques": lambda rng, n: expand_to_cliques(
        rng, nx.star_graph(2 + n // 4), rng.randint(2, 3), 6
    ),
    "ladder": lambda rng, n: remove_random_edges(rng, nx.ladder_graph(n // 2)),
    "joined cliques": lambda rng, n: expand_to_cliques(
        rng, nx.path_graph(2 + n // 6), rng.randint(1, 4), 7
    ),
}


def make_shape(name, n, seed):
    """Return the graph `name` with about `n` nodes (at least 6), randomly numbered from 0."""
    rng = random.Random(seed)
    graph = SHAPES[name](rng, n)
    new_ids = dict(zip(graph, rng.sample(range(len(graph)), len(graph)), strict=True))
    shuffled = nx.empty_graph(len(graph))
    shuffled.add_edges_from((new_ids[u], new_ids[v]) for u, v in graph.edges)
    return shuffled
