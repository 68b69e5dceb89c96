"""Treating a clustering, with any method for CM."""

from functools import partial

from ..connectivity.threshold import DEFAULT_THRESHOLD, ThresholdLike
from ..connectivity.treatments import Treated, Treatment
from ..core.clustering import Clustering
from ..core.network import Network
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering
from .methods import Method, as_method


def treat(
    network: NetworkLike,
    clustering: ClusteringLike,
    treatment: str = "wcc",
    *,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    min_size: int = 1,
    prune: bool = True,
    method: Method | str = "sbm",
    history: bool = False,
    threads: int | None = None,
    progress: bool = False,
) -> Treated:
    """Split the clusters that you have until they hold together. See `wcc`, `cc` and `cm`.

    Args:
        network: the network, in any form that `as_network` takes.
        clustering: its clusters, in any form that `as_clustering` takes.
        treatment: "wcc", "cc", "cm" or "none".
        threshold: what the minimum cut of a cluster of n nodes must exceed: a number, or a sum of
            terms such as "1log_10(n)" and "0.2n^0.5".
        min_size: the nodes of a smaller cluster are left unclustered at the end.
        prune: whether CM, before each cut, unclusters the nodes that have no more neighbours in
            their cluster than the threshold. It does not cluster the rest again for that.
        method: the `Method`, or its name, with which CM clusters each side of a cut again. It
            should be the one that made `clustering`; for "auto" it is "sbm".
        history: whether to record every split, which can take more memory than the network.
        threads: how many to use, by default one for each core. The result is the same on any.
        progress: whether long work shows its progress on standard error.

    >>> import networkx as nx
    >>> treated = treat(nx.barbell_graph(5, 0), [0] * 10, history=True)
    >>> treated.clustering, treated.history
    (Clustering(2 clusters, 100.0% coverage), History(1 cuts))
    """
    parsed, method = Treatment.parse(treatment, threshold, min_size, prune), as_method(method)
    before, run = (
        as_clustering(clustering, method.read(network)),
        method.get_reclustering_method().run,
    )

    def recluster(piece: Network, threads: int | None = threads) -> Clustering:
        return run(piece, threads=threads).clustering

    # The other libraries keep their random state in a global, or hold the GIL.
    is_native = (
        method.get_reclustering_method().name.startswith("sbm") and method.engine == "native"
    )
    recluster_concurrently = partial(recluster, threads=1) if is_native else None
    return parsed.apply(before, threads, progress, history, recluster, recluster_concurrently)


def cm(
    network: NetworkLike,
    clustering: ClusteringLike,
    method: Method | str = "sbm",
    *,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    min_size: int = 1,
    prune: bool = True,
    threads: int | None = None,
    progress: bool = False,
) -> Clustering:
    """The Connectivity Modifier: as `wcc`, but each side of a cut is clustered again.

    Args:
        network: the network, in any form that `as_network` takes.
        clustering: its clusters, in any form that `as_clustering` takes.
        method: the `Method`, or its name, with which CM clusters each side of a cut again. It
            should be the one that made `clustering`; for "auto" it is "sbm".
        threshold: what the minimum cut of a cluster of n nodes must exceed: a number, or a sum of
            terms such as "1log_10(n)" and "0.2n^0.5".
        min_size: the nodes of a smaller cluster are left unclustered at the end.
        prune: whether CM, before each cut, unclusters the nodes that have no more neighbours in
            their cluster than the threshold. It does not cluster the rest again for that.
        threads: how many to use, by default one for each core. The result is the same on any.
        progress: whether long work shows its progress on standard error.

    >>> import networkx as nx
    >>> cm(nx.barbell_graph(6, 0), [0] * 12, "leiden-mod").sizes.tolist()
    [6, 6]
    """
    return treat(
        network,
        clustering,
        "cm",
        threshold=threshold,
        min_size=min_size,
        prune=prune,
        method=method,
        threads=threads,
        progress=progress,
    ).clustering
