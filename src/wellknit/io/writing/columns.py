"""Writing long tables quickly, and without pandas where the format is text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ... import _native
from ...core.arrays import Column, Indices, Labels, are_integers
from ...core.labels import to_column, to_text_labels
from ..text import FilePath, get_format_suffix
from .tables import check_table_name, get_delimiter, open_output, warn_about_formulas, write_table

BATCH_ROWS = 1 << 14  # their text stays in the cache
NEEDS_QUOTES = r'[",;|\t\r\n]|^[\p{Cc}\p{Z}#%]|[\p{Cc}\p{Z}]$'


@dataclass(frozen=True)
class EncodedColumn:
    """A column of labels, whose rows are `labels[codes]`."""

    labels: Labels
    codes: Indices


def write_columns(
    table: Mapping[str, EncodedColumn | Labels], path: FilePath, delimiter: str | None = None
) -> None:
    """As `write_table`, for columns without missing values."""
    check_table_name(path)
    if get_format_suffix(path) in (".parquet", ".xlsx"):
        write_table({name: decode_column(column) for name, column in table.items()}, path)
        return
    delimiter = delimiter or get_delimiter(path)
    labels, codes = zip(*map(encode_column, table.values()), strict=True)
    textual = (isinstance(c, EncodedColumn) or c.dtype.kind not in "fi" for c in table.values())
    warn_about_formulas(compress(labels, textual), path)
    starts = range(0, len(codes[0]), BATCH_ROWS)
    batches = ([column[start : start + BATCH_ROWS] for column in codes] for start in starts)
    format_rows = format_integer_rows if are_integers(labels) else format_text_rows
    with open_output(path) as stream:
        stream.write(f"{delimiter.join(table)}\n".encode())
        stream.writelines(format_rows(labels, batches, delimiter))


def encode_column(column: EncodedColumn | Labels) -> tuple[Column, Indices]:
    if isinstance(column, EncodedColumn):
        return to_column(column.labels), column.codes
    if column.dtype == np.float64:  # formatting a float costs more than deduplicating it
        distinct, codes = np.unique(column.view(np.int64), return_inverse=True)
        return to_column(distinct.view(np.float64)), codes.astype(np.int32)
    return to_column(column), np.arange(len(column), dtype=np.int32)


def decode_column(column: EncodedColumn | Labels) -> Labels:
    if isinstance(column, EncodedColumn):
        return to_text_labels(column.labels)[column.codes]
    return column


def format_integer_rows(
    labels: Sequence[Column], batches: Iterator[list[Indices]], delimiter: str
) -> Iterator[bytes]:
    for batch in batches:
        yield _native.format_integer_rows(list(map(np.take, labels, batch, strict=True)), delimiter)


def format_text_rows(
    labels: Sequence[Column], batches: Iterator[list[Indices]], delimiter: str
) -> Iterator[bytes]:
    from pyarrow import csv

    from ...core.arrow import pa
    from ...core.text_labels import search_labels, to_arrow

    quoted = any(search_labels(column, NEEDS_QUOTES) for column in labels)
    quoting = "needed" if quoted else "none"
    style = csv.WriteOptions(include_header=False, delimiter=delimiter, quoting_style=quoting)
    for batch in batches:
        pairs = zip(labels, batch, strict=True)
        arrays = [to_arrow(column).take(to_arrow(codes)) for column, codes in pairs]
        text = pa.BufferOutputStream()
        csv.write_csv(pa.Table.from_arrays(arrays, [""] * len(arrays)), text, style)
        yield text.getvalue()
