"""The tables about groups and unclustered nodes, against networkx."""

import math
from collections import Counter

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk

NODE_COUNT = 40
cases = st.tuples(st.integers(0, 1000), st.integers(2, 30))


def generate_case(seed, group_count):
    rng, graph = np.random.default_rng(seed), nx.gnm_random_graph(NODE_COUNT, 90, seed=seed)
    nx.set_edge_attributes(graph, {edge: rng.random() + 0.1 for edge in graph.edges}, "weight")
    sources, targets, weights = zip(*graph.edges(data="weight"), strict=True)
    network = wk.Network.from_indices(sources, targets, np.arange(NODE_COUNT), weights=weights)
    ids = rng.integers(group_count, size=NODE_COUNT).tolist()
    sets = {name: {node for node in graph if ids[node] == name} for name in ids}
    return graph, network, ids, {name: nodes for name, nodes in sets.items() if len(nodes) > 1}


@given(cases)
def test_central_members_and_neighbours_match_networkx(case):
    graph, network, ids, sets = generate_case(*case)
    table = wk.group_table(network, ids)
    assert list(table["size"]) == sorted(map(len, sets.values()), reverse=True)
    for row in table.itertuples():
        nodes = sets[row.cluster_id]
        inner = graph.subgraph(nodes)
        central = sorted(nodes, key=lambda node: (-inner.degree(node, "weight"), node))[:5]
        assert row.central_members == ", ".join(map(str, central))
        shared = {name: nx.cut_size(graph, nodes, sets[name], "weight") for name in sets}
        others = [name for name in sets if shared[name] and name != row.cluster_id]
        assert row.neighbours == ", ".join(map(str, sorted(others, key=shared.get)[::-1][:3]))
        assert row.minimum_cut == nx.edge_connectivity(inner)


@given(cases)
def test_unclustered_reasons_match_brute_force(case):
    graph, network, ids, sets = generate_case(*case)
    table = wk.unclustered_nodes(network, ids, threshold="1log_3(n)")
    assert list(table.node_id) == [node for node in graph if ids[node] not in sets]
    for row in table.itertuples():
        edge_counts = Counter(ids[other] for other in graph[row.node_id] if ids[other] in sets)
        exceeds_threshold = any(
            k > math.log(len(sets[name]) + 1, 3) + 1e-9 for name, k in edge_counts.items()
        )
        expected_phrase = (
            "enough"
            if exceeds_threshold
            else "too few"
            if edge_counts
            else "none of"
            if row.degree
            else "no edges"
        )
        assert expected_phrase in row.reason
        assert row.edges_to_it == edge_counts[row.nearest_cluster]


def test_table_of_a_result_has_each_groups_stability():
    graph = nx.les_miserables_graph()
    result = wk.cluster(graph)
    table = wk.group_table(graph, result).set_index("kind")
    for kind, groups in (("community", result.communities), ("cluster", result.clustering)):
        rows, stability = table.loc[[kind]], getattr(result, f"{kind}_stability")
        assert len(rows) == groups.cluster_count and rows["stability"].min() < 1
        assert rows["stability"].tolist() == stability[rows["cluster_id"]].tolist()
