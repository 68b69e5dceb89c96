"""Scores from mutual information."""

from collections.abc import Callable
from math import exp, log, sqrt

import numpy as np

from ..core.arrays import Offsets
from .contingency import Contingency

# The range and precision of the search for a concentration are those of the authors' package,
# clustering-mi. The best value often lies at an end of the range, so they are part of the score.
CONCENTRATION_BOUNDS = (1e-4, 1e4)
LOG_PRECISION = 1e-5
INVERSE_GOLDEN_RATIO = (sqrt(5) - 1) / 2


def compute_nmi(table: Contingency) -> float:
    """Return the normalised mutual information, 2I / (Hx + Hy).

    At least one clustering must have two clusters.
    """
    entropy_sum = _compute_entropy(table.rows) + _compute_entropy(table.columns)
    return 2 * max(entropy_sum - _compute_entropy(table.cells), 0.0) / entropy_sum


def compute_rmi(table: Contingency) -> float:
    """Return the reduced mutual information, divided by that of the rows with themselves.

    Jerdee, Kirkley and Newman (arXiv 2405.05393). One cluster holds no information, and scores 0.
    """
    if 1 in (len(table.rows), len(table.columns)):
        return 0.0
    row_count = len(table.rows)
    marginal_length = _compute_code_length(row_count, np.array([table.total]), table.rows)
    self_information = marginal_length - _compute_code_length(row_count, table.rows, table.rows)
    information = marginal_length - _compute_code_length(row_count, table.columns, table.cells)
    return information / self_information if self_information > 0 else 0.0


def _compute_entropy(sizes: Offsets) -> float:
    fractions = sizes / sizes.sum()
    return -float((fractions * np.log(fractions)).sum())


def _compute_code_length(row_count: int, groups: Offsets, cells: Offsets) -> float:
    """Return the code length of each node's row given its group, at the optimal concentration.

    The Dirichlet-multinomial code is an urn: after i nodes of a group, j of them in some row, the
    next is in that row with probability (concentration + j) / (row_count * concentration + i).
    """
    in_group, in_cell = _count_greater(groups), _count_greater(cells)
    i, j = np.arange(len(in_group)), np.arange(len(in_cell))

    def compute_concentration_cost(log_concentration: float) -> float:
        concentration = exp(log_concentration)
        denominators = (in_group * np.log(row_count * concentration + i)).sum()
        return float(denominators - (in_cell * np.log(concentration + j)).sum())

    return _minimise_golden_section(compute_concentration_cost, *map(log, CONCENTRATION_BOUNDS))


def _count_greater(counts: Offsets) -> Offsets:
    """Return, for k = 0, 1, 2, ..., how many of `counts` exceed k."""
    return len(counts) - np.cumsum(np.bincount(counts))[:-1]


def _minimise_golden_section(function: Callable[[float], float], low: float, high: float) -> float:
    while (2 * INVERSE_GOLDEN_RATIO - 1) * (width := high - low) > LOG_PRECISION:
        left, right = high - INVERSE_GOLDEN_RATIO * width, low + INVERSE_GOLDEN_RATIO * width
        low, high = (low, right) if function(left) < function(right) else (left, high)
    return function((low + high) / 2)
