"""Delimited text as a `Table`. The first row is classified after the others are parsed."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ...core.arrays import are_integers
from ...core.labels import contains_label, find_indices, parse_labels, to_column
from ...core.messages import format_option
from ...core.network import Network
from ...runtime.errors import InputError
from ..edges import warn_about_missing_weights
from ..limits import MAX_COLUMN_COUNT, MAX_LINE_LENGTH, MAX_ROW_LENGTH
from ..names import CLUSTERING_HEADER, EDGE_HEADER, EDGES, match_names
from ..options import TableOptions
from ..text import Block, Source, read_blocks
from .layout import Layout, RowKind, detect_layout
from .records import MARKERS, Notation, Record, parse_records
from .rows import parse_block, parse_rows
from .table import MIN_PATTERN_ROWS, RowFormat, Rows, Table

logger = logging.getLogger(__name__)

KONECT = re.compile(r"%\s*(sym|asym|bip)\b\s*((multi)?(posweighted|positive|signed)\b)?")
DICTIONARY_END = re.compile(r'.*\}[ "]*\n')
DIRECTED = re.compile(r"%\s*asym\b|#\s*Directed graph")  # the comments of KONECT and SNAP


class DelimitedTable:
    """`network` is given for a table of nodes, whose header its labels help to detect."""

    row_unit = "line"

    def __init__(self, source: Source, options: TableOptions, network: Network | None) -> None:
        self.name, self.network, self.header = source.name, network, options.header
        edges = options.edges
        if network is not None:  # the nodes take precedence over header=False
            keys = network.keys if network.keys.dtype == object else ()
            tags = any(str(key).startswith(MARKERS) for key in keys)
            options = replace(options, header=options.header or None, hashtags=tags)
        blocks = read_blocks(source, MAX_ROW_LENGTH if options.schema is EDGES else MAX_LINE_LENGTH)
        blocks, has_dictionaries = extract_dictionary_weights(blocks, options)
        options = replace(options, delimiter=source.delimiter or options.delimiter)
        if has_dictionaries:  # `weights` names a key, which must not be taken for a header
            options = replace(options, edges=replace(edges, weights=False))
        for block in blocks:
            if not block.text.isspace() and (layout := detect_layout(block, options)):
                break
        else:
            raise InputError(f"{self.name} is empty. A row needs {options.schema.row_description}.")
        if options.schema is EDGES and layout.width > MAX_COLUMN_COUNT:
            raise InputError(f"{self.name} exceeds the limit of {MAX_COLUMN_COUNT:,} columns")
        self.layout, self.sample = layout, layout.sample
        self.blocks = chain([block.skip_through(layout.first_row.last_line)], blocks)
        if has_dictionaries:
            options = replace(options, edges=replace(edges, weights=layout.width))
        self.options = self.apply_declarations(options) if options.schema is EDGES else options

    def apply_declarations(self, options: TableOptions) -> TableOptions:
        """Apply the first line of a KONECT file, and report a declared direction."""
        edges, comments = options.edges, self.layout.comments
        is_from_gephi = any(set(cells) == {"Directed"} for cells in self.sample.columns)
        if edges.directed is None and (is_from_gephi or any(map(DIRECTED.match, comments))):
            advice = "" if edges.plain else f"; {format_option('directed', True)} uses it"
            logger.info("%s: the direction of the edges is ignored%s", self.name, advice)
        if not (konect := KONECT.match("".join(comments[:1]))):
            return options
        is_weighted = konect[2] and edges.weights is None and self.layout.width > 2
        edges = replace(edges, weights=3) if is_weighted else edges
        edges = replace(edges, bipartite=edges.bipartite or konect[1] == "bip")
        return replace(options, columns=options.columns or (1, 2), edges=edges)

    def read_rows(self, columns: tuple[int, int], weight_column: int = -1) -> list[Rows]:
        layout, sample, options = self.layout, self.sample, self.options
        weights = sample.columns[weight_column] if weight_column >= 0 else ()
        notation, is_selected = Notation.detect(weights, layout.delimiter), bool(options.columns)
        fields = layout.delimiter, layout.width, columns, weight_column, is_selected
        row_format = RowFormat(options.schema, *fields, layout.hashtags, notation)
        row_format = replace(row_format, threads=options.edges.threads)
        first_row = layout.first_row
        if len(first_row.values) < 2 and layout.first_row_kind is not RowKind.HEADER:
            parse_rows([first_row], row_format, self.name)  # raises the error of that row
        body = [parse_block(block, row_format) for block in self.blocks]
        if not self.has_header(list(map(first_row.get_field, columns)), body):
            return [parse_rows([first_row], row_format, self.name), *body]
        if not sample.header:
            self.sample = replace(sample, header=sample.rows[0], rows=sample.rows[1:])
        return body

    def has_header(self, labels: list[str], body: list[Rows]) -> bool:
        """An ambiguous first row is an edge if one of its `labels` recurs in `body`."""
        if self.network is not None:
            return self.has_node_header(labels, body, self.network)
        header, layout, kind = self.header, self.layout, self.layout.first_row_kind
        if header is None and kind is RowKind.DATA:
            check_numeric_first_row(layout, body)
        if header is False or (header is None and kind is RowKind.DATA):
            return False
        if layout.first_row.has_marker and kind is RowKind.HEADER and not layout.hashtags:
            return True
        recurs, duplicate_line = find_recurrence(labels, body)
        if header is None and tuple(labels) != EDGE_HEADER:
            if kind is RowKind.AMBIGUOUS and recurs:
                return False
            if kind is RowKind.AMBIGUOUS or recurs:
                raise make_header_error(layout, '"{}" and "{}" may be a header'.format(*labels))
        if duplicate_line is not None and not recurs:
            raise InputError(f"{self.name}, line {duplicate_line}: the header again. Remove it.")
        if not EDGES.find_columns(labels) and (header is None or len(layout.first_row.values) > 2):
            logger.info('%s: took "%s" and "%s" as a header', self.sample.location, *labels)
        return True

    def has_node_header(self, labels: list[str], body: list[Rows], network: Network) -> bool:
        """The nodes of `network` usually decide, so that one `header` option suits both files."""
        (node, cluster), location = labels, self.sample.location
        schema, header = self.options.schema, self.header
        may_be_header = header is not False or (node, cluster) == CLUSTERING_HEADER
        if may_be_header and schema.find_columns(labels):
            return True
        if contains_label(to_column(network.keys), node):
            return bool(header) and any(contains_label(rows.first, node) for rows in body)
        if match_names(schema.second[:1], [node]):
            raise InputError(f'{location}: "{node}" holds no nodes. {schema.format_advice()}')
        if header is None:
            is_data = self.layout.first_row_kind is RowKind.DATA or cluster.isdecimal()
            is_data = is_data or any(contains_label(rows.second, cluster) for rows in body)
            if header := not node or not is_data:
                logger.info('%s: took "%s" and "%s" as a header', location, node, cluster)
        return bool(header)

    def read_records(self) -> Iterator[Record]:
        """Return the records after the first row."""
        return (row for block in self.blocks for row in parse_records(block, self.layout.delimiter))


def parse_table(source: Source, options: TableOptions, network: Network | None) -> Table:
    """Return the `Table` for the format of `source`."""
    if source.suffix == ".parquet":
        from .columnar import ParquetTable

        return ParquetTable(source, options)
    return DelimitedTable(source, options, network)


def make_header_error(layout: Layout, cause: str, advice: str = "") -> InputError:
    options = " or ".join(format_option("header", value) for value in (True, False))
    return InputError(f"{layout.sample.location}: {cause} or be an edge. Pass {options}.{advice}")


def find_recurrence(labels: Sequence[str], body: Sequence[Rows]) -> tuple[bool, int | None]:
    """Return whether either label is in another edge, and the first line that repeats both."""
    are_words, duplicate_line = not any(label.isdecimal() for label in labels), None
    for rows in body:
        if are_words and are_integers([rows.first, rows.second]):
            continue
        first, second = (find_indices(c, parse_labels(labels)) for c in (rows.first, rows.second))
        is_duplicate = (first == 0) & (second == 1)
        if np.any(((first >= 0) | (second >= 0)) & ~is_duplicate):
            return True, None
        if is_duplicate.any():
            duplicate_line = duplicate_line or int(rows.lines[is_duplicate.argmax()])
    return False, duplicate_line


def check_numeric_first_row(layout: Layout, body: Sequence[Rows]) -> None:
    """Reject a first row that may be the node and edge counts, or pandas' header 0,1,2."""
    if (row_count := sum(len(rows.lines) for rows in body)) < MIN_PATTERN_ROWS:
        return
    fields, columns = layout.first_row.values, [c for r in body for c in (r.first, r.second)]
    if str(row_count) in fields[:3] and fields[0].isdecimal() and are_integers(columns):
        max_label = max(int(column.max(initial=0)) for column in columns)
        is_irregular = len(fields) != layout.width and fields[0] == str(row_count)
        if is_irregular or int(fields[0]) - max_label in (0, 1):
            advice = " A METIS file needs a name ending in .graph."
            raise make_header_error(layout, "this row may count the nodes and edges", advice)
    if fields == [*map(str, range(len(fields)))] and layout.delimiter != " ":
        first_ids = parse_labels(["0", "1", "2"])  # 0,1 is an edge if the nodes start there
        if len(fields) > 2 or all(np.all(find_indices(c, first_ids) < 0) for c in columns):
            raise make_header_error(layout, f"{', '.join(fields[:3])} may number the columns")


def extract_dictionary_weights(
    blocks: Iterator[Block], options: TableOptions
) -> tuple[Iterator[Block], bool]:
    """Replace networkx's trailing {'weight': 2} with a column, and return whether there was one."""
    first = next(blocks, Block("", 1, ""))
    blocks, key = chain([first], blocks), f"'{options.edges.weight_name}': "
    start = -1 if options.edges.weights is False or "{" not in first.text else first.text.find(key)
    if start < 0 or not DICTIONARY_END.match(first.text, start):
        return blocks, False
    weight = re.compile(rf"\"?\{{(?:'.*, )?{re.escape(key)}(?:np\.\w+\()?'?([^,)'}}\n]*).*")

    def convert_blocks() -> Iterator[Block]:
        missing_count = 0
        for block in blocks:
            text = "".join(weight.split(block.text))
            text, count = re.subn(r"\"?\{('.*)?\}[ \"]*(?=\n)", "1", text)
            missing_count += count
            yield replace(block, text=text)
        warn_about_missing_weights(missing_count, first.file)

    return convert_blocks(), True
