"""Convergence diagnostics of MCMC (Vehtari et al. 2021, Bayesian Analysis 16, 667)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats

MAX_R_HAT = 1.05
MIN_TRACE_LENGTH = 4
DECIMALS = 6  # so that rounding error does not rank equal description lengths apart


@dataclass(frozen=True)
class Diagnostics:
    """Whether the chains of a `Posterior` agree, and how much their samples are worth.

    The statistics are NaN if a chain has fewer than four samples.

    Attributes:
        r_hat: the rank-normalised split R-hat of the description length; near 1 at convergence.
        effective_sample_size: the bulk effective sample size of the description length.
        block_count_r_hat: `r_hat` for the number of blocks.
        burn_in: the sweeps of each chain before its first sample.
        thinning: the sweeps between two samples.

    >>> Diagnostics(1.2, 15.0, 1.0, burn_in=100, thinning=1).converged
    False
    """

    r_hat: float
    effective_sample_size: float
    block_count_r_hat: float
    burn_in: int
    thinning: int

    @property
    def converged(self) -> bool:
        """Whether both values of R-hat are at most 1.05."""
        return self.r_hat <= MAX_R_HAT and self.block_count_r_hat <= MAX_R_HAT


def compute_r_hat(traces: ArrayLike) -> float:
    """Split R-hat of `traces`, which has a row for each chain."""
    if (halves := _split_and_normalise(traces)) is None:
        return np.nan
    within, total = _compute_variances(halves)
    return float(np.sqrt(total / within)) if within else np.inf if total else 1.0


def compute_effective_sample_size(traces: ArrayLike) -> float:
    """Bulk effective sample size, by Geyer's initial monotone sequence estimator."""
    if (halves := _split_and_normalise(traces)) is None:
        return np.nan
    within, total = _compute_variances(halves)
    if not total:
        return float(halves.size)
    length = halves.shape[1]
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)
    autocovariance = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(axis=0) / length
    correlations = 1 - (within - autocovariance) / total
    correlations[0] = 1
    pair_sums = correlations[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    autocorrelation_time = 2 * np.minimum.accumulate(pair_sums).clip(min=0).sum() - 1
    return float(halves.size / max(autocorrelation_time, 1))


def _split_and_normalise(traces: ArrayLike) -> Floats | None:
    """The two halves of each chain as rows, with each value replaced by its rank's normal score."""
    from scipy.special import ndtri

    values = np.asarray(traces, float).round(DECIMALS)
    if values.shape[1] < MIN_TRACE_LENGTH:
        return None
    length = values.shape[1] // 2
    halves = np.concatenate([values[:, :length], values[:, -length:]])
    _, inverse, counts = np.unique(halves, return_inverse=True, return_counts=True)
    ranks = counts.cumsum() - (counts - 1) / 2
    return np.asarray(ndtri((ranks - 3 / 8) / (halves.size + 1 / 4))[inverse])


def _compute_variances(halves: Floats) -> tuple[float, float]:
    """The mean variance within a chain, and the estimate of the marginal variance."""
    length = halves.shape[1]
    within = (halves - halves[:, :1]).var(axis=1, ddof=1).mean()
    between = (halves - halves[0, 0]).mean(axis=1).var(ddof=1)
    return within, within * (length - 1) / length + between
