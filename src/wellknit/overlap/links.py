"""Link communities: clusters of edges, in which a node may belong to several."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _native
from ..core.arrays import Floats, Indices, Mask, Offsets
from ..core.cover import Cover
from ..core.network import Network
from ..core.numbering import find_roots, number_by_first
from ..io.inputs import NetworkLike, as_network
from ..io.text import FilePath, get_format_suffix
from ..io.writing.networks import write_edge_values, write_graphml
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from ..runtime.threads import resolve_thread_count

if TYPE_CHECKING:
    import pandas as pd

# Densities are accurate to a few ULPs, so two within this relative tolerance are equal.
DENSITY_TOLERANCE = 1e-14


@dataclass(frozen=True, eq=False, repr=False)
class LinkCommunities:
    """A community for each edge.

    Attributes:
        network: The network whose edges these are.
        community: The number of each edge's community, in the order of `network.edges()`.
        partition_density: From 0 if every community is a tree, to 1 if every one is a clique.
        threshold: Pairs of edges with this similarity or more are merged.
        next_merge: The highest similarity between two communities, or None if no two touch.
        thresholds: Every similarity at which the communities change, falling from 1.
        densities: The partition density at each of those.

    >>> links = link_communities([(0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (3, 4)])
    >>> links.community.tolist(), links.communities_per_node.tolist()
    ([0, 0, 0, 1, 1, 1], [1, 1, 2, 1, 1])
    """

    network: Network
    community: Indices
    partition_density: float
    threshold: float
    next_merge: float | None
    thresholds: Floats
    densities: Floats

    @property
    def sizes(self) -> Offsets:
        """The number of edges in each community."""
        return np.bincount(self.community)

    @property
    def community_count(self) -> int:
        """The number of communities, those of a single edge included."""
        return len(self.sizes)

    @property
    def communities_per_node(self) -> Offsets:
        """How many communities each node is in."""
        return np.bincount(self.get_membership_arrays()[0], minlength=self.network.node_count)

    def to_frame(self) -> pd.DataFrame:
        """One row for each edge: `source`, `target`, `community`."""
        return self.network.to_frame().assign(community=self.community)

    def memberships(self) -> pd.DataFrame:
        """A row for each community of each node: `node_id`, `community`, its `edges` there."""
        import pandas as pd

        nodes, communities, edges = self.get_membership_arrays()
        labels = self.network.labels[nodes]
        return pd.DataFrame({"node_id": labels, "community": communities, "edges": edges})

    def to_sets(self) -> list[set[Any]]:
        """The labels of the nodes in each community."""
        nodes, communities, _ = self.get_membership_arrays()
        sets: list[set[Any]] = [set() for _ in range(self.community_count)]
        for label, community in zip(self.network.labels[nodes].tolist(), communities, strict=True):
            sets[community].add(label)
        return sets

    def to_cover(self) -> Cover:
        """Return the communities as overlapping groups of nodes."""
        nodes, communities, _ = self.get_membership_arrays()
        return Cover(self.network, nodes, communities, np.arange(self.community_count))

    def curve(self) -> pd.DataFrame:
        """One row for each cut: `threshold`, `partition_density`."""
        import pandas as pd

        return pd.DataFrame({"threshold": self.thresholds, "partition_density": self.densities})

    def summary(self) -> dict[str, float | None]:
        """Return the summary fields that `wellknit links` prints."""
        return {
            "nodes": self.network.node_count,
            "edges": self.network.edge_count,
            "communities": self.community_count,
            "single_edge_communities": int(np.count_nonzero(self.sizes == 1)),
            "overlapping_nodes": int(np.count_nonzero(self.communities_per_node > 1)),
            "partition_density": self.partition_density,
            "threshold": self.threshold,
            "next_merge": self.next_merge,
        }

    def get_membership_arrays(self) -> tuple[Offsets, Offsets, Offsets]:
        """Return the columns of `memberships()` as arrays, with node indices for labels."""
        count = self.community_count
        codes = np.stack(self.network.edges()).astype(np.int64) * count + self.community
        distinct, edges = np.unique(codes, return_counts=True)
        return distinct // count, distinct % count, edges

    def __repr__(self) -> str:
        return (
            f"LinkCommunities({self.community_count:,} communities, "
            f"partition density {self.partition_density:.3f} at threshold {self.threshold:.3g})"
        )


def link_communities(
    network: NetworkLike,
    *,
    threshold: float | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> LinkCommunities:
    """Cluster the edges by single linkage (Ahn, Bagrow and Lehmann 2010).

    Two edges that meet are as similar as the closed neighbourhoods of their other endpoints, by the
    Jaccard index. Weights and direction are not used.

    Args:
        network: The network, in any form that `as_network` takes.
        threshold: All pairs of edges with this similarity or more merge. By default it is the one
            of highest partition density and, of several such, the lowest.
        threads: How many threads to use. By default, all cores.
        progress: Whether to show a progress bar on a terminal.

    >>> bow_tie = [(0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (3, 4)]
    >>> link_communities(bow_tie).to_sets()
    [{0, 1, 2}, {2, 3, 4}]
    """
    graph = as_network(network, plain=True)
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"threshold must be a similarity between 0 and 1, not {threshold}")
    with show_progress("link communities", progress) as report_progress:
        parents, similarities, thresholds, densities = _native.build_link_dendrogram(
            graph.indptr, graph.indices, resolve_thread_count(threads), report_progress
        )
    if threshold is None:
        threshold = thresholds[densities >= densities.max() * (1 - DENSITY_TOLERANCE)][-1]
    cut_index = np.count_nonzero(thresholds >= threshold) - 1
    return LinkCommunities(
        network=graph,
        community=_cut_dendrogram(parents, similarities >= threshold),
        partition_density=float(densities[cut_index]),
        threshold=float(threshold),
        next_merge=float(thresholds[cut_index + 1]) if cut_index + 1 < len(thresholds) else None,
        thresholds=thresholds,
        densities=densities,
    )


def write_link_communities(links: LinkCommunities, path: FilePath) -> None:
    """Write the table `source,target,community`, or GraphML for Gephi and Cytoscape.

    In GraphML each edge has its `community`. Each node has its `communities`, separated by
    spaces, and their `community_count`.

    Args:
        links: What `link_communities` returns.
        path: The file. It is CSV, unless its name ends in .tsv, .parquet, .xlsx or .graphml.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as directory:
    ...     write_link_communities(link_communities([(0, 1)]), f"{directory}/links.graphml")
    """
    if get_format_suffix(path) != ".graphml":
        write_edge_values(links.network, "community", links.community, path)
        return
    counts = links.communities_per_node
    per_node = np.split(links.get_membership_arrays()[1], np.cumsum(counts)[:-1])
    texts = np.array([" ".join(map(str, numbers.tolist())) for numbers in per_node], object)
    node_columns = {"communities": texts, "community_count": counts}
    write_graphml(links.network, None, path, node_columns, {"community": links.community})


def _cut_dendrogram(parents: Indices, merged: Mask) -> Indices:
    """Number the trees that the merged edges form, in the order of their first edges."""
    edges = np.arange(len(parents), dtype=np.int32)
    return number_by_first(find_roots(np.where(merged, parents, edges)))
