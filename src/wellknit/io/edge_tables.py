"""Edges from a table, in a file or in memory: choose the columns, read, validate and number."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..core import labels
from ..core.arrays import Column, Indices, Labels
from ..core.messages import format_option
from ..runtime.errors import InputError
from .edges import RawEdgeList
from .names import EDGES
from .options import EdgeOptions, TableOptions
from .tables.columns import MATRIX_MESSAGE, choose_columns, find_weight_candidates
from .tables.endpoints import check_endpoints
from .tables.records import is_number
from .tables.table import MIN_PATTERN_ROWS, Rows, Sample, Table, make_row_locator

UNCLOSED_BRACKET = re.compile(r"[(\[{][^)\]}]*")
SIDE_SAMPLE_SIZE = 1 << 15


def read_edge_table(table: Table, nodes: Sequence[Column] = ()) -> RawEdgeList:
    """`nodes` are in the network even if they are in no edge."""
    sample, options, choice = table.sample, table.options.edges, table.options.columns
    endpoints = choose_columns(sample, EDGES, choice)
    numeric = find_weight_candidates(sample, endpoints)
    weight = options.find_weight_column(sample.names, numeric, sample.location)
    if weight in endpoints and options.weights:
        raise InputError(f"{sample.location}: {format_option('weights')} names a column of nodes")
    weight = -1 if weight in endpoints else weight
    if choice is None and sample.rows and len(sample.columns) > 1:
        check_first_rows(sample, endpoints)
    batches, sample = table.read_rows(endpoints, weight), table.sample
    if choice is None and sample.rows:
        check_endpoints(sample, endpoints, batches, options.weight_name)
    if weight == len(sample.header) - 1 >= 0 and any(map(any, sample.columns[weight + 1 :])):
        raise InputError(
            f"{sample.location}: the rows have more fields than the header, so the weights are "
            f"ambiguous. Quote decimal commas, name every column, or pass "
            f"{format_option('weights', False)}."
        )
    options.warn_about_weights(sample.names, numeric, weight, sample.location)
    return from_rows(batches, table.name, table.row_unit, options, nodes)


def check_first_rows(sample: Sample, endpoints: tuple[int, int]) -> None:
    """Reject rows of nodes, rows in brackets, and a row of units below the header."""
    first, second = (sample.columns[column] for column in endpoints)
    if sample.header and not (first[0] or second[0]):
        raise InputError(
            f"{sample.location}: the first row holds units or, as in Neo4j's APOC export, a node, "
            f"not an edge. Remove the rows in which {sample.format_title(endpoints[0])} is empty."
        )
    if all(map(UNCLOSED_BRACKET.fullmatch, first)):
        raise InputError(
            f"{sample.location}: the rows are in brackets, as Python or JSON writes them. Remove "
            "the brackets, and quote any label that contains the delimiter."
        )
    are_words = not any(map(is_number, (first[0], second[0]))) and len(first) > MIN_PATTERN_ROWS
    if sample.header and are_words and all(map(str.isdecimal, first[1:] + second[1:])):
        raise InputError(
            f'{sample.location}: "{first[0]}" and "{second[0]}" under the header may be units. '
            f"Remove that row. Is it an edge? {EDGES.format_advice()}"
        )


def from_rows(
    batches: list[Rows], name: str, unit: str, options: EdgeOptions, nodes: Sequence[Column] = ()
) -> RawEdgeList:
    """Number the nodes of `batches`, which is emptied to free the labels early."""
    if not (count := sum(len(rows.lines) for rows in batches)):
        raise InputError(f"{name} has no edges")
    columns = [rows.first for rows in batches] + [rows.second for rows in batches]
    weights = [rows.weights for rows in batches if rows.weights is not None]
    locate_row = make_row_locator(batches, name, unit)
    batches.clear()
    if unit == "position":
        keys, codes = number_objects(columns, options)
    else:
        keys, codes = number_text(columns, name, options, nodes)
    sources, targets = codes[:count], codes[count : 2 * count]
    raw = RawEdgeList(keys, sources, targets, np.concatenate(weights) if weights else None)
    raw = replace(raw, sides=find_sides(raw), two_mode=options.bipartite)
    return replace(raw, is_multigraph=False, locate_row=locate_row)


def number_text(
    columns: list[Column], file: str, options: EdgeOptions, nodes: Sequence[Column]
) -> tuple[Labels, Indices]:
    """The first half of `columns` holds sources, and the second half targets."""
    if options.bipartite:
        from ..core.text_labels import add_prefix

        prefixes = np.repeat(labels.SIDE_PREFIXES, len(columns) // 2).tolist()
        columns = list(map(add_prefix, prefixes, columns, strict=True))
        nodes = ()  # their side is unknown
    keys, codes = labels.number_labels([*columns, *nodes], options.threads)
    if not isinstance(keys, np.ndarray):
        from .suspicious_labels import warn_about_labels

        warn_about_labels(keys, file)
    return labels.to_labels(keys), codes


def number_objects(columns: Sequence[Labels], options: EdgeOptions) -> tuple[Labels, Indices]:
    """As `number_text`, for a source and a target column whose labels keep their Python type."""
    sides = list(map(labels.to_label_array, columns))
    if not options.bipartite and all(map(labels.are_plain_integers, sides)):
        return labels.number_labels(sides)
    import pandas as pd

    codes, distinct = pd.factorize(np.concatenate(sides))
    if (missing := np.flatnonzero(codes < 0)).size:
        raise InputError(f"the edge at position {missing[0] % len(sides[0])} lacks an endpoint")
    if options.bipartite:
        return number_text(list(map(labels.to_column, sides)), "the edges", options, ())
    keys, numbers = labels.number_nodes(distinct)
    return keys, numbers[codes]


def find_sides(edges: RawEdgeList) -> np.typing.NDArray[np.int8] | None:
    """Return 0 for each source and 1 for each target, or None if a node is both."""
    sides = np.zeros(len(edges.keys), np.int8)
    for step in (len(edges.sources) // SIDE_SAMPLE_SIZE + 1, 1):  # a sample usually suffices
        sides[edges.targets[::step]] = 1
        if sides[edges.sources[::step]].any():
            return None
    return sides


def from_frame(table: Any, options: TableOptions) -> RawEdgeList:
    from .tables.columnar import FrameTable, to_frame

    frame = to_frame(table)
    names, index = list(map(str, frame.columns)), frame.index
    has_repeats = index.nlevels > 1 or (index.has_duplicates and index.dtype.kind != "M")
    if has_repeats and all(index.names) and not (options.columns or EDGES.find_columns(names)):
        raise InputError(  # as after `set_index` or `groupby`
            "the frame's index may hold nodes. Pass frame.reset_index() if it does, and "
            "frame.reset_index(drop=True) if not."
        )
    if frame.shape[1] < 2 or frame.empty:
        raise InputError("a frame needs one row for each edge and a column for each endpoint")
    is_matrix = 2 < len(names) == len(frame) and set(names) == set(map(str, index))
    if is_matrix and options.columns is None and not options.edges.weights:
        raise InputError(f"the frame: {MATRIX_MESSAGE}{EDGES.format_advice()}")
    return read_edge_table(FrameTable(frame, options))


def from_array(edges: Labels, options: TableOptions) -> RawEdgeList:
    edges = labels.restore_integers(np.asarray(edges))
    is_real = edges.dtype.kind == "f" and edges.shape[1:] == (2,)  # probably measurements
    if edges.ndim == 2 and (is_real or options.columns is not None or options.edges.weights):
        import pandas as pd

        return from_frame(pd.DataFrame(edges), options)
    if edges.ndim != 2 or edges.shape[1] != 2:
        raise InputError(
            f"an edge array has the shape (edges, 2), not {edges.shape}. Pass weights=3 for a "
            "third column, transpose it, or give a matrix as scipy.sparse.csr_array(matrix)."
        )
    return from_endpoints(*edges.T, options=options.edges)


def from_pairs(edges: Sequence[Any], options: TableOptions) -> RawEdgeList:
    """A third item is a dictionary of attributes, as in networkx, or a further column."""
    if not all(isinstance(edge, tuple | list) and len(edge) in (2, 3) for edge in edges):
        raise InputError("each edge must be a pair of labels")
    attributes = [edge[2] for edge in edges if len(edge) == 3]
    if not all(isinstance(item, Mapping) for item in attributes):
        import pandas as pd

        return from_frame(pd.DataFrame(map(tuple, edges), dtype=object), options)
    sides = (labels.to_label_array([edge[side] for edge in edges]) for side in (0, 1))
    raw = from_endpoints(*sides, options=options.edges)
    examples = {key: value for item in attributes for key, value in item.items()}
    if name := options.edges.find_weight_attribute(examples, "the edges"):
        values = [edge[2].get(name) if len(edge) == 3 else None for edge in edges]
        return raw.with_weights(values, "the edges")
    return raw


def from_endpoints(*sides: Labels, options: EdgeOptions) -> RawEdgeList:
    rows = Rows(sides[0], sides[1], None, range(len(sides[0])))
    return from_rows([rows], "the edge list", "position", options)
