"""The parameters of an LFR network, and how they are fitted to a clustered network."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..runtime.errors import InputError
from ..runtime.memory import require_memory
from . import power_law
from .measurements import compute_mixing

MAX_EDGES = 2**30  # twice this many stubs must be numbered in 32 bits
BYTES_PER_NODE, BYTES_PER_EDGE = 80, 40  # the peak, from the draws to the written file
MIN_SIZE = 10  # Park et al. do not fit the smallest size, and advise at least this


@dataclass(frozen=True)
class LfrParameters:
    """What `lfr` is to make.

    Attributes:
        nodes: the number of nodes.
        mean_degree: the mean number of neighbours of a node.
        max_degree: the maximum degree.
        mu: the mixing, which is the mean fraction of a node's edges that leave its cluster.
        tau1: the exponent of the degrees' power law. A higher one gives fewer hubs.
        tau2: the same for the sizes of the clusters.
        min_size: the minimum cluster size.
        max_size: the maximum cluster size.

    >>> LfrParameters(nodes=5000, mu=0.5).check_feasibility()
    >>> LfrParameters(mu=2).check_feasibility()
    Traceback (most recent call last):
    wellknit.runtime.errors.InputError: impossible LFR parameters: mu must be from 0 to 1, not 2
    """

    nodes: int = 1000
    mean_degree: float = 20
    max_degree: int = 50
    mu: float = 0.3
    tau1: float = 2
    tau2: float = 1
    min_size: int = 20
    max_size: int = 100

    def check_feasibility(self) -> None:
        """Raise InputError if the parameters are infeasible or exceed the memory limit.

        Written so that NaN fails each test.
        """
        counts = (self.nodes, self.max_degree, self.min_size, self.max_size)
        _require_feasible(
            all(isinstance(count, Integral) for count in counts),
            "nodes, max degree, min size and max size must be integers",
        )
        _require_feasible(0 <= self.mu <= 1, f"mu must be from 0 to 1, not {self.mu}")
        _require_feasible(self.tau1 >= 0 and self.tau2 >= 0, "tau1 and tau2 must not be negative")
        _require_feasible(
            1 <= self.mean_degree <= self.max_degree < self.nodes,
            f"need 1 <= mean degree ({self.mean_degree:g}) <= max degree ({self.max_degree})"
            f" < nodes ({self.nodes})",
        )
        _require_feasible(
            self.nodes < 2 * MAX_EDGES / self.mean_degree,
            f"nodes and mean degree ask for {MAX_EDGES:,} edges or more, which is too many",
        )
        _require_feasible(
            1 <= self.min_size <= self.max_size <= self.nodes,
            f"need 1 <= min size ({self.min_size}) <= max size ({self.max_size})"
            f" <= nodes ({self.nodes})",
        )
        _require_feasible(
            self.nodes // self.min_size * self.max_size >= self.nodes,
            f"no clusters of {self.min_size} to {self.max_size} nodes add up to {self.nodes}",
        )
        edge_count = self.nodes * self.mean_degree / 2
        require_memory(
            self.nodes * BYTES_PER_NODE + edge_count * BYTES_PER_EDGE,
            f"this network has {self.nodes:,} nodes and about {edge_count:,.0f} edges",
            "Lower the nodes or the mean degree.",
        )
        min_mean_degree = power_law.compute_mean(self.tau1, 1, self.max_degree)
        _require_feasible(
            min_mean_degree <= self.mean_degree,
            f"the mean degree is at least {min_mean_degree:.3g} with this tau1 and max degree;"
            " raise it or tau1, or lower the max degree",
        )


def fit_lfr(network: NetworkLike, clustering: ClusteringLike) -> LfrParameters:
    """Parameters that imitate a clustered network, with the limits that Park et al. 2024 apply.

    Above five million nodes, the imitation has three million.

    Args:
        network: the real network, in any form that `as_network` takes. Its weights and direction
            are not imitated.
        clustering: its clusters, in any form that `as_clustering` takes.

    >>> import wellknit as wk
    >>> generated = wk.lfr(LfrParameters(nodes=2000, mu=0.2))
    >>> round(fit_lfr(generated.network, generated.truth).mu, 1)
    0.2
    """
    network = as_network(network)
    clusters = as_clustering(clustering, network)
    degrees, sizes = network.degrees, clusters.sizes
    for name, values in (("degrees", degrees), ("cluster sizes", sizes)):
        if len(np.unique(values[values > 0])) < 2:
            raise InputError(f"cannot fit a power law to {name} that are all equal")

    # The constants and their order are those of the authors' emulate-real-nets.
    node_count, mean_degree = network.node_count, float(degrees.mean())
    max_degree, max_size = int(degrees.max()), int(sizes.max())
    if node_count > 5_000_000:
        node_count, max_degree, max_size = 3_000_000, max_degree * 3_000_000 // node_count, 1000
    if mean_degree < 4:
        max_degree = 31
    max_size = 1000 if mean_degree > 50 else min(max_size, 5000)
    return LfrParameters(
        nodes=node_count,
        mean_degree=mean_degree,
        max_degree=min(max_degree, 1000, node_count - 1),
        mu=compute_mixing(clusters),
        tau1=power_law.fit_exponent(degrees),
        tau2=power_law.fit_exponent(sizes),
        min_size=min(MIN_SIZE, max_size // 2),
        max_size=min(max_size, node_count),
    )


def _require_feasible(is_feasible: bool, reason: str) -> None:
    if not is_feasible:
        raise InputError(f"impossible LFR parameters: {reason}")
