"""The table of groups, for a clustering, a result of `cluster` or link communities."""

from functools import partial

import numpy as np
import pandas as pd

from ..connectivity.profiles import profile
from ..connectivity.threshold import DEFAULT_THRESHOLD, ThresholdLike
from ..core.arrays import Floats
from ..core.clustering import Clustering
from ..core.network import Network
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..overlap.links import LinkCommunities
from ..scores.groups import (
    NEIGHBOUR_COUNT,
    NO_INDEX,
    describe_groups,
    join_names,
    select_top_items,
    take_or_default,
)
from ..scores.inputs import as_groups
from .result import Clustered


def group_table(
    network: NetworkLike,
    clustering: Clustered | ClusteringLike | LinkCommunities,
    *,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    threads: int | None = None,
) -> pd.DataFrame:
    """Return a row for each group of two nodes or more, the largest first.

    The columns are those of `Profile.to_frame`, then `central_members`, the five nodes with the
    most edges (or weight) inside the group, and `neighbours`, the three groups that share the most
    with it.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: Groups in any form that `as_clustering` takes, link communities, or a result of
            `cluster`. A result gives its communities and then its clusters, with the columns
            `kind` and, from `auto`, `stability`.
        threshold: What a group's minimum cut must exceed for it to be well connected.
        threads: How many threads find the cuts. By default, all cores.

    >>> edges = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")]
    >>> table = group_table(edges, {"left": ["a", "b", "c"], "right": ["d", "e"]})
    >>> table[["cluster_id", "size", "minimum_cut", "central_members", "neighbours"]]
      cluster_id  size  minimum_cut central_members neighbours
    0       left     3            1         b, a, c      right
    1      right     2            1            d, e       left
    """
    graph = as_network(network)
    build_table = partial(_build_table, threshold=threshold, threads=threads)
    if isinstance(clustering, LinkCommunities):
        as_groups(clustering, graph)  # raises if they are of another network
        table = _correct_for_overlap(build_table(_split_nodes(clustering)), clustering)
    elif isinstance(clustering, Clustered):
        kinds = {
            "community": (clustering.communities, clustering.community_stability),
            "cluster": (clustering.clustering, clustering.cluster_stability),
        }
        tables = {
            kind: build_table(as_clustering(groups, graph), stability)
            for kind, (groups, stability) in kinds.items()
            if groups is not None
        }
        table = pd.concat(tables, names=["kind"]).reset_index("kind")
    else:
        table = build_table(as_clustering(clustering, graph))
    return table.reset_index(drop=True)


def _build_table(
    groups: Clustering,
    stability: Floats | None = None,
    *,
    threshold: ThresholdLike,
    threads: int | None,
) -> pd.DataFrame:
    connectivity = profile(groups.network, groups, threshold=threshold, threads=threads)
    table, neighbours = describe_groups(connectivity, threads)
    table["neighbours"] = join_names(groups.cluster_names, neighbours)
    return table if stability is None else table.assign(stability=stability[table.index])


def _split_nodes(links: LinkCommunities) -> Clustering:
    """Copy each node once per community, so that the communities partition the copies."""
    if not links.community_count:
        return Clustering.from_ids(links.network, np.arange(links.network.node_count))
    nodes, communities, _ = links.get_membership_arrays()
    codes = np.stack(links.network.edges()).astype(np.int64) * links.community_count
    sources, targets = np.searchsorted(
        nodes * links.community_count + communities, codes + links.community
    )
    network = Network.from_indices(sources, targets, links.network.keys[nodes])
    return Clustering(network, communities.astype(np.int32))


def _correct_for_overlap(table: pd.DataFrame, links: LinkCommunities) -> pd.DataFrame:
    """Recompute the columns that depend on edges outside a community, which its copy lacks."""
    incidence, degrees = links.to_cover().to_matrix(), links.network.degrees
    volumes = (incidence.T @ degrees)[table.index]
    smaller_volumes = np.minimum(volumes, degrees.sum() - volumes).clip(1)
    candidates = np.flatnonzero(links.sizes > 1)  # a single edge is not listed as a neighbour
    overlaps = (incidence.T @ incidence[:, candidates]).tocsr().sorted_indices().tocoo()
    is_other = overlaps.row != candidates[overlaps.col]
    best = select_top_items(
        overlaps.row[is_other], overlaps.data[is_other], links.community_count, NEIGHBOUR_COUNT
    )
    neighbours = take_or_default(candidates[overlaps.col[is_other]], best[table.index], NO_INDEX)
    return table.drop(columns="modularity").assign(
        conductance=(volumes - 2 * table["edges"]) / smaller_volumes,
        neighbours=join_names(np.arange(links.community_count), neighbours),
    )
