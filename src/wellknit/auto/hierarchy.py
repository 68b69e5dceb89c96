"""Finer and coarser groupings than the communities. All are labellings of an `OrderedGraph`."""

from collections.abc import Iterator

import numpy as np

from .. import _native
from ..core.arrays import Indices
from ..core.numbering import number_by_first
from ..runtime.errors import InputError
from .graph import OrderedGraph

MIN_BRANCHING = 1.5  # the smallest ratio between the group counts of consecutive levels
MIN_COMPONENT_FRACTION = 0.1  # of a mean community; a smaller component does not count as one


def build_levels(graph: OrderedGraph, clusters: Indices, communities: Indices) -> list[Indices]:
    """Return nested levels above `clusters`, finest first, with `communities` among them."""
    components = graph.intersect()

    def count_parts(labels: Indices) -> int:
        """Count the groups that are not whole components."""
        counts = np.bincount(components[np.unique(labels, return_index=True)[1]])
        return int(counts[counts > 1].sum())

    levels, max_count = [communities], count_parts(clusters) / MIN_BRANCHING
    for resolution in _list_resolutions(graph):
        level = _native.find_level(graph.arguments, clusters, levels[0], resolution)
        if count_parts(level) > max_count:
            break
        if count_parts(level) >= max(MIN_BRANCHING * count_parts(levels[0]), 2):
            levels.insert(0, level)
    while (count := count_parts(levels[-1])) > 2:
        group_count = len(np.unique(levels[-1])) - count + int(count / MIN_BRANCHING)
        levels.append(_native.merge_to_count(graph.arguments, levels[-1], group_count))
    return levels


def select_count(
    graph: OrderedGraph, clusters: Indices, communities: Indices, count: int
) -> tuple[Indices, float | None]:
    """Return `count` communities, small components aside, and the resolution that they needed."""
    components = graph.intersect()
    sizes = np.bincount(components)
    min_size = min(MIN_COMPONENT_FRACTION * int(sizes[sizes > 1].sum()) / count, int(sizes.max()))
    is_small = sizes < max(min_size, 2)
    small_count, max_count = int(is_small.sum()), 0
    for labels, resolution in _refine_repeatedly(graph, clusters, communities):
        labels = number_by_first(np.where(is_small[components], ~components, labels))
        max_count = max(max_count, int(labels.max()) + 1 - small_count)
        if max(max_count, 1) >= count:
            return _native.merge_to_count(graph.arguments, labels, count + small_count), resolution
    raise InputError(
        f"the network has no {count:,} communities in which every node has a neighbour; "
        f"ask for at most {max(max_count, 1):,}"
    )


def _refine_repeatedly(
    graph: OrderedGraph, clusters: Indices, communities: Indices
) -> Iterator[tuple[Indices, float | None]]:
    """Yield ever more groups: of whole clusters, then of nodes, then from a maximum matching."""
    yield communities, None
    nodes = np.arange(len(clusters), dtype=np.int32)
    for units in (graph.intersect(clusters, communities), nodes):
        for resolution in _list_resolutions(graph):
            communities = _native.find_level(graph.arguments, units, communities, resolution)
            yield communities, resolution
    mates = _native.find_maximum_matching(graph.copy.indptr, graph.copy.indices)
    pairs = np.where(mates < 0, nodes, np.minimum(mates, nodes))
    yield _native.merge_to_count(graph.arguments, pairs, len(nodes)), len(nodes)


def _list_resolutions(graph: OrderedGraph) -> list[float]:
    """Return the powers of two from 1/32 up to the node count."""
    return [2.0**exponent for exponent in range(-5, graph.copy.node_count.bit_length())]
