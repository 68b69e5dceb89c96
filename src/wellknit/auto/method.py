"""The steps of `auto`, in order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import _native
from ..connectivity.threshold import DEFAULT_THRESHOLD, Threshold
from ..core.arrays import Floats, Indices
from ..core.clustering import Clustering
from ..core.network import Network
from ..runtime.progress import show_progress
from ..runtime.threads import resolve_thread_count
from .graph import OrderedGraph
from .hierarchy import build_levels, select_count

CLUSTER_RUN_COUNT = 6
COMMUNITY_RUN_COUNT = 12
CONFIDENCE_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Labellings of an `OrderedGraph`: a row for each run, and their consensus."""

    runs: Indices
    consensus: Indices

    @classmethod
    def from_native(cls, labels: Indices, run_count: int) -> Ensemble:
        rows = labels.reshape(run_count + 1, -1)
        return cls(rows[:-1], rows[-1])

    def compute_stability(self, graph: OrderedGraph, groups: Clustering) -> Floats:
        """Return each group's best Jaccard index in a run, as a mean over runs (Hennig 2007)."""
        labels = np.empty_like(self.consensus)
        labels[graph.new_index] = groups.membership
        best = np.zeros((len(self.runs), len(groups.sizes)))
        for run, row in zip(self.runs, best, strict=True):
            overlaps = _native.intersect_partitions([labels, run])
            shared = np.bincount(overlaps)[overlaps]
            np.maximum.at(
                row, labels, shared / (groups.sizes[labels] + np.bincount(run)[run] - shared)
            )
        return np.asarray(best.mean(axis=0))


@dataclass(frozen=True, eq=False)
class ClusterFit:
    """The clusters, from which communities at any resolution follow."""

    graph: OrderedGraph
    clusters: Ensemble
    is_structured: Indices  # 1 at the first node of each component that is not like a random graph
    effort: float

    def find_communities(self, resolution: float | None, count: int | None) -> Ensemble:
        """Return those at `resolution`, or `count` of them, or those that the data support."""
        if count is None:
            return self._default if resolution is None else self._sample(resolution)
        labels, resolution = self.select_count(count)
        return Ensemble(self.find_communities(resolution, None).runs, labels)

    def select_count(self, count: int) -> tuple[Indices, float | None]:
        """Return `count` communities and their resolution, without the runs for the confidence."""
        return select_count(self.graph, self.clusters.consensus, self._default.consensus, count)

    @cached_property
    def _default(self) -> Ensemble:
        return self._sample(None)

    def _sample(self, resolution: float | None) -> Ensemble:
        run_count = max(round(COMMUNITY_RUN_COUNT * self.effort), 6)
        run_count = run_count if resolution is None else run_count // 2
        arguments = self.graph.arguments, self.clusters.consensus, self.is_structured
        labels = _native.find_communities(*arguments, resolution, run_count)
        return Ensemble.from_native(labels, run_count)


@dataclass(frozen=True, eq=False)
class Structure:
    """The result of `auto`, before the treatment. `Clustered` describes the attributes."""

    fit: ClusterFit
    community_ensemble: Ensemble

    @cached_property
    def _cluster_labels(self) -> Indices:
        labellings = self.fit.clusters.consensus, self.community_ensemble.consensus
        return self.fit.graph.intersect(*labellings)

    @cached_property
    def clusters(self) -> Clustering:
        return self.fit.graph.to_clustering(self._cluster_labels)

    @cached_property
    def communities(self) -> Clustering:
        return self.fit.graph.to_clustering(self.community_ensemble.consensus)

    @cached_property
    def confidence(self) -> Floats:
        graph, ensemble = self.fit.graph, self.community_ensemble
        labels = graph.intersect(ensemble.consensus)
        values = _native.compute_confidence(graph.arguments, labels, list(ensemble.runs))
        return values[graph.new_index].round(CONFIDENCE_DECIMALS)

    @cached_property
    def upper_levels(self) -> tuple[Clustering, ...]:
        """The levels above the clusters."""
        graph, labels = self.fit.graph, self.community_ensemble.consensus
        return tuple(
            self.communities if level is labels else graph.to_clustering(level)
            for level in build_levels(graph, self._cluster_labels, labels)
        )


def find_structure(
    network: Network,
    *,
    resolution: float | None,
    community_count: int | None,
    seed: int,
    effort: float,
    threads: int | None,
    progress: bool,
) -> Structure:
    """Run `auto`. `Method` describes and validates the settings."""
    graph = OrderedGraph.from_network(network, seed, resolve_thread_count(threads))
    max_cuts = Threshold.parse(DEFAULT_THRESHOLD).compute_limits(network.node_count)
    run_count = max(round(CLUSTER_RUN_COUNT * effort), 2)
    with show_progress("finding clusters", progress) as report:
        labels, is_structured = _native.find_clusters(graph.arguments, max_cuts, run_count, report)
    fit = ClusterFit(graph, Ensemble.from_native(labels, run_count), is_structured, effort)
    return Structure(fit, fit.find_communities(resolution, community_count))
