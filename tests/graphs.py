"""Networks for tests, built without the readers."""

import networkx as nx
import numpy as np

from wellknit import Network


def to_network(graph):
    """A networkx graph as a Network whose node i is the graph's i-th node."""
    edges = np.array(nx.convert_node_labels_to_integers(graph).edges, dtype=int).reshape(-1, 2)
    return Network.from_indices(edges[:, 0], edges[:, 1], np.arange(len(graph)))


def to_networkx(network):
    graph = nx.empty_graph(network.node_count)
    graph.add_edges_from(np.column_stack(network.edges()).tolist())
    return graph
