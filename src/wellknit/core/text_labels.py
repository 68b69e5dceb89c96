"""Operations on label columns that need Arrow: text, and integers too sparse for a lookup table.

Arrow imports pandas, which takes longer than a small job, as soon as it converts a Python value.
So arrays are passed as buffers here, and no Arrow function is given a Python scalar.
"""

from collections.abc import Sequence

import numpy as np

from .arrays import Column, Indices, Labels, are_integers, downcast_integers, take_concatenated
from .arrow import pa, pc, require_address_space


def from_strings(texts: Sequence[str]) -> Column:
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    return infer_integers(pa.StringArray.from_buffers(len(encoded), *buffers))


def infer_integers(texts: pa.StringArray) -> Column:
    """Return `texts` as integers if all are plain integers, and otherwise unchanged."""
    if pc.ascii_is_decimal(texts).true_count < len(texts):
        return texts
    try:
        values = np.from_dlpack(texts.cast(pa.int64()))
    except pa.ArrowInvalid:  # beyond 64 bits
        return texts
    character_count = np.from_dlpack(pc.binary_length(texts)).sum()
    return downcast_integers(values) if count_digits(values) == character_count else texts


def count_digits(values: Labels) -> int:
    """Count the decimal digits of all `values`."""
    powers = range(1, len(str(values.max(initial=0))))
    return len(values) + sum(int(np.count_nonzero(values >= 10**power)) for power in powers)


def to_arrow(column: Column) -> pa.Array:
    if not isinstance(column, np.ndarray):
        return column
    buffers = [None, pa.py_buffer(np.ascontiguousarray(column))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(column.dtype), len(column), buffers)


def to_text(column: Column) -> pa.StringArray:
    return to_arrow(column).cast(pa.string())


def to_common_type(columns: Sequence[Column]) -> list[pa.Array]:
    """Convert `columns` to Arrow arrays of one type."""
    kind = pa.int64() if are_integers(columns) else pa.string()
    return [to_arrow(column).cast(kind) for column in columns]


def concatenate_as_text(columns: Sequence[Column]) -> Column:
    return pa.concat_arrays(to_common_type(columns))


def add_prefix(prefix: str, column: Column) -> Column:
    return pc.binary_replace_slice(to_text(column), 0, 0, prefix)


def search_labels(labels: Column, pattern: str) -> list[str]:
    """Return the text labels in which the regular expression `pattern` matches."""
    if isinstance(labels, np.ndarray):
        return []
    result: list[str] = labels.filter(pc.match_substring_regex(labels, pattern)).to_pylist()
    return result


def find_indices_by_hash(queries: Column, labels: Column) -> Indices:
    values, value_set = to_common_type([queries, labels])
    absent = to_arrow(np.array([-1], np.int32))[0]
    result = pc.coalesce(pc.index_in(values, value_set=value_set), absent)
    return np.frombuffer(result.buffers()[1], np.int32, len(result))


def number_labels_by_hash(columns: Sequence[Column]) -> tuple[Column, Indices]:
    require_address_space(0)
    chunks = pa.chunked_array(to_common_type(columns)).dictionary_encode().chunks
    distinct = chunks[-1].dictionary  # the chunks share it
    order = np.from_dlpack(pc.sort_indices(distinct))
    ordered = distinct.take(to_arrow(order))
    ranks = np.argsort(order).astype(np.int32)
    numbers = take_concatenated(ranks, [np.from_dlpack(chunk.indices) for chunk in chunks])
    return (ordered if ordered.type == pa.string() else np.from_dlpack(ordered)), numbers
