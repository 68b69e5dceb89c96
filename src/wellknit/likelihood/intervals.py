"""Bootstrap intervals for the probabilities of a block model.

In a network resampled at probability p, a group's number of edges is binomial, so the bootstrap's
distribution is known without drawing from it. The interval holds each p at which the observed count
is in neither tail, with ties counted as half. Percentiles of the resampled estimates would be too
narrow where edges are few, and a single point where there are none.
"""

import numpy as np
from scipy.special import betainc, betaincinv

from ..core.arrays import Floats, Offsets
from ..runtime.errors import InputError
from .counts import Trials

BISECTION_COUNT = 20  # locates a bound to a millionth of the effect of one more edge


def compute_tail_probability(level: float) -> float:
    if not 0 < level < 1:
        raise InputError(f"the confidence level must be between 0 and 1, as in 0.95, not {level}")
    return (1 - level) / 2


def compute_intervals(trials: Trials, level: float) -> tuple[Floats, Floats]:
    """Return each group's lower and upper bound: 0 and 1 for a group without pairs."""
    tail = compute_tail_probability(level)
    (edges, pairs), group = np.unique([trials.edges, trials.pairs], axis=1, return_inverse=True)
    low, high = _solve_tail_probability(edges, pairs - edges, np.array([[tail], [1 - tail]]))
    return np.where(edges == 0, 0, low)[group], np.where(edges == pairs, 1, high)[group]


def _solve_tail_probability(edges: Offsets, non_edges: Offsets, tail: Floats) -> Floats:
    """Find the p at which a resample exceeds `edges` with mid-p probability `tail`."""
    # The initial bracket counts ties first as above `edges`, then as below.
    low = np.where(edges == 0, 0, betaincinv(edges, non_edges + 1, tail))
    high = np.where(non_edges == 0, 1, betaincinv(edges + 1, non_edges, tail))
    for _ in range(BISECTION_COUNT):
        p = (low + high) / 2
        at_least = np.where(edges == 0, 1, betainc(edges, non_edges + 1, p))
        above = np.where(non_edges == 0, 0, betainc(edges + 1, non_edges, p))
        too_low = (at_least + above) / 2 < tail
        low, high = np.where(too_low, p, low), np.where(too_low, high, p)
    return high
