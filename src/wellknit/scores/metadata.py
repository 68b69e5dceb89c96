"""Node metadata, joined to the nodes of a network."""

import logging
import os
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.arrays import Indices
from ..core.labels import SIDE_PREFIXES, find_indices, to_column
from ..core.network import Network
from ..io.inputs import NetworkLike, Shaped, as_network
from ..io.names import ATTRIBUTE, NODE_NAMES, TYPES, UNNAMED, normalize_name
from ..io.objects.libraries import is_table
from ..io.options import TableOptions
from ..io.source import NODE_MEMBER, open_source, translate_errors
from ..io.tables.columnar import ParquetTable, to_frame
from ..io.tables.delimited import DelimitedTable
from ..io.text import FilePath, get_display_name
from ..runtime.errors import InputError

logger = logging.getLogger(__name__)

SCHEMA = replace(TYPES, row_description="a node and its values")

type MetadataLike = Shaped | FilePath


def read_metadata(
    table: MetadataLike, network: NetworkLike, *, encoding: str = "utf-8"
) -> pd.DataFrame:
    """Join a table to the nodes, giving a row for each node in the order of `network.labels`.

    The key is the column `node_id`, `node` or `id` or, failing that, the only column (or index)
    that holds nodes. Rows of other nodes are skipped, and a node without a row gets NaN. If the
    rows of a node differ in a column, its cell is a tuple of the values.

    Args:
        table: A table of pandas, polars or Arrow, a series, or the path of a table with a header.
        network: The network, in any form that `as_network` takes.
        encoding: That of a text file with no byte-order mark.

    >>> people = pd.DataFrame({"job": ["cook", "poet", "spy"], "who": ["bo", "ann", "bo"]})
    >>> read_metadata(people, [("ann", "bo")])["job"].to_dict()
    {'ann': 'poet', 'bo': ('cook', 'spy')}
    """
    graph = as_network(network, plain=True)
    if isinstance(table, str | os.PathLike):
        name, frame = get_display_name(table), _read_file(table, encoding)
    else:
        name, frame = "the metadata", to_frame(table) if is_table(table) else pd.DataFrame(table)  # type: ignore[call-overload]
        frame = frame.reset_index(names=[n or "" for n in frame.index.names], allow_duplicates=True)
    key, nodes = _find_key_column(frame, graph, name)
    if isinstance(table, str | os.PathLike):
        _check_header(str(frame.columns[key]), nodes, graph, name)
    if (unknown_count := np.count_nonzero(nodes < 0)) > 0:
        logger.info("%s: skipped rows of nodes that the network lacks (%d)", name, unknown_count)
    columns = [i for i, title in enumerate(frame) if i != key and not UNNAMED.fullmatch(str(title))]
    if not columns:
        raise InputError(f"{name} lists nodes, but has no named column of values")
    values = frame.iloc[nodes >= 0, columns].set_axis(nodes[nodes >= 0])
    joined = pd.concat([_merge_rows(column) for _, column in values.items()], axis=1)
    labels = pd.Index(graph.labels, name="node_id", tupleize_cols=False)
    return joined.reindex(range(graph.node_count)).set_axis(labels)


def _read_file(path: FilePath, encoding: str) -> pd.DataFrame:
    """Read every column of a table that has a header. The cells of a text file are strings."""
    source = open_source(path, encoding, NODE_MEMBER)
    if source.suffix == ".parquet":
        with translate_errors(source.name, ParquetTable.cause):
            frame = pd.read_parquet(source.get_seekable())
        return frame.reset_index(names=[name or "" for name in frame.index.names])
    table = DelimitedTable(source, TableOptions(SCHEMA, True, hashtags=True), None)
    names, rows = table.sample.header, []
    for row in table.read_records():
        if any(row.fields[len(names) :]):
            raise InputError(
                f"{source.name}, line {row.line}: the row has more fields than the header. "
                "Quote any value that contains the delimiter."
            )
        rows.append((row.fields + [""] * len(names))[: len(names)])
    return pd.DataFrame(rows, columns=names, dtype=object)


def _merge_rows(column: pd.Series[Any]) -> pd.Series[Any]:
    """Return one cell per node: its value, or a sorted tuple if it has several."""
    values = column.explode() if column.dtype == object else column
    values = values[values.notna() & ~values.isin([""])]
    if values.index.is_unique:
        return values
    terms: dict[Any, dict[str, Any]] = {}
    for node, value in zip(values.index.tolist(), values.tolist(), strict=True):
        terms.setdefault(node, {})[str(value)] = value
    cells = (tuple(map(each.get, sorted(each))) for each in terms.values())
    return pd.Series([c if len(c) > 1 else c[0] for c in cells], list(terms), name=column.name)


def _find_key_column(frame: pd.DataFrame, network: Network, name: str) -> tuple[int, Indices]:
    """Return the index of the column of nodes, and the node of each row, or -1."""
    titles = [normalize_name(str(title)) for title in frame.columns]
    keys = [i for i, title in enumerate(titles) if re.fullmatch(NODE_NAMES[0], title)]
    keys = keys or [i for i, title in enumerate(titles) if title == "id"]
    is_node_name = [re.fullmatch(NODE_NAMES[2], title) for title in titles]
    others = [
        i for i, title in enumerate(titles) if title == "index" or not ATTRIBUTE.fullmatch(title)
    ]
    tested = [titles.index("nodeid")] if "nodeid" in titles else sorted({*keys, *others})
    nodes = {i: _find_nodes(frame.iloc[:, i], network) for i in tested}
    counts = {i: len(np.unique(nodes[i][nodes[i] >= 0])) for i in tested}
    max_count = max(counts.values(), default=0)
    candidates = [i for i in tested if 2 * counts[i] > max_count or (i in keys and counts[i])]
    # A saved index equals integer nodes by coincidence, so another key takes precedence. But a
    # column with repeats may hold values instead, if the index gives every row a node.
    indices = [i for i in candidates if _is_row_number(frame.iloc[:, i])]
    candidates = [i for i in candidates if i not in indices]
    if indices and not keys and all(counts[i] < np.sum(nodes[i] >= 0) for i in candidates):
        if not candidates or counts[indices[0]] == len(frame) == network.node_count:
            candidates = [*indices[:1], *(i for i in candidates if is_node_name[i])]
        elif counts[indices[0]] == len(frame):
            candidates.append(indices[0])
    for group in (keys, [i for i in tested if is_node_name[i]]):
        if preferred := [i for i in group if i in candidates and 2 * counts[i] > max_count]:
            candidates = preferred
            break
    if not candidates:
        raise InputError(
            f"no column of {name} holds nodes of {network.file or 'the network'}, such as "
            f'"{network.keys[0]}". Is it the metadata of another network? If not, name the column '
            "of nodes node_id."
        )
    if any(not np.array_equal(nodes[i], nodes[candidates[0]]) for i in candidates):
        choices = " and ".join(f'"{frame.columns[i] or "the index"}"' for i in candidates[:2])
        raise InputError(f"{name}: {choices} may both hold the nodes. Name their column node_id.")
    return candidates[0], nodes[candidates[0]]


def _is_row_number(column: pd.Series[Any]) -> bool:
    """Whether `column` is a saved index that counts the rows, possibly with gaps."""
    if column.name != "index" and not UNNAMED.fullmatch(str(column.name)):
        return False
    numbers = pd.to_numeric(column.astype(str), errors="coerce")
    return not numbers.hasnans and numbers.is_monotonic_increasing


def _find_nodes(column: pd.Series[Any], network: Network) -> Indices:
    """Return each label's node, or -1. A two-mode id may omit its side if it is on only one."""
    labels, keys = column.convert_dtypes().tolist(), to_column(network.keys)
    nodes = find_indices(to_column(labels), keys)
    if isinstance(keys, np.ndarray) and nodes.max(initial=-1) < 0:  # ids saved as 1.0, 2.0, ...
        nodes = find_indices(to_column([str(each).removesuffix(".0") for each in labels]), keys)
    if not str(network.keys[0]).startswith(SIDE_PREFIXES):
        return nodes
    left, right = (
        find_indices(to_column([f"{side}{each}" for each in labels]), keys)
        for side in SIDE_PREFIXES
    )
    return np.where((nodes < 0) & ((left < 0) | (right < 0)), np.maximum(left, right), nodes)


def _check_header(title: str, nodes: Indices, network: Network, file: str) -> None:
    (node,) = find_indices(to_column([title]), to_column(network.keys))
    if node >= 0 and node not in nodes and title not in ("node_id", "node"):
        raise InputError(
            f'{file} starts with the node "{title}". Its first row must name the columns, as in '
            "node_id,age."
        )
