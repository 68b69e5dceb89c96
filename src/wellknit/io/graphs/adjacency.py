"""Formats in which a line lists the neighbours of a node: SIF, adjacency lists and METIS."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...core.labels import parse_labels
from ...core.messages import format_option
from ...runtime.errors import InputError
from ..edge_tables import from_rows
from ..edges import RawEdgeList, from_nodes
from ..names import EDGES
from ..options import EdgeOptions, TableOptions
from ..tables.layout import detect_delimiter
from ..tables.records import parse_records
from ..tables.rows import parse_regular_text
from ..tables.table import RowFormat, Rows
from ..text import Block, Source, read_blocks


def read_adjacency_list(source: Source, options: TableOptions) -> RawEdgeList:
    """Read `node node ...` or, from SIF, `node relation node ...`, split at any tabs."""
    options.edges.find_weight_attribute({}, source.name)  # rejects a named weight
    batches: list[Rows] = []
    isolated: list[str] = []
    delimiter, is_sif = options.get_delimiter(), source.suffix == ".sif"
    for block in (block for block in read_blocks(source) if not block.text.isspace()):
        if delimiter is None and is_sif:
            delimiter = "\t" if "\t" in block.text else " "
        elif delimiter is None:
            lines = re.findall(r"(?m)^[^#%\n].{0,999}", block.text)[:20]
            delimiter = detect_delimiter(lines, EDGES)
        row_format = RowFormat(EDGES, delimiter, 2 + is_sif, (0, 1 + is_sif))
        row_format = replace(row_format, hashtags=options.hashtags, threads=options.edges.threads)
        may_be_table = is_sif and delimiter * 2 not in block.text  # one edge per line, as is usual
        if may_be_table and (columns := parse_regular_text(block.text, row_format)):
            batches.append(Rows(*columns, range(len(columns[0]))))
        else:
            batches.append(parse_neighbours(block, row_format, isolated))
    return from_rows(batches, source.name, "line", options.edges, [parse_labels(isolated)])


def parse_neighbours(block: Block, row_format: RowFormat, isolated: list[str]) -> Rows:
    """Nodes without a neighbour are appended to `isolated`."""
    sources, targets, start = [], [], row_format.columns[1]
    for row in parse_records(block, row_format.delimiter):
        if row.has_marker and not row_format.hashtags:
            continue
        if 1 < len(fields := row.values) <= start:
            raise InputError(
                f"{block.file}, line {row.line}: a row of SIF holds a node, a relation and further "
                f"nodes. If this is an edge list, pass {format_option('columns', (1, 2))}."
            )
        sources += fields[:1] * (len(fields) - start)
        targets += fields[start:]
        isolated += [] if fields[start:] else fields
    return Rows(parse_labels(sources), parse_labels(targets), None, range(len(sources)))


def read_metis(blocks: Iterable[Block], options: EdgeOptions, file: str) -> RawEdgeList:
    """Read `nodes edges [format [node weight count]]`, and then one line for each node."""
    numbered = (item for block in blocks for item in block.enumerate_lines())
    lines = ((n, line.split()) for n, line in numbered if not line.lstrip().startswith("%"))
    number, header = next((line for line in lines if line[1]), (1, []))

    def make_error(cause: str) -> InputError:
        return InputError(f"{file}, line {number}: not a METIS file, since {cause}")

    if not (2 <= len(header) <= 4 and all(map(re.compile(r"\d{1,18}").fullmatch, header))):
        raise make_error("it does not start with the node and edge counts")
    node_count, edge_count = int(header[0]), int(header[1])
    has_sizes, has_node_weights, has_weights = map(int, "".join(header[2:3]).zfill(3)[-3:])
    start = has_sizes + has_node_weights * int("".join(header[3:]) or 1)
    neighbours, degrees, weights = array("q"), array("q"), array("d")
    for number, fields in lines:  # noqa: B007 (make_error reads it)
        if len(degrees) == node_count and not fields:
            continue
        row = fields[start :: 1 + has_weights]
        try:
            neighbours.extend(map(int, row))
            weights.extend(map(float, fields[start + 1 :: 2]) if has_weights else ())
        except ValueError, OverflowError:
            raise make_error("a neighbour or a weight is not a number") from None
        degrees.append(len(row))
        if len(degrees) > node_count or len(neighbours) > 2 * edge_count:
            raise make_error(f"it has more than its {node_count:,} nodes and {edge_count:,} edges")
    if len(degrees) < node_count:
        raise make_error(f"it declares {node_count:,} nodes, but does not have a line for each")
    sources, targets = np.repeat(np.arange(node_count), degrees), np.asarray(neighbours) - 1
    is_complete = 2 * edge_count - len(targets) in (0, np.count_nonzero(sources == targets))
    if not is_complete or len(weights) not in (0, len(targets)):
        raise make_error(f"it declares {edge_count:,} edges, but does not list each twice")
    if len(targets) and not 0 <= targets.min() <= targets.max() < node_count:
        raise make_error(f"a neighbour is not a number from 1 to {node_count:,}")
    raw = from_nodes(np.arange(node_count) + 1, np.column_stack([sources, targets]), None)
    is_weighted = options.find_weight_attribute({"weight": 1} if weights else {}, file)
    return replace(raw, weights=np.asarray(weights) if is_weighted else None)
