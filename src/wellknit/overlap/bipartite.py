"""The bipartiteness test."""

from .. import _native
from ..io.inputs import NetworkLike, as_network


def is_bipartite(network: NetworkLike) -> bool:
    """Whether the nodes fall into two sides with no edge inside either.

    Args:
        network: The network, in any form that `as_network` takes.

    >>> is_bipartite([(0, 1), (1, 2)]), is_bipartite([(0, 1), (1, 2), (2, 0)])
    (True, False)
    """
    graph = as_network(network, plain=True)
    return _native.find_sides(graph.indptr, graph.indices) is not None
