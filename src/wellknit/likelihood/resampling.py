"""The parametric bootstrap of network statistics."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..core.network import Network, to_unlabelled_igraph
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from ..runtime.seeds import validate_seed
from .estimates import Estimate
from .intervals import compute_tail_probability

if TYPE_CHECKING:
    import pandas as pd

type Statistic = Callable[[Network], float]

STATISTICS: Mapping[str, Statistic] = {
    "edges": lambda network: network.edge_count,
    "max_degree": lambda network: int(network.degrees.max()),
    "components": lambda network: len(to_unlabelled_igraph(network).connected_components()),
    "transitivity": lambda network: to_unlabelled_igraph(network).transitivity_undirected(
        mode="zero"
    ),
}
REPLICATES = 1000  # leaves 25 in each tail of a 95% interval


def bootstrap(
    estimate: Estimate,
    statistics: Mapping[str, Statistic] = STATISTICS,
    *,
    replicates: int = REPLICATES,
    level: float = 0.95,
    seed: int = 0,
    progress: bool = False,
) -> pd.DataFrame:
    """Measure networks drawn from a fitted model.

    Gives a row for each `statistic`: its `observed` value, and the `mean` and the `low` and `high`
    percentiles over the draws. An observed value outside them indicates a model misfit.

    Args:
        estimate: What `estimate_planted` or `estimate_matrix` returns.
        statistics: Functions of a network, by name. By default `edges`, `max_degree`, `components`
            and `transitivity`.
        replicates: How many networks to draw.
        level: The fraction of the draws that lies between `low` and `high`.
        seed: The random seed, which determines the result.
        progress: Whether to show a progress bar on a terminal.

    >>> import wellknit as wk
    >>> estimate = wk.estimate_planted([(0, 1), (2, 3)], [0, 0, 1, 1])
    >>> bootstrap(estimate, {"edges": lambda network: network.edge_count}, replicates=20)
      statistic  observed  mean  low  high
    0     edges         2   2.0  2.0   2.0
    """
    import pandas as pd

    tail = compute_tail_probability(level)
    if replicates < 2:
        raise InputError(f"an interval needs 2 replicates or more, not {replicates}")

    def measure_network(network: Network) -> list[float]:
        return [statistic(network) for statistic in statistics.values()]

    values = []
    seeds = np.random.default_rng(validate_seed(seed))
    with show_progress("bootstrap", progress) as on_progress:
        for replicate in range(replicates):
            values.append(
                measure_network(estimate.sample(seeds.bit_generator.random_raw()).network)
            )
            if on_progress:
                on_progress(replicate + 1, replicates)
    # Weibull quantiles contain a further draw with probability `level`, even with few replicates.
    low, high = np.quantile(values, [tail, 1 - tail], axis=0, method="weibull")
    observed = {
        "statistic": list(statistics),
        "observed": measure_network(estimate.clustering.network),
    }
    return pd.DataFrame({**observed, "mean": np.mean(values, axis=0), "low": low, "high": high})
