"""The forest of splits that a treatment makes."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Indices
from ..core.numbering import find_roots

NO_PARENT = -1

# The outcome of a piece. A positive outcome is the value of the cut that split it.
COMPONENTS = 0
KEPT = -1
RECLUSTERED = -2
TOO_SMALL = -3
PRUNED = -4  # kPruned in the native core


@dataclass(frozen=True, eq=False)
class Forest:
    """Pieces, each after its parent. The first ones are the input clusters, in their own order.

    If the splits were not recorded, only `leaf_of` is filled.
    """

    parent: Indices
    size: Indices
    outcome: Indices
    leaf_of: Indices  # the final piece of each node

    @classmethod
    def from_membership(cls, membership: Indices) -> Forest:
        size = np.bincount(membership).astype(np.int32)
        return cls(np.full_like(size, NO_PARENT), size, np.full_like(size, KEPT), membership)

    def append_splits(self, step: Forest) -> Forest:
        """Append the splits of `step`, whose input clusters are this forest's `leaf_of`."""
        piece_count = len(self.parent)
        previous_outcome = np.pad(
            self.outcome, (0, len(step.outcome) - piece_count), constant_values=KEPT
        )
        return Forest(
            np.concatenate([self.parent, step.parent[piece_count:]]),
            np.concatenate([self.size, step.size[piece_count:]]),
            np.where(previous_outcome == KEPT, step.outcome, previous_outcome),
            step.leaf_of,
        )

    def dissolve_below(self, min_size: int) -> Forest:
        """Split each final piece with fewer than `min_size` nodes into singletons."""
        too_small = (self.outcome == KEPT) & (self.size > 1) & (self.size < min_size)
        if not too_small.any():
            return self
        nodes = np.flatnonzero(too_small[self.leaf_of])
        leaf_of = self.leaf_of.copy()
        leaf_of[nodes] = len(self.parent) + np.arange(len(nodes))
        return Forest(
            np.concatenate([self.parent, self.leaf_of[nodes]]),
            np.pad(self.size, (0, len(nodes)), constant_values=1),
            np.pad(
                np.where(too_small, TOO_SMALL, self.outcome), (0, len(nodes)), constant_values=KEPT
            ),
            leaf_of,
        )

    def find_input_clusters(self) -> Indices:
        """Return the input cluster of each piece."""
        pieces = np.arange(len(self.parent), dtype=np.int32)
        return find_roots(np.where(self.parent == NO_PARENT, pieces, self.parent))
