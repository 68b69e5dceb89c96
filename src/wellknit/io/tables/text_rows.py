"""Parsing of regular rows with Arrow, for labels that are not all integers."""

import re
from contextlib import suppress

import numpy as np

from ...core.arrays import Floats
from ...core.arrow import pa, pc, require_address_space
from ...core.text_labels import infer_integers
from .records import MARKERS, Notation
from .table import ParsedColumns, RowFormat

MARKED_LINE = re.compile(r"\n\s*[#%]")
BUFFER_BYTES_PER_BYTE = 16  # an upper bound on the memory that parsing a block allocates


def parse_text_columns(text: str, row_format: RowFormat) -> ParsedColumns | None:
    """Return the selected columns, or None if a row is irregular."""
    delimiter, width = row_format.delimiter, row_format.width
    has_marker = any(marker in text for marker in MARKERS) and MARKED_LINE.search(f"\n{text}")
    if has_marker or ('"' in text and text.count('"') % 2):
        return None
    # An extra space makes an empty field, which is detected only if every field is selected.
    if delimiter != " " or (width == 2 and "\t" not in text):
        with suppress(ValueError, KeyError):
            return parse_csv(text, row_format)
    if delimiter == " " and ((collapsed := collapse_spaces(text)) == text or '"' not in text):
        with suppress(ValueError, KeyError):
            return parse_csv(collapsed, row_format)
    return None


def parse_csv(text: str, row_format: RowFormat) -> ParsedColumns:
    from pyarrow import csv  # after core.arrow has reserved address space

    selection, width = (*row_format.columns, row_format.weight_column), row_format.width
    data, names = text.encode(), [str(i) for i in selection if i >= 0]
    require_address_space(BUFFER_BYTES_PER_BYTE * len(data))
    all_names, types = list(map(str, range(width))), dict.fromkeys(names, pa.string())
    table = csv.read_csv(
        pa.py_buffer(data),
        csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=all_names),
        csv.ParseOptions(delimiter=row_format.delimiter),
        csv.ConvertOptions(column_types=types, include_columns=names, check_utf8=False),
    )
    raw = [column.combine_chunks() for column in table.columns]
    first, second, *weights = columns = list(map(pc.utf8_trim_whitespace, raw))
    is_empty = any(np.from_dlpack(pc.binary_length(column)).min() == 0 for column in columns)
    if is_empty or len(table) != text.count("\n") or ('"' in text and columns[:2] != raw[:2]):
        raise ValueError("a field is empty, spans lines, or may have quoted padding")
    values = parse_weights(weights[0], row_format.notation) if weights else None
    return infer_integers(first), infer_integers(second), values


def parse_weights(texts: pa.StringArray, notation: Notation) -> Floats:
    if pc.match_substring(texts, notation.thousands).true_count:
        raise ValueError("a weight has a thousands separator")
    texts = pc.replace_substring(texts, ",", ".") if notation.decimal == "," else texts
    return np.asarray(np.from_dlpack(texts.cast(pa.float64())), np.float64)


def collapse_spaces(text: str) -> str:
    text = text.replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").lstrip(" ")
