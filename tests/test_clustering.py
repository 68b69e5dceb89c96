"""The container protocol of `Clustering`."""

import networkx as nx
import pytest

import wellknit as wk


def test_clustering_is_a_networkx_partition_and_looks_nodes_up():
    graph = nx.path_graph(5)
    clustering = wk.as_clustering({0: "a", 1: "a", 2: "b", 3: "b"}, graph)
    assert list(clustering) == [{0, 1}, {2, 3}, {4}] and len(clustering) == 3
    assert nx.community.is_partition(graph, clustering)
    assert {node: clustering[node] for node in graph} == clustering.to_dict()
    assert clustering["2"] == "b"  # labels are matched by their text
    assert 4 in clustering and {0, 1} in clustering and 5 not in clustering
    with pytest.raises(KeyError):
        clustering[5]
