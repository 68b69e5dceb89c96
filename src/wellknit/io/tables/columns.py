"""Column selection, which is the same for every kind of table."""

import re
from itertools import product

from ...core.assignment import Assignment
from ...core.messages import format_option
from ...runtime.errors import InputError
from ..names import ATTRIBUTE, EDGES, UNNAMED, ColumnChoice, Schema, find_column, normalize_name
from .records import is_number
from .table import MIN_PATTERN_ROWS, SAMPLE_ROW_COUNT, ColumnKind, Sample

ID = re.compile(r"(?i)(\b|_)id\b")
ZERO = re.compile(r"(0([.,]0*)?(e\+0+)?)?")
MATRIX_MESSAGE = (
    "this seems to be an adjacency matrix. Save it as .mtx, or with the columns source, target "
    'and weight, as pandas does with matrix.stack().rename_axis(["source", "target"])'
    '.reset_index(name="weight"). Is it an edge list? '
)


def choose_columns(sample: Sample, schema: Schema, choice: ColumnChoice | None) -> tuple[int, int]:
    """Return the columns of `choice`, or those with recognised names, or else the first two.

    Only `choice` is final: other columns are validated after they have been read.
    """
    names = sample.names
    if choice is not None:
        names = names if sample.header else sample.rows[0]
        indices = [find_column(names, column) for column in choice]
        if len(indices) != 2 or min(indices) < 0 or indices[0] == indices[1]:
            raise InputError(
                f"{sample.location}: {format_option('columns', tuple(choice), schema.flag)} must "
                f"be two different columns, by name or by number from 1, of {', '.join(names[:20])}"
            )
        return indices[0], indices[1]
    if schema is EDGES and is_matrix(sample):
        raise InputError(f"{sample.location}: {MATRIX_MESSAGE}{schema.format_advice()}")
    if columns := schema.find_columns(names):
        return columns
    named = [index for index, name in enumerate(names) if not UNNAMED.fullmatch(name)]
    if schema is EDGES:
        normalized = list(map(normalize_name, names))
        is_attribute = any(ATTRIBUTE.fullmatch(normalized[index]) for index in named[:2])
        is_ambiguous = is_attribute and len(named) > 1 and (named[-1] > 1 or "weight" in normalized)
    else:  # any further column of labels may be the clusters
        has_more_labels = bool(set(sample.kinds[2:]) - {ColumnKind.QUANTITY})
        is_ambiguous = len(named) > 2 if sample.header else has_more_labels
    if is_ambiguous:
        titles = ", ".join(name or str(n) for n, name in enumerate(names[:20], start=1))
        question = f"which of the columns {titles} hold {schema.row_description}?"
        raise InputError(f"{sample.location}: {question} {schema.format_advice()}")
    return (named[0], named[1]) if len(named) > 1 else (0, 1)


def find_weight_candidates(sample: Sample, endpoints: tuple[int, int]) -> list[int]:
    """Return the numeric columns that are not `endpoints`, an id or a saved index."""
    return [
        index
        for index, (name, cells) in enumerate(zip(sample.names, sample.columns, strict=True))
        if index not in endpoints and any(cells) and all(is_number(cell or "0") for cell in cells)
        if (index > endpoints[0] or not UNNAMED.fullmatch(name)) and not ID.search(name)
    ]


def check_cluster_column(sample: Sample, schema: Schema, column: int, rows: Assignment) -> None:
    """A column called Label may hold clusters or, as in Gephi, the names of the nodes."""
    if normalize_name(sample.names[column]) != "label" or len(rows.groups) < 3:
        return
    if len(rows.names) == len(rows.groups) or not any(sample.columns[column]):
        cause = f"column {sample.format_title(column)} does not divide the nodes into groups"
        raise InputError(f"{sample.location}: {cause}. {schema.format_advice()}")


def is_matrix(sample: Sample) -> bool:
    """Whether `sample` is a square of numbers, or numbers with many zeros in every column."""
    columns = EDGES.find_columns(sample.header)
    if columns and not sample.names[columns[0]].endswith("1"):
        return False
    for top, left in product((0, 1), repeat=2):  # there may be column names, row names or both
        cells = [row[left:] for row in sample.rows[top:]]
        size = len(sample.columns) - left
        if min(size, len(cells)) < 3 or not all(is_number(x or "0") for row in cells for x in row):
            continue
        is_square = len(cells) == size or (len(cells) < size and size > SAMPLE_ROW_COUNT / 2)
        diagonal = {"".join(row[index : index + 1]) for index, row in enumerate(cells)}
        is_wide = size >= MIN_PATTERN_ROWS
        if is_square and (is_wide or (len(diagonal) == 1 and diagonal.pop()[:1] in "01")):
            return True
        zeros = (sum(map(bool, map(ZERO.fullmatch, c))) for c in sample.columns[left : left + 3])
        has_row_names = sample.header[:1] == [""] and sample.kinds[0] is ColumnKind.TEXT and is_wide
        if has_row_names or (len(cells) >= MIN_PATTERN_ROWS and 3 * min(zeros) >= len(cells)):
            return True
    return len(sample.rows) > 2 and list(sample.columns[0]) in (sample.header, sample.header[1:])
