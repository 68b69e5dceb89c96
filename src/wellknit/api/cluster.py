"""The main job: cluster a network, then treat the clusters."""

from dataclasses import replace
from typing import Any

from ..connectivity.threshold import DEFAULT_THRESHOLD, ThresholdLike
from ..connectivity.treatments import Treatment
from ..io.inputs import NetworkLike
from .methods import Method, as_method
from .result import Clustered
from .treat import treat


def cluster(
    network: NetworkLike,
    method: Method | str = "auto",
    *,
    seed: int | None = None,
    communities: int | None = None,
    resolution: float | None = None,
    treatment: str = "wcc",
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    min_size: int = 1,
    prune: bool = True,
    history: bool = False,
    threads: int | None = None,
    progress: bool = False,
) -> Clustered:
    """Find well-connected clusters and, by default, the broad communities that hold them.

    Args:
        network: the network, in any form that `as_network` takes.
        method: a `Method` or its name. "sbm" is that of Park et al.
        seed: one seed gives one result. By default the method's, which is 0 unless set.
        communities: for `auto`, how many to find, small components aside. By default the data
            decide.
        resolution: for `auto`'s communities and for Leiden; higher gives smaller groups.
        treatment: "wcc", "cc", "cm" or "none". It changes only the clusters. After `auto`, CM
            clusters its pieces with "sbm".
        threshold: what the minimum cut of a cluster of n nodes must exceed; see `treat`.
        min_size: the nodes of a smaller cluster are left unclustered at the end.
        prune: whether CM unclusters nodes of low degree before each cut.
        history: whether to record every split of the treatment.
        threads: how many to use, by default one for each core. The result is the same on any.
        progress: whether long work shows its progress on standard error.

    >>> import networkx as nx
    >>> result = cluster(nx.ring_of_cliques(4, 8), seed=1, communities=2)
    >>> result.clustering.sizes.tolist(), len(result.communities.sizes)
    ([8, 8, 8, 8], 2)
    """
    Treatment.parse(
        treatment, threshold, min_size
    )  # bad arguments are reported before the long work
    overrides: dict[str, Any] = {"seed": seed, "communities": communities, "resolution": resolution}
    method = replace(as_method(method), **{k: v for k, v in overrides.items() if v is not None})
    network = method.read(network)
    method.warn_unused_inputs(network)
    result = method.run(network, threads=threads, progress=progress)
    treated = treat(
        network,
        result.clustering,
        treatment,
        threshold=threshold,
        min_size=min_size,
        prune=prune,
        method=method,
        history=history,
        threads=threads,
        progress=progress,
    )
    return replace(result, clustering=treated.clustering, history=treated.history)
