"""The sparse contingency table of two clusterings."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Indices, Offsets


@dataclass(frozen=True)
class Contingency:
    """The table's margins and its non-zero cells. No score needs the cells' coordinates."""

    rows: Offsets
    columns: Offsets
    cells: Offsets

    @classmethod
    def from_memberships(cls, rows: Indices, columns: Indices) -> Contingency:
        """Build the table of two memberships, which may skip cluster numbers."""
        pairs = rows.astype(np.int64) * (int(columns.max()) + 1) + columns
        return cls(*(np.unique(ids, return_counts=True)[1] for ids in (rows, columns, pairs)))

    @property
    def total(self) -> int:
        return int(self.rows.sum())

    @property
    def identical(self) -> bool:
        return len(self.rows) == len(self.columns) == len(self.cells)
