"""The expected number of edges between two nodes under one hierarchy of the nested model."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..core.arrays import Floats, Indices, Offsets
from .models import Fit

MIN_FACTOR = 0.01
MIN_SLOPE = -2.0
PRIOR_SHAPE = 0.5  # of the gamma prior on a pair of blocks' rate, whose mean is the parents' rate
BISECTION_STEPS = 40


@dataclass(frozen=True, eq=False)
class EdgeRates:
    """The rate from u to v is out_factors[u] * in_factors[v] * block_rates[blocks[u], blocks[v]].

    `factor_increments` and `count_increments` are what one edge adds to the two factors and to each
    entry of `block_rates`.
    """

    blocks: Offsets
    out_factors: Floats
    in_factors: Floats
    factor_increments: tuple[float, float]
    block_rates: Floats
    count_increments: Floats
    is_directed: bool
    connected_node_count: int

    @classmethod
    def from_fit(cls, fit: Fit) -> EdgeRates:
        network, edges = fit.clustering.network, fit.clustering.network.ties()
        sources, targets = edges.sources, edges.targets
        if not network.directed:
            sources, targets = np.r_[sources, targets], np.r_[targets, sources]
        (out_factors, out_increment), (in_factors, in_increment) = (
            _compute_node_factors(np.bincount(endpoints, minlength=network.node_count))
            for endpoints in (sources, targets)
        )
        levels = [level.membership.astype(np.intp) for level in fit.levels]
        rates = np.full((1, 1), len(sources) / (out_factors.sum() * in_factors.sum()))
        for upper, lower in pairwise(reversed(levels)):
            count = lower.max() + 1
            parents = np.empty(count, np.intp)
            parents[lower] = upper
            keys = lower[sources] * count + lower[targets]
            counts = np.bincount(keys, minlength=count**2).reshape(count, count)
            exposures = np.outer(np.bincount(lower, out_factors), np.bincount(lower, in_factors))
            increments = 1 / (exposures + PRIOR_SHAPE / rates[np.ix_(parents, parents)])
            rates = (counts + PRIOR_SHAPE) * increments
        return cls(
            levels[0],
            out_factors,
            in_factors,
            (out_increment, in_increment),
            rates,
            increments,
            network.directed,
            int(np.count_nonzero(network.degrees)),
        )

    def compute_rates(self, sources: Offsets, targets: Offsets, leave_out: bool = False) -> Floats:
        """With `leave_out`, each pair is an edge, and its rate is computed without that edge."""
        source_blocks, target_blocks = self.blocks.take(sources), self.blocks.take(targets)
        keys = source_blocks * len(self.block_rates) + target_blocks
        rates = self.block_rates.take(keys)
        out_factors, in_factors = self.out_factors.take(sources), self.in_factors.take(targets)
        if leave_out:
            own_counts = 1 + ((source_blocks == target_blocks) & (not self.is_directed))
            rates -= own_counts * self.count_increments.take(keys)
            out_factors = np.maximum(out_factors - self.factor_increments[0], MIN_FACTOR)
            in_factors = np.maximum(in_factors - self.factor_increments[1], MIN_FACTOR)
        return rates * out_factors * in_factors

    def list_top_pairs(self, limit: int) -> tuple[Indices, Indices]:
        """About `limit` ordered pairs with the highest rates, by bisection on a threshold."""
        block_count = len(self.block_rates)
        # Within each block, the nodes in order of decreasing factor, as one sorted array of keys.
        span = max(self.out_factors.max(), self.in_factors.max()) + 1
        source_keys, target_keys = (
            self.blocks * span - factors for factors in (self.out_factors, self.in_factors)
        )
        source_order, target_order = (
            np.argsort(keys, kind="stable") for keys in (source_keys, target_keys)
        )
        source_keys, target_keys = source_keys[source_order], target_keys[target_order]
        starts = np.searchsorted(self.blocks[source_order], np.arange(block_count))
        max_in_factors = self.in_factors[target_order[starts]]
        row_bounds = self.block_rates * max_in_factors
        bounds = row_bounds * self.out_factors[source_order[starts], None]

        def count_above(keys: Floats, blocks: Offsets, min_factors: Floats) -> Offsets:
            limits = blocks * span - np.clip(min_factors, 0, span - 0.5)
            return keys.searchsorted(limits, side="right") - starts[blocks]

        def list_rows(threshold: float) -> tuple[Offsets, Offsets, Offsets]:
            """Each (source, target block) with a rate above `threshold`, and its target count."""
            rows, columns = np.nonzero(bounds >= threshold)
            counts = count_above(source_keys, rows, threshold / row_bounds[rows, columns])
            counts = _cap_counts(counts, 4 * limit)
            sources = source_order[_expand_ranges(starts[rows], counts)]
            rows, columns = rows.repeat(counts), columns.repeat(counts)
            scales = self.out_factors[sources] * self.block_rates[rows, columns]
            return sources, columns, count_above(target_keys, columns, threshold / scales)

        low, high = self.block_rates.min() * MIN_FACTOR**2 / 2, bounds.max() * 2
        for _ in range(BISECTION_STEPS):
            threshold = np.sqrt(low * high)
            pair_count = list_rows(threshold)[2].sum()
            low, high = (threshold, high) if pair_count >= limit else (low, threshold)
            if limit <= pair_count <= 2 * limit:
                break
        sources, columns, counts = list_rows(low)
        counts = _cap_counts(counts, 4 * limit)
        targets = target_order[_expand_ranges(starts[columns], counts)]
        return sources.repeat(counts).astype(np.int32), targets.astype(np.int32)


def _compute_node_factors(degrees: Offsets) -> tuple[Floats, float]:
    """Each node's relative rate of further edges, and its increase with one edge.

    This is the linear empirical Bayes estimate, with a pseudocount of at least 1. If the degrees
    vary less than Poisson counts, as in road networks, low degrees indicate the missing edges.
    """
    mean, variance = float(degrees.mean()), float(degrees.var())
    slope = min(max(1 - mean / variance, MIN_SLOPE), mean / (mean + 1)) if variance else 0.0
    return np.maximum(1 + slope * (degrees / mean - 1), MIN_FACTOR), slope / mean


def _cap_counts(counts: Offsets, max_total: int) -> Offsets:
    """Halve the largest counts until their sum is within `max_total`, which tied rates exceed."""
    max_count = counts.max(initial=1)
    while max_count > 1 and np.minimum(counts, max_count).sum() > max_total:
        max_count //= 2
    return np.asarray(np.minimum(counts, max_count))


def _expand_ranges(starts: Offsets, counts: Offsets) -> Offsets:
    """The concatenation of range(start, start + count)."""
    offsets: Offsets = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return offsets + np.arange(len(offsets))
