"""Reading a clustering file, as an `Assignment`."""

import json
import logging
import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ..core import labels
from ..core.assignment import Assignment
from ..core.network import Network
from ..runtime.errors import InputError
from .names import CLUSTERS
from .options import TableOptions
from .source import translate_errors
from .tables.columns import check_cluster_column, choose_columns
from .tables.delimited import DelimitedTable, parse_table
from .tables.layout import Layout
from .tables.table import SAMPLE_ROW_COUNT, Rows, Table, make_row_locator
from .text import Source, decode_chunks, read_blocks

logger = logging.getLogger(__name__)

NULL_NAMES = ("-1", "NA", "nan", "None", "null")
TREE_ROW = re.compile(r'(?m)^(\d+)(?::\d+)+ \S+ "(.*)"(?: (\d+))* *$')


def read_assignment(source: Source, network: Network, options: TableOptions) -> Assignment:
    if source.suffix == ".json":
        return read_cm_json(source)
    if source.suffix in (".tree", ".ftree"):
        return read_infomap_tree(source, network)
    table, schema = parse_table(source, options, network), options.schema
    may_list = options.columns is None and schema is CLUSTERS
    if may_list and isinstance(table, DelimitedTable) and lists_communities(table.layout, network):
        return read_communities(table, network)
    columns = choose_columns(sample := table.sample, schema, options.columns)
    assignment = from_rows(table.read_rows(columns), table)
    if options.columns is None:
        check_cluster_column(sample, schema, columns[1], assignment)
    return assignment


def from_rows(batches: Sequence[Rows], table: Table) -> Assignment:
    if not any(len(rows.lines) for rows in batches):
        raise InputError(f"{table.name} lists no nodes")
    distinct, groups = labels.number_labels([rows.second for rows in batches])
    names = labels.to_text_labels(distinct)
    if not isinstance(distinct, np.ndarray):
        groups[(names == "")[groups]] = -1
        for name in sorted(set(names).intersection(NULL_NAMES)):
            message = '%s: "%s" is read as a cluster; if it means "none", leave the field blank'
            logger.warning(message, table.name, name)
    nodes = labels.concatenate_columns([rows.first for rows in batches])
    return Assignment(nodes, groups, names, make_row_locator(batches, table.name, table.row_unit))


def lists_communities(layout: Layout, network: Network) -> bool:
    """Whether each line lists a community: its fields are nodes, and unlike clusters are unique."""
    names = [] if layout.first_row.has_marker and not layout.hashtags else layout.sample.header
    rows = [list(filter(None, row)) for row in (names, *layout.sample.rows) if row] or [[]]
    rows += [row.values for row in layout.titles if len(row.values) > len(rows[0])]
    widths, cells = set(map(len, rows)), list(chain.from_iterable(rows))
    are_unique = len(set(cells)) == len(cells)
    may_be_pairs = are_unique and 2 in widths and 1 < len(rows) < SAMPLE_ROW_COUNT / 2
    if max(widths) < 3 and not may_be_pairs:
        return False
    if not (are_unique or len(widths) > 2 or min(widths) > 4) or CLUSTERS.find_columns(rows[0]):
        return False
    if 2 * len(set(rows[0])) <= len(rows[0]):  # a membership vector, or membership fractions
        return False
    is_node = labels.find_indices(labels.parse_labels(cells), labels.to_column(network.keys)) >= 0
    if max(widths) < 3 or len(widths) == 1:
        return bool(is_node.all() or (are_unique and min(widths) > 3 and is_node.mean() > 0.8))
    return bool(is_node.mean() > 0.5)


def read_communities(table: DelimitedTable, network: Network) -> Assignment:
    file, layout, nodes = table.name, table.layout, labels.to_column(network.keys)
    titles = [row for row in layout.titles if labels.contains_label(nodes, row.values[0])]
    records = chain(titles, [layout.first_row], table.read_records())
    rows = [row for row in records if not row.is_comment(layout.hashtags)]
    communities = [row.values for row in rows]
    logger.info("%s: read as one community on each line", table.name)
    numbers = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, communities)))
    members = labels.parse_labels(list(chain.from_iterable(communities)))
    names = np.arange(len(rows)).astype(str).astype(object)
    return Assignment(members, numbers, names, lambda i: f"{file}, line {rows[numbers[i]].line}")


def read_infomap_tree(source: Source, network: Network) -> Assignment:
    """Read the top modules from rows of `path flow "name" id`, matching nodes by name or by id."""
    if not (rows := [row for block in read_blocks(source) for row in TREE_ROW.findall(block.text)]):
        raise InputError(f'{source.name} has no rows like Infomap\'s: 1:2 0.05 "name" 7')
    modules, names, ids = map(labels.parse_labels, zip(*rows, strict=True))
    network_labels = labels.to_column(network.keys)
    nodes = max(
        names, ids, key=lambda column: np.sum(labels.find_indices(column, network_labels) >= 0)
    )
    distinct, groups = labels.number_labels([modules])
    return Assignment(nodes, groups, labels.to_text_labels(distinct), lambda _: source.name)


def read_cm_json(source: Source) -> Assignment:
    """Read the .before.json or .after.json file of cm_pipeline."""
    text = "".join(decode_chunks(source))
    with translate_errors(source.name, 'not a JSON list of clusters with "label" and "nodes"'):
        clusters = [(str(each["label"]), list(each["nodes"])) for each in json.loads(text)]
    groups = np.repeat(np.arange(len(clusters), dtype=np.int32), [len(n) for _, n in clusters])
    members = labels.to_column([node for _, nodes in clusters for node in nodes])
    names = np.array([label for label, _ in clusters], object)
    return Assignment(members, groups, names, lambda _: source.name)
