"""The log-likelihood of a partition at given probabilities."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..io.objects.libraries import is_instance_of
from ..runtime.errors import InputError
from .counts import (
    Trials,
    count_block_edges,
    count_block_pairs,
    count_planted_trials,
    sort_blocks_by_name,
)
from .probabilities import as_parameters, as_probabilities

if TYPE_CHECKING:
    import pandas as pd


def log_likelihood(
    network: NetworkLike, clustering: ClusteringLike, probabilities: ArrayLike
) -> float:
    """The natural logarithm of the probability of this network, or -inf if it is impossible.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: The blocks. A missing node is a singleton block.
        probabilities: `(p_in, p_out)`, or a symmetric matrix whose rows are the blocks in the order
            of their names. The rows and columns of a DataFrame are matched to the blocks by name.

    >>> round(log_likelihood([(0, 1), (1, 2)], [{0, 1}, {2}], (1, 0.5)), 3)
    -1.386
    """
    blocks = sort_blocks_by_name(as_clustering(clustering, as_network(network, plain=True)))
    if is_instance_of(probabilities, "pandas", "DataFrame"):
        probabilities = _reorder_by_name(probabilities, list(map(str, blocks.cluster_names)))
    p = as_parameters(probabilities, len(blocks.sizes))
    if p.ndim == 1:
        return float(count_planted_trials(blocks).compute_log_likelihood(p))
    rows, columns, counts = count_block_edges(blocks)
    edges = np.zeros(p.shape, np.int64)
    edges[rows, columns] = counts
    upper = np.triu_indices(len(p))
    return float(
        Trials(edges[upper], count_block_pairs(blocks.sizes, *upper)).compute_log_likelihood(
            p[upper]
        )
    )


def likelihood_surface(
    network: NetworkLike, clustering: ClusteringLike, *, p_in: ArrayLike, p_out: ArrayLike
) -> pd.DataFrame:
    """A row of `p_in`, `p_out` and `log_likelihood` for each combination of the values given.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: The blocks. A missing node is a singleton block.
        p_in: The probabilities to try for a pair of nodes in one block.
        p_out: The same for a pair in two blocks. One value of either gives a curve over the other.

    >>> likelihood_surface([(0, 1), (1, 2)], [0, 0, 1], p_in=[0.5, 1], p_out=0.5).round(2)
       p_in  p_out  log_likelihood
    0   0.5    0.5           -2.08
    1   1.0    0.5           -1.39
    """
    import pandas as pd

    p_in_grid, p_out_grid = np.meshgrid(
        as_probabilities(p_in), as_probabilities(p_out), indexing="ij"
    )
    grid = np.column_stack([p_in_grid.ravel(), p_out_grid.ravel()])
    values = count_planted_trials(
        as_clustering(clustering, as_network(network, plain=True))
    ).compute_log_likelihood(grid)
    return pd.DataFrame({"p_in": grid[:, 0], "p_out": grid[:, 1], "log_likelihood": values})


def _reorder_by_name(matrix: Any, names: list[str]) -> Any:
    named = matrix.rename(index=str, columns=str)
    if missing := set(names) - (set(named.index) & set(named.columns)):
        raise InputError(f'the matrix needs a row and a column named "{min(missing)}"')
    return named.loc[names, names]
