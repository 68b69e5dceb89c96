"""Columns of labels, and the numbering of nodes that follows from them.

A label is identified by its text. Nodes are numbered by value if every label is a plain integer
(digits with no leading zero), and otherwise in the order of their text. Integers need only NumPy;
`text_labels`, and with it Arrow, is imported only for other labels.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _native
from ..runtime.errors import InputError
from .arrays import Column, Indices, Labels, are_integers, downcast_integers

SHORT_INTEGER = re.compile("0|[1-9][0-9]{0,17}")  # plain, and sure to fit in 64 bits
MAX_SLOTS_PER_LABEL = 4  # integers below this many per label index a table; sparser ones are hashed
SMALL_TABLE_SIZE = 1 << 24  # but a table of this size is made in less time than Arrow is imported
SIDE_PREFIXES = ("left:", "right:")  # prefixes that tell apart the two sides of two-mode data


def parse_labels(texts: Sequence[str]) -> Column:
    if all(map(SHORT_INTEGER.fullmatch, texts)):
        return downcast_integers(np.fromiter(map(int, texts), np.int64, len(texts)))
    from .text_labels import from_strings

    return from_strings(texts)


def to_column(labels: Labels | Sequence[Any]) -> Column:
    """Convert labels of any type to a column."""
    if not isinstance(labels, np.ndarray):
        return parse_labels([str(label) for label in labels])
    return labels if are_plain_integers(labels) else to_column(labels.tolist())


def are_plain_integers(labels: Labels) -> bool:
    return labels.dtype.kind == "i" and bool(labels.min(initial=0) == 0)


def to_labels(column: Column) -> Labels:
    return column if isinstance(column, np.ndarray) else np.array(column.to_pylist(), object)


def to_text_labels(column: Column) -> Labels:
    return np.fromiter(map(str, to_labels(column).tolist()), object, len(column))


def concatenate_columns(columns: Sequence[Column]) -> Column:
    if are_integers(columns):
        return np.concatenate(columns)
    from .text_labels import concatenate_as_text

    return concatenate_as_text(columns)


def get_lookup_table_size(columns: Sequence[Column]) -> int | None:
    """Return the size of a lookup table indexed by the labels, or None if they must be hashed."""
    if not are_integers(columns):
        return None
    max_label = max(int(column.max(initial=0)) for column in columns)
    return (
        max_label + 1
        if max_label <= max(MAX_SLOTS_PER_LABEL * sum(map(len, columns)), SMALL_TABLE_SIZE)
        else None
    )


def find_indices(queries: Column, labels: Column) -> Indices:
    """Return the index in `labels` of each of `queries`, or -1."""
    if size := get_lookup_table_size([queries, labels]):
        index_plus_one = np.zeros(size, np.int32)  # zeros cost nothing until they are touched
        index_plus_one[labels] = np.arange(1, len(labels) + 1)
        return index_plus_one.take(queries) - 1
    from .text_labels import find_indices_by_hash

    return find_indices_by_hash(queries, labels)


def contains_label(column: Column, label: str) -> bool:
    if isinstance(column, np.ndarray) and not label.isdecimal():
        return False
    return bool(np.any(find_indices(column, parse_labels([label])) >= 0))


def number_labels(columns: Sequence[Column], threads: int = 1) -> tuple[Column, Indices]:
    """Return the sorted distinct labels, and the index of each entry of the joined `columns`."""
    if (size := get_lookup_table_size(columns)) and size <= np.iinfo(np.int32).max:
        parts = [np.ascontiguousarray(column, np.int32) for column in columns]
        return _native.number_by_value(parts, size, threads)
    from .text_labels import number_labels_by_hash

    return number_labels_by_hash(columns)


def to_label_array(labels: Labels | Sequence[Any]) -> Labels:
    """Return an integer array if possible, and otherwise one object (or tuple) per label."""
    if isinstance(labels, np.ndarray) and labels.dtype.kind == "i":
        return labels
    items = labels.tolist() if isinstance(labels, np.ndarray) else labels
    are_integers = all(type(item) is int and abs(item) < 2**63 for item in items)
    return np.fromiter(items, np.int64 if are_integers else object, len(items))


def restore_integers(labels: Labels) -> Labels:
    """Undo the conversion of integers to floats by NumPy or pandas."""
    if labels.dtype.kind == "f" and np.all((labels == np.floor(labels)) & (abs(labels) <= 2**53)):
        return labels.astype(np.int64)
    return labels


def number_nodes(labels: Labels | Sequence[Any]) -> tuple[Labels, Indices]:
    """Return the labels in node order, and the node index of each of `labels`."""
    if not len(array := to_label_array(labels)):
        raise InputError("the network has no nodes")
    distinct, numbers = number_labels([to_column(array)])
    if len(distinct) < len(array):
        [(text, _)] = Counter(map(str, array.tolist())).most_common(1)
        raise InputError(f'two nodes are both written "{text}". Give each its own label.')
    return array[np.argsort(numbers)], numbers
