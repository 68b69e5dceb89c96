"""Maximum-likelihood estimates: the fraction of each group of node pairs that are edges."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Labels, Offsets
from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..runtime.memory import require_memory
from ..runtime.seeds import MAX_SEED, validate_seed
from .counts import (
    Trials,
    count_block_edges,
    count_block_pairs,
    count_planted_trials,
    sort_blocks_by_name,
)
from .evaluation import likelihood_surface
from .intervals import compute_intervals
from .sampling import Rectangles

if TYPE_CHECKING:
    import pandas as pd

PLANTED = ("p_in", "p_out")
BYTES_PER_CELL = 16  # a matrix of floats, and its copy on the way to a file
SURFACE_LEVEL = 1 - 1e-6  # about five standard errors each way
SURFACE_STEPS = 100


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(ABC):
    """A block model fitted to a network and a partition of it."""

    clustering: Clustering
    trials: Trials

    @property
    def log_likelihood(self) -> float:
        return float(self.trials.compute_log_likelihood(self.trials.rates))

    def to_frame(self, level: float = 0.95) -> pd.DataFrame:
        """A row for each probability, with its `edges`, `pairs`, `estimate`, `low` and `high`.

        Args:
            level: The confidence level of the interval from `low` to `high`.

        >>> estimate_planted([(0, 1), (1, 2), (2, 3)], [0, 0, 1, 1]).to_frame(0.9).round(2)
          parameter  edges  pairs  estimate   low  high
        0      p_in      2      2      1.00  0.32  1.00
        1     p_out      1      4      0.25  0.03  0.69
        """
        import pandas as pd

        low, high = compute_intervals(self.trials, level)
        counts = {"edges": self.trials.edges, "pairs": self.trials.pairs}
        values = {"estimate": self.trials.rates, "low": low, "high": high}
        return pd.DataFrame({**self._get_name_columns(), **counts, **values})

    def sample(self, seed: int = 0) -> Clustering:
        """The same nodes and blocks, on a `.network` drawn from the fitted model.

        Args:
            seed: The random seed, which determines the network.

        >>> estimate_planted([(0, 1), (2, 3)], [0, 0, 1, 1]).sample(seed=1).network
        Network(4 nodes, 2 edges)
        """
        by_block = np.argsort(self.clustering.membership, kind="stable")
        # Use another stream than sample_sbm, or the same seed would nearly reproduce its network.
        edges = self._build_rectangles().sample_edges(MAX_SEED - validate_seed(seed))
        network = self.clustering.network.with_edges(*(by_block[endpoints] for endpoints in edges))
        return replace(self.clustering, network=network)

    @abstractmethod
    def _get_name_columns(self) -> dict[str, Labels]: ...

    @abstractmethod
    def _build_rectangles(self) -> Rectangles: ...


class PlantedEstimate(Estimate):
    """One probability within the blocks, and one between them.

    Attributes:
        clustering: The blocks.
        trials: The edges, and the pairs of nodes, within blocks and between them.

    >>> estimate = estimate_planted([(0, 1), (1, 2), (2, 3)], [0, 0, 1, 1])
    >>> estimate.p_in, estimate.p_out, round(estimate.log_likelihood, 2)
    (1.0, 0.25, -2.25)
    """

    @property
    def p_in(self) -> float:
        return float(self.trials.rates[0])

    @property
    def p_out(self) -> float:
        return float(self.trials.rates[1])

    def surface(self) -> pd.DataFrame:
        """The `likelihood_surface` over the plausible values, however small, and the estimates."""
        lows, highs = compute_intervals(self.trials, SURFACE_LEVEL)
        grids = np.linspace(lows, highs, SURFACE_STEPS).T
        p_in, p_out = map(np.union1d, grids, self.trials.rates, strict=True)
        return likelihood_surface(self.clustering.network, self.clustering, p_in=p_in, p_out=p_out)

    def _get_name_columns(self) -> dict[str, Labels]:
        return {"parameter": np.array(PLANTED)}

    def _build_rectangles(self) -> Rectangles:
        return Rectangles.from_planted(self.clustering.sizes, self.p_in, self.p_out)

    def __repr__(self) -> str:
        return f"PlantedEstimate(p_in={self.p_in:.4g}, p_out={self.p_out:.4g})"


@dataclass(frozen=True, eq=False, repr=False)
class MatrixEstimate(Estimate):
    """A probability for each block pair. Only those with edges are held; the others are 0.

    Attributes:
        clustering: The blocks, numbered in the order of their names.
        trials: The edges, and the pairs of nodes, for each block pair that have edges.
        rows: The lower of those two blocks.
        columns: The higher.

    >>> estimate_matrix([(0, 1), (1, 2), (2, 3)], [0, 0, 1, 1]).matrix().to_numpy().tolist()
    [[1.0, 0.25], [0.25, 1.0]]
    """

    rows: Offsets
    columns: Offsets

    def matrix(self) -> pd.DataFrame:
        """All the probabilities, with the blocks' names on the rows and columns."""
        import pandas as pd

        names = self.clustering.cluster_names
        require_memory(
            len(names) ** 2 * BYTES_PER_CELL,
            f"the matrix has {len(names):,} rows",
            "Use to_frame(), which leaves out the zeros.",
        )
        values = np.zeros((len(names), len(names)))
        values[self.rows, self.columns] = values[self.columns, self.rows] = self.trials.rates
        return pd.DataFrame(values, names, names)

    def _get_name_columns(self) -> dict[str, Labels]:
        names = self.clustering.cluster_names
        return {"block": names[self.rows], "other_block": names[self.columns]}

    def _build_rectangles(self) -> Rectangles:
        sizes = self.clustering.sizes
        return Rectangles.from_blocks(sizes, self.rows, self.columns, self.trials.rates)

    def __repr__(self) -> str:
        return f"MatrixEstimate({len(self.clustering.sizes):,} blocks)"


def estimate_planted(network: NetworkLike, clustering: ClusteringLike) -> PlantedEstimate:
    """The most likely `p_in` and `p_out`. One that applies to no pair of nodes is 0.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: The blocks. A missing node is a singleton block.

    >>> estimate_planted([(0, 1), (1, 2), (2, 3)], [{0, 1}, {2, 3}])
    PlantedEstimate(p_in=1, p_out=0.25)
    """
    blocks = as_clustering(clustering, as_network(network, plain=True))
    return PlantedEstimate(blocks, count_planted_trials(blocks))


def estimate_matrix(network: NetworkLike, clustering: ClusteringLike) -> MatrixEstimate:
    """The most likely probability for each block pair, in time and memory linear in the edges.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: The blocks. A missing node is a singleton block.

    >>> estimate_matrix([(0, 1), (1, 2), (2, 3)], [{0, 1}, {2, 3}])
    MatrixEstimate(2 blocks)
    """
    blocks = sort_blocks_by_name(as_clustering(clustering, as_network(network, plain=True)))
    rows, columns, edges = count_block_edges(blocks)
    trials = Trials(edges, count_block_pairs(blocks.sizes, rows, columns))
    return MatrixEstimate(blocks, trials, rows, columns)
