"""Why most nodes ended in no cluster, and what to do about it."""

import numpy as np

from ..core.clustering import Clustering

MIN_COVERAGE = 50  # percent
SAMPLE_SIZE = 2000  # spread over all those in no cluster
MAX_LOW_DEGREE = 2  # no more than the default threshold of a cluster of 100 nodes


def explain_low_coverage(
    before: Clustering, after: Clustering, min_size: int, has_communities: bool
) -> str | None:
    """One or two sentences, or None if at least half of the nodes are in clusters.

    Args:
        before: the clusters before the treatment.
        after: the clusters after it.
        min_size: the size below which the treatment dissolved clusters.
        has_communities: whether the run also gave every node a community.

    >>> from wellknit import as_clustering
    >>> sides, alone = (as_clustering(ids, [(0, 1), (1, 2)]) for ids in ([0, 1, 0], [0, 1, 2]))
    >>> explain_low_coverage(sides, alone, 1, False).split(",")[0]
    'Most nodes are in no cluster: they have no neighbour in their group'
    """
    if after.coverage >= MIN_COVERAGE:
        return None
    network, unclustered = after.network, np.flatnonzero(after.sizes[after.membership] == 1)
    unclustered = unclustered[:: len(unclustered) // SAMPLE_SIZE + 1]
    groups = before.membership[unclustered]
    rows = (
        network.indices[network.indptr[node] : network.indptr[node + 1]] for node in unclustered
    )
    pairs = zip(rows, groups, strict=True)
    neighbours = np.array([np.count_nonzero(before.membership[row] == own) for row, own in pairs])
    size = before.sizes[groups]
    alternative = (
        "community_id places every node."
        if has_communities
        else "`cluster --method auto` gives every node a community."
    )
    # Each node is attributed to the first cause that applies.
    causes = {
        "they have no edge. Check the network.": network.indptr[unclustered]
        == network.indptr[unclustered + 1],
        f"they have too few edges to any one group. {alternative}": size == 1,
        "they have no neighbour in their group, as when blocks are roles or the two sides of a "
        f"network. --treat none keeps such groups, and {alternative}": neighbours == 0,
        f"their groups were smaller than --min-size. Lower it; {alternative}": size < min_size,
        "they have too few neighbours in their group for it to be well connected. A lower "
        f"--threshold or --treat cc keeps them, and {alternative}": neighbours <= MAX_LOW_DEGREE,
        "their groups fell apart at small cuts, or into pieces below --min-size. A lower "
        f"--threshold or --treat cc keeps them, and {alternative}": size > 0,
    }
    first_cause = np.argmax(list(causes.values()), axis=0)
    return f"Most nodes are in no cluster: {list(causes)[np.bincount(first_cause).argmax()]}"
