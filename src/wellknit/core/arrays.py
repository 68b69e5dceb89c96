"""The array types that Python and the native core exchange."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pyarrow as pa

Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float64]
Labels = NDArray[Any]
Mask = NDArray[np.bool_]
# Plain integers in a NumPy array, or any labels in an Arrow array of strings.
type Column = NDArray[np.integer[Any]] | pa.StringArray


def are_integers(columns: Sequence[Column]) -> bool:
    return all(isinstance(column, np.ndarray) for column in columns)


def downcast_integers(values: Labels) -> Column:
    return values.astype(np.int32) if values.max(initial=0) <= np.iinfo(np.int32).max else values


def take_concatenated(table: Indices, parts: Sequence[Column]) -> Indices:
    """Return `table[concatenate(parts)]` without materialising the concatenation."""
    entries, start = np.empty(sum(map(len, parts)), np.int32), 0
    for part in parts:
        entries[start : start + len(part)] = table.take(part)
        start += len(part)
    return entries
