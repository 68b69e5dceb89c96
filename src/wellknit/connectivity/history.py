"""The record of a treatment, which tells why a node left its cluster."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..core.clustering import Clustering
from .forest import COMPONENTS, KEPT, NO_PARENT, PRUNED, RECLUSTERED, TOO_SMALL, Forest
from .threshold import Threshold

if TYPE_CHECKING:
    import pandas as pd

OUTCOMES = {
    COMPONENTS: "components",
    KEPT: "kept",
    PRUNED: "pruned",
    RECLUSTERED: "reclustered",
    TOO_SMALL: "too_small",
}


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """The tree of splits from each input cluster to the output clusters. `to_frame` lists it.

    Attributes:
        forest: the splits, as arrays.
        threshold: what each cut had to exceed.
        before: the clusters that were treated.
        after: the result.

    >>> import wellknit as wk
    >>> history = wk.treat([(0, 1), (2, 3)], [0, 0, 0, 0], history=True).history
    >>> history.to_frame()["outcome"].tolist()
    ['components', 'kept', 'kept']
    """

    forest: Forest
    threshold: Threshold
    before: Clustering
    after: Clustering

    def to_frame(self) -> pd.DataFrame:
        """One row for each piece, after its parent's.

        The columns are `piece`, `parent`, `input_cluster`, `size`, `outcome`, `cut`, `threshold`
        and, for a piece that was kept, its `cluster_id` in the output.
        """
        import pandas as pd
        from pandas.arrays import IntegerArray

        forest = self.forest
        cluster_id = np.zeros_like(forest.parent)
        cluster_id[forest.leaf_of] = self.after.membership
        return pd.DataFrame(
            {
                "piece": np.arange(len(forest.parent)),
                "parent": IntegerArray(forest.parent, forest.parent == NO_PARENT),
                "input_cluster": self.before.cluster_names[forest.find_input_clusters()],
                "size": forest.size,
                "outcome": pd.Series(forest.outcome).map(OUTCOMES).fillna("cut"),
                "cut": IntegerArray(forest.outcome, forest.outcome < 0),
                "threshold": self.threshold.evaluate(forest.size),
                "cluster_id": IntegerArray(cluster_id, forest.outcome != KEPT),
            }
        )

    def __repr__(self) -> str:
        return f"History({np.count_nonzero(self.forest.outcome > 0):,} cuts)"
