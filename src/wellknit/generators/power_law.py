"""Discrete power laws: fitting an exponent, and drawing degrees and cluster sizes."""

from bisect import bisect_right

import numpy as np

from ..core.arrays import Floats, Indices, Offsets


def fit_exponent(values: Offsets) -> float:
    """The exponent of the tail that lies closest to a power law, by Kolmogorov-Smirnov distance.

    Clauset, Shalizi and Newman's estimate. The positive values must not all be equal.
    """
    from scipy.special import zeta

    distinct, counts = np.unique(values[values > 0], return_counts=True)

    def fit_tail(cutoff: int) -> tuple[float, float]:
        x, frequencies = distinct[cutoff:], counts[cutoff:]
        exponent = 1 + frequencies.sum() / (frequencies * np.log(x / (x[0] - 0.5))).sum()
        observed = np.cumsum(frequencies[::-1])[::-1] / frequencies.sum()
        distribution = zeta(exponent, x)  # zero for a tail so steep that it is no power law
        return (
            np.abs(observed - distribution / distribution[0]).max() if distribution[0] else np.inf
        ), float(exponent)

    return min(map(fit_tail, range(len(distinct) - 1)))[1]


def compute_mean(exponent: float, low: int, high: int) -> float:
    return float((_compute_probabilities(exponent, low, high) * np.arange(low, high + 1)).sum())


def draw_degrees(
    node_count: int, exponent: float, target_mean: float, high: int, rng: np.random.Generator
) -> Indices:
    """Draw decreasing degrees from the mixture of two lower cutoffs that has `target_mean`."""
    low = bisect_right(
        range(1, high + 1), target_mean, key=lambda low: compute_mean(exponent, low, high)
    )
    distribution = _compute_probabilities(exponent, low, high)
    if low < high:
        below, above = compute_mean(exponent, low, high), compute_mean(exponent, low + 1, high)
        fraction = (target_mean - below) / (above - below)
        distribution *= 1 - fraction
        distribution[1:] += fraction * _compute_probabilities(exponent, low + 1, high)
    # Stratified sampling keeps the mean accurate despite a heavy tail.
    quantiles = (np.arange(node_count)[::-1] + rng.random(node_count)) / node_count
    return (low + np.searchsorted(np.cumsum(distribution)[:-1], quantiles)).astype(np.int32)


def draw_sizes(
    node_count: int, exponent: float, low: int, high: int, rng: np.random.Generator
) -> Offsets:
    """Draw decreasing sizes from `low` to `high` with sum `node_count`, which must be feasible."""
    distribution = _compute_probabilities(exponent, low, high)
    sizes = low + rng.choice(len(distribution), node_count // low, p=distribution)
    sizes = sizes[: np.searchsorted(np.cumsum(sizes), node_count) + 1][::-1]
    # The last sizes drawn are adjusted to make the sum exact.
    deficit = node_count - int(sizes.sum())
    capacity = high - sizes if deficit > 0 else sizes - low
    sizes += np.sign(deficit) * np.diff(np.minimum(np.cumsum(capacity), abs(deficit)), prepend=0)
    return np.sort(sizes)[::-1]


def _compute_probabilities(exponent: float, low: int, high: int) -> Floats:
    weights: Floats = (np.arange(low, high + 1) / low) ** -float(exponent)
    return weights / float(weights.sum())
