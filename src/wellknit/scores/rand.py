"""Scores that count pairs: all pairs of nodes (ARI), or only the edges (AGRI)."""

import numpy as np

from ..core.arrays import Mask, Offsets
from .contingency import Contingency


def compute_ari(table: Contingency) -> float:
    """Return the adjusted Rand index (Hubert and Arabie 1985)."""
    return _adjust_for_chance(
        first=_count_pairs(table.rows),
        second=_count_pairs(table.columns),
        both=_count_pairs(table.cells),
        total=table.total * (table.total - 1) // 2,
    )


def compute_agri(in_first: Mask, in_second: Mask) -> float:
    """Return the adjusted graph-aware Rand index (Poulin and Théberge, arXiv 1806.11494)."""
    if not len(in_first):
        return np.nan
    return _adjust_for_chance(
        first=int(np.count_nonzero(in_first)),
        second=int(np.count_nonzero(in_second)),
        both=int(np.count_nonzero(in_first & in_second)),
        total=len(in_first),
    )


def _count_pairs(sizes: Offsets) -> int:
    return int((sizes * (sizes - 1) // 2).sum())


def _adjust_for_chance(first: int, second: int, both: int, total: int) -> float:
    # Python integers, because these products overflow int64 from about 80,000 nodes.
    if first == second == both:
        return 1.0
    return 2 * (both * total - first * second) / ((first + second) * total - 2 * first * second)
