"""The validated inputs of a report."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..api.result import Clustered
from ..core.arrays import Floats
from ..core.clustering import Clustering
from ..core.network import Network
from ..core.numbering import number_by_first
from ..io.inputs import ClusteringLike, as_clustering
from ..plots.maps import MAX_CIRCLE_COUNT
from ..runtime.errors import InputError
from ..scores.metadata import read_metadata


@dataclass(frozen=True)
class ReportData:
    clusters: Clustering
    communities: Clustering | None
    levels: list[Clustering]
    confidence: Floats | None
    untreated: Clustering | None
    stability: dict[str, Floats]  # per group, for "cluster" and "community", where known

    @classmethod
    def from_inputs(
        cls,
        network: Network,
        result: Clustered | ClusteringLike,
        communities: ClusteringLike | None,
        levels: Sequence[ClusteringLike] | None,
        confidence: ArrayLike | None,
    ) -> ReportData:
        """Combine the arguments of `write_report`; a result of `cluster` supplies the defaults."""
        untreated, stability = None, {}
        if isinstance(result, Clustered):
            stability["cluster"] = result.cluster_stability
            stability["community"] = result.community_stability if communities is None else None
            communities = result.communities if communities is None else communities
            levels = result.levels if levels is None else levels
            confidence = result.confidence if confidence is None else confidence
            untreated, result = result.untreated, result.clustering
        clusters = as_clustering(result, network)
        level_clusterings = [as_clustering(level, network) for level in levels or ()]
        if communities is None:  # for a nested model, use the finest level that fits the map
            max_count = min(MAX_CIRCLE_COUNT, clusters.cluster_count - 1)
            communities = next(
                (level for level in level_clusterings[1:] if 1 < level.cluster_count <= max_count),
                None,
            )
        return cls(
            clusters,
            None if communities is None else as_clustering(communities, network),
            level_clusterings,
            None if confidence is None else _validate_confidence(confidence, network),
            untreated,
            {kind: values for kind, values in stability.items() if values is not None},
        )

    @property
    def top_groups(self) -> Clustering:
        """The groups that the map shows, and that give the colours."""
        return self.communities or self.clusters

    def get_hierarchy(self) -> dict[str, Clustering]:
        """Return the distinct partitions by name, finest first."""
        by_name = {f"level {number}": level for number, level in enumerate(self.levels)}
        by_name |= {"communities": self.communities} if self.communities else {}
        by_name["clusters"] = self.clusters
        distinct = {get_partition_key(level): name for name, level in by_name.items()}
        ordered = sorted(distinct.values(), key=lambda name: -len(by_name[name].sizes))
        return {name: by_name[name] for name in ordered}


def get_partition_key(groups: Clustering) -> bytes:
    """Return a key that is equal for clusterings that differ only in their numbering."""
    return number_by_first(groups.membership).tobytes()


def _validate_confidence(confidence: ArrayLike, network: Network) -> Floats:
    if isinstance(confidence, pd.Series):
        confidence = read_metadata(confidence.rename_axis("node_id"), network).iloc[:, 0]
    values = pd.to_numeric(pd.Series(np.ravel(confidence)), errors="coerce").to_numpy(float)
    if (
        values.shape != (network.node_count,)
        or not 0 <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= 1
    ):
        raise InputError("confidence must be a number from 0 to 1 for each node")
    return values
