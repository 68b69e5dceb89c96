"""Methods and treatments side by side on one network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from ..connectivity.profiles import profile
from ..connectivity.threshold import DEFAULT_THRESHOLD, ThresholdLike
from ..core.clustering import Clustering
from ..core.network import Network
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering
from ..runtime.errors import InputError
from ..scores import score
from .methods import Method, as_method
from .treat import treat

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_METHODS = ("auto", "sbm", "leiden-mod", "leiden-cpm", "infomap")
DEFAULT_TREATMENTS = ("none", "wcc")


def compare(
    network: NetworkLike,
    methods: Sequence[Method | str] | Method = DEFAULT_METHODS,
    treatments: Sequence[str] = DEFAULT_TREATMENTS,
    *,
    truth: ClusteringLike | None = None,
    missing: str | None = None,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    threads: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """A row for each method and treatment: time, coverage, connectivity and, if known, accuracy.

    Each method runs once. `seconds` is its time plus the treatment's. `auto` has one more row, with
    the treatment "communities".

    Args:
        network: the network, in any form that `as_network` takes.
        methods: each a `Method` or its name.
        treatments: any of "none", "cc", "wcc" and "cm".
        truth: the ground truth, to score each row against.
        missing: what the nodes are that `truth` leaves out; see `score`.
        threshold: what the minimum cut of a cluster of n nodes must exceed; see `treat`.
        threads: how many to use, by default one for each core.
        progress: whether long work shows its progress on standard error.

    >>> import networkx as nx
    >>> compare(nx.ring_of_cliques(4, 8), "auto", "wcc")[["treatment", "clusters"]]
         treatment  clusters
    0          wcc         4
    1  communities         4
    """
    import pandas as pd

    methods = [methods] if isinstance(methods, Method | str) else methods
    treatments = [treatments] if isinstance(treatments, str) else treatments
    if not (methods and treatments):
        raise InputError("name at least one method and one treatment")
    method_list = [as_method(method) for method in methods]
    network = method_list[0].read(network)
    true_clustering = None if truth is None else as_clustering(truth, network)
    if true_clustering:  # validate `truth` and `missing` before the long runs
        score(network, np.arange(network.node_count), true_clustering, missing=missing)
    for method in method_list:
        method.warn_unused_inputs(network)

    def run_method(
        graph: Network, method: Method, reference: Clustering | None
    ) -> Iterator[dict[str, Any]]:
        start = perf_counter()
        result = method.run(graph, threads=threads, progress=progress)
        method_seconds = perf_counter() - start
        outputs = []
        for treatment in treatments:
            start = perf_counter()
            treated = treat(
                graph,
                result.clustering,
                treatment,
                threshold=threshold,
                method=method,
                threads=threads,
                progress=progress,
            ).clustering
            outputs.append((treatment, treated, method_seconds + perf_counter() - start))
        if result.communities:
            outputs.append(("communities", result.communities, method_seconds))
        for treatment, treated, seconds in outputs:
            connectivity = profile(graph, treated, threshold=threshold, threads=threads)
            yield {
                "method": _format_method(method),
                "treatment": treatment,
                "seconds": seconds,
                "clusters": treated.cluster_count,
                "coverage": treated.coverage,
                "well_connected": connectivity.well_connected,
                "poorly_connected": connectivity.poorly_connected,
                "disconnected": connectivity.disconnected,
            } | (asdict(score(graph, treated, reference, missing=missing)) if reference else {})

    # A warm-up run validates the settings, and keeps imports out of the measured times.
    triangle = Network.from_indices([0, 1, 2], [1, 2, 0], np.arange(3))
    for method in method_list:
        list(run_method(triangle, method, None))
    return pd.DataFrame(
        row for method in method_list for row in run_method(network, method, true_clustering)
    )


def _format_method(method: Method) -> str:
    return method.name if method.resolution is None else f"{method.name}:{method.resolution:g}"
