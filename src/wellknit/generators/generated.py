"""What every generator returns."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..core.clustering import Clustering
from ..core.network import Network


@dataclass(frozen=True)
class Generated:
    """What every generator returns.

    Attributes:
        network: the synthetic network.
        truth: the clusters that it was built from.
        report: measured properties, such as `mean_degree` and `mu`, as one row of a table.

    >>> import wellknit as wk
    >>> generated = wk.lfr(wk.LfrParameters(nodes=500))
    >>> generated.network.node_count, generated.truth.coverage, round(generated.report["mu"], 1)
    (500, 100.0, 0.3)
    """

    network: Network
    truth: Clustering
    report: Mapping[str, float]
