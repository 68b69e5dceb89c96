"""Group colours that are consistent across figures."""

import numpy as np

from ..core.arrays import Indices, Offsets
from ..core.clustering import Clustering
from ..scores.groups import select_top_items
from .style import BLACK, GREY, PALETTE

# Okabe and Ito's palette without black, which is reserved for emphasis, then
# seven of Paul Tol's "muted".
COLOURS = (
    *(colour for colour in PALETTE if colour != BLACK),
    *("#882255", "#999933", "#332288", "#44AA99", "#AA4499", "#117733", "#DDCC77"),
)


def rank_by_size(sizes: Offsets) -> Offsets:
    """Return each group's rank from 0, by decreasing size; -1 for a singleton."""
    return np.where(sizes > 1, np.argsort(np.argsort(-sizes, kind="stable")), -1)


def get_colours(ranks: Offsets | Indices) -> list[str]:
    return [GREY if rank < 0 else COLOURS[rank % len(COLOURS)] for rank in ranks]


def find_parents(fine: Clustering, coarse: Clustering) -> Offsets:
    """Return, for each group of `fine`, the group of `coarse` with the largest overlap."""
    coarse_count = len(coarse.sizes)
    pairs = fine.membership.astype(np.int64) * coarse_count + coarse.membership
    pairs, overlaps = np.unique(pairs, return_counts=True)
    largest = select_top_items(pairs // coarse_count, overlaps, len(fine.sizes), 1)[:, 0]
    return np.asarray(pairs[largest] % coarse_count)


def inherit_ranks(after: Clustering, before: Clustering) -> Offsets:
    """Rank `after` so that the largest piece of each cluster of `before` keeps its colour."""
    ranks_before, ranks = rank_by_size(before.sizes), rank_by_size(after.sizes)
    largest_pieces = select_top_items(
        find_parents(after, before), after.sizes, len(ranks_before), 1
    )[:, 0]
    inherits = (ranks_before >= 0) & (largest_pieces >= 0) & (ranks[largest_pieces] >= 0)
    others = np.setdiff1d(np.flatnonzero(ranks >= 0), largest_pieces[inherits])
    ranks[others[np.argsort(ranks[others])]] = before.cluster_count + np.arange(len(others))
    ranks[largest_pieces[inherits]] = ranks_before[inherits]
    return ranks
