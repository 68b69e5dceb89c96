"""The treatments CC, WCC and CM, which make the clusters of any clustering well connected."""

from dataclasses import dataclass

from .. import _native
from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from ..runtime.threads import resolve_thread_count
from .forest import Forest
from .history import History
from .modifier import Modifier, Recluster, Step
from .threshold import DEFAULT_THRESHOLD, Threshold, ThresholdLike

TREATMENTS = ("wcc", "cc", "cm", "none")


@dataclass(frozen=True)
class Treated:
    """What `treat` returns.

    Attributes:
        clustering: the clusters after the treatment.
        history: the splits that made them, or None if that was not asked for.

    >>> import wellknit as wk
    >>> wk.treat([(0, 1), (2, 3)], [0, 0, 0, 0])
    Treated(clustering=Clustering(2 clusters, 100.0% coverage), history=None)
    """

    clustering: Clustering
    history: History | None


@dataclass(frozen=True)
class Treatment:
    """A treatment with its options, which are checked before any work starts."""

    name: str
    threshold: Threshold
    min_size: int
    before_cut: tuple[Step, ...]  # for CM

    @classmethod
    def parse(
        cls, name: str, threshold: ThresholdLike, min_size: int, prune: bool = True
    ) -> Treatment:
        if name not in TREATMENTS:
            raise InputError(f"no treatment is called {name!r}; choose {', '.join(TREATMENTS)}")
        if min_size < 1:
            raise InputError(f"the minimum size must be 1 or more, not {min_size}")
        parsed = Threshold.parse(threshold)
        before_cut = (_native.prune_by_degree,) if prune else ()
        # CC requires only a cut above 0.
        return cls(name, Threshold.parse(0) if name == "cc" else parsed, min_size, before_cut)

    def apply(
        self,
        clustering: Clustering,
        threads: int | None,
        progress: bool,
        history: bool = False,
        recluster: Recluster | None = None,
        concurrent_recluster: Recluster | None = None,
    ) -> Treated:
        """Treat `clustering`. Only CM uses the two recluster functions: see `Modifier`."""
        network, thread_count = clustering.network, resolve_thread_count(threads)
        limits = self.threshold.compute_limits(int(clustering.sizes.max(initial=0)))
        with show_progress(self.name.upper(), progress) as on_progress:
            if self.name == "none":
                forest = Forest.from_membership(clustering.membership)
            elif self.name == "cm":
                assert recluster
                modifier = Modifier(
                    recluster,
                    self.before_cut,
                    limits,
                    self.min_size,
                    thread_count,
                    concurrent_recluster,
                )
                forest = modifier.split_clusters(clustering, on_progress)
            else:
                arrays = network.indptr, network.indices, clustering.membership, limits
                is_recorded = history or self.min_size > 1
                forest = Forest(
                    *_native.split_fully(*arrays, thread_count, on_progress, is_recorded)
                )
        forest = forest.dissolve_below(self.min_size)
        after = Clustering.from_ids(network, forest.leaf_of)
        return Treated(
            after, History(forest, self.threshold, clustering, after) if history else None
        )


def cc(
    network: NetworkLike,
    clustering: ClusteringLike,
    *,
    min_size: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Clustering:
    """Connected Components: replace each cluster by its connected components.

    Args:
        network: the network, in any form that `as_network` takes.
        clustering: its clusters, in any form that `as_clustering` takes.
        min_size: the nodes of a smaller cluster are left unclustered at the end.
        threads: the thread count, by default one per core. It does not affect the result.
        progress: whether to show progress on standard error.

    >>> import networkx as nx
    >>> cc(nx.path_graph(5), [0, 0, 1, 0, 0]).membership.tolist()
    [0, 0, 1, 2, 2]
    """
    before = as_clustering(clustering, as_network(network))
    return Treatment.parse("cc", 0, min_size).apply(before, threads, progress).clustering


def wcc(
    network: NetworkLike,
    clustering: ClusteringLike,
    *,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    min_size: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Clustering:
    """Well-Connected Clusters: split each cluster until its minimum cut is above the threshold.

    A minimum cut is a smallest set of edges whose removal disconnects the cluster. Where there are
    several, the one that divides the nodes most evenly is taken.

    Args:
        network: the network, in any form that `as_network` takes.
        clustering: its clusters, in any form that `as_clustering` takes.
        threshold: what the minimum cut of a cluster of n nodes must exceed: a number, or a sum of
            terms such as "1log_10(n)" and "0.2n^0.5".
        min_size: the nodes of a smaller cluster are left unclustered at the end.
        threads: the thread count, by default one per core. It does not affect the result.
        progress: whether to show progress on standard error.

    >>> import networkx as nx
    >>> wcc(nx.barbell_graph(5, 0), [0] * 10).sizes.tolist()
    [5, 5]
    """
    treatment = Treatment.parse("wcc", threshold, min_size)
    return treatment.apply(
        as_clustering(clustering, as_network(network)), threads, progress
    ).clustering
