"""Scores of two covers, each given as an incidence matrix of nodes by groups."""

from collections import Counter
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import entr

from ..core.arrays import Floats

PAIRS_PER_BATCH = 2_000_000  # bounds the memory of `compute_omega`


def compute_onmi(first: csr_array, second: csr_array) -> float:
    """Return the overlapping NMI, divided by the larger entropy (McDaid et al., arXiv 1110.2515).

    Each group is a binary variable over the nodes, conditioned on its best match among the groups
    of the other cover that it intersects.
    """
    node_count, table = first.shape[0], (first.T @ second).tocoo()
    sizes = first.sum(axis=0), second.sum(axis=0)
    entropies = [entr(size / node_count) + entr(1 - size / node_count) for size in sizes]
    both = table.data
    only_first, only_second = sizes[0][table.row] - both, sizes[1][table.col] - both
    neither = node_count - both - only_first - only_second
    agreement = entr(both / node_count) + entr(neither / node_count)
    disagreement = entr(only_first / node_count) + entr(only_second / node_count)
    information = entropies[0][table.row] + entropies[1][table.col] - agreement - disagreement
    information[agreement < disagreement] = 0  # a group must not match its complement
    total = 0.0
    for groups, entropy in zip(table.coords, entropies, strict=True):
        best: Floats = np.zeros(len(entropy))
        np.maximum.at(best, groups, information)
        total += best.sum()
    max_entropy = max(entropy.sum() for entropy in entropies)
    return float(total / 2 / max_entropy) if max_entropy else 1.0


def compute_omega(first: csr_array, second: csr_array) -> float:
    """Return the Omega index (Collins and Dent 1988), which for two partitions is the ARI.

    It is the chance-adjusted fraction of node pairs that share as many groups in both covers.
    """
    pair_count = first.shape[0] * (first.shape[0] - 1)  # ordered pairs
    # In the product, a pair's entry is base * (groups shared in first) + (groups shared in second).
    base = int(second.sum(axis=1).max()) + 1
    left, right = csr_array(hstack([base * first, second])), csr_array(hstack([first, second]).T)
    batches = np.cumsum(left.sign() @ right.sum(axis=1)) // PAIRS_PER_BATCH
    bounds = [0, *(np.flatnonzero(np.diff(batches)) + 1), len(batches)]
    table: Counter[tuple[int, int]] = Counter()
    for start, stop in pairwise(bounds):
        product = (left[start:stop] @ right).tocoo()
        codes, counts = np.unique_counts(product.data[product.row + start != product.col])
        table.update(
            {divmod(int(code), base): int(n) for code, n in zip(codes, counts, strict=True)}
        )
    table[0, 0] = pair_count - table.total()
    first_counts: Counter[int] = Counter()
    second_counts: Counter[int] = Counter()
    for (in_first, in_second), count in table.items():
        first_counts[in_first] += count
        second_counts[in_second] += count
    observed = pair_count * sum(table[shared, shared] for shared in first_counts)
    expected = sum(first_counts[shared] * second_counts[shared] for shared in first_counts)
    return (observed - expected) / (pair_count**2 - expected) if observed < pair_count**2 else 1.0
