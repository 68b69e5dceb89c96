"""Detection of the layout of delimited text from its first lines: delimiter, titles, header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice

from ..names import EDGES, UNNAMED, Schema
from ..options import TableOptions
from ..text import Block
from .records import COMMENT, MARKERS, Record, is_number, parse_records, split_line
from .table import MISSING, SAMPLE_ROW_COUNT, Sample

HEAD_ROW_COUNT = 20  # the rows that determine the delimiter and the header
MAX_TITLE_ROWS = 8
# In order of precedence: the characters that are rarest inside labels come first.
DELIMITERS = "\t;,| "
QUOTED = re.compile('"[^"]*"')


class RowKind(Enum):
    HEADER = auto()
    DATA = auto()
    AMBIGUOUS = auto()


@dataclass(frozen=True)
class Layout:
    delimiter: str
    width: int  # the field count of a regular row
    hashtags: bool | None  # whether a line like #a,b is data; None if undetermined
    comments: list[str]  # those above the table
    titles: list[Record]  # rows above the table that are not comments
    first_row: Record
    first_row_kind: RowKind
    sample: Sample


def detect_layout(block: Block, options: TableOptions) -> Layout | None:
    """Return the layout of the table that starts in `block`, or None if it has no rows."""
    schema, header, (comments, lines) = options.schema, options.header, read_head(block)
    unmarked = [line for line in lines if not line.startswith(MARKERS)]
    delimiter = options.get_delimiter() or detect_delimiter(unmarked or lines, schema)
    rows = list(islice(parse_records(block, delimiter), SAMPLE_ROW_COUNT))
    tags = detect_hashtags(rows[:HEAD_ROW_COUNT]) if options.hashtags is None else options.hashtags
    while rows and rows[0].is_comment(tags):
        comments.append(delimiter.join(rows.pop(0).fields))
    if not (rows := [row for row in rows if not row.is_comment(tags)]):
        return None
    title_count = 0 if header is False else count_title_rows(rows[:HEAD_ROW_COUNT], header, schema)
    titles, rows = rows[:title_count], rows[title_count:]
    kind, line = classify_first_row(rows[:HEAD_ROW_COUNT], options), rows[0].line
    names = find_commented_header(comments, delimiter, rows[0], options)
    if kind is not RowKind.HEADER and names:
        rows, kind = [Record(line - 1, line - 1, names, True), *rows], RowKind.HEADER
    first, *below = rows
    [(width, _)] = Counter(len(row.fields) for row in below[:HEAD_ROW_COUNT] or rows).most_common(1)
    has_header = header or (header is None and kind is RowKind.HEADER)
    if has_header and width == len(first.fields) + 1 and has_row_names(block, below, options):
        first = replace(first, fields=["", *first.fields])
    data = [row.fields for row in (below if has_header else rows)]
    sample = Sample(f"{block.file}, line {first.line}", first.fields if has_header else [], data)
    width = max(width, len(sample.header))
    return Layout(delimiter, width, tags, comments, titles, first, kind, sample)


def read_head(block: Block) -> tuple[list[str], list[str]]:
    """Return the comments above the table, and its first lines."""
    comments: list[str] = []
    lines: list[str] = []
    for match in re.finditer(r"(.{1,4000}).*", block.text):
        if COMMENT.match(line := match[1].lstrip()):
            comments += [] if lines else [line]
        elif line.strip(",; \t"):
            lines.append(match[1].lstrip(" "))
        if len(lines) == HEAD_ROW_COUNT:
            break
    return comments, lines


def classify_first_row(rows: Sequence[Record], options: TableOptions) -> RowKind:
    """Apply `classify_row` to `options.columns`. A row that contains their names is a header."""
    kind = classify_row(rows[0], rows[1:], options.schema)
    if kind is RowKind.HEADER or options.names_column_in(rows[0].fields):
        return RowKind.HEADER
    if not options.columns or not all(str(column).isdecimal() for column in options.columns):
        return kind
    indices = ([int(column) - 1 for column in options.columns] * 2)[:2]
    selected = [replace(r, fields=[r.get_field(i) for i in indices]) for r in rows]
    return classify_row(selected[0], selected[1:], options.schema)


def find_commented_header(
    comments: Sequence[str], delimiter: str, first_row: Record, options: TableOptions
) -> list[str]:
    """Return the header that SNAP, BioGRID and Netzschleuder write as their last comment."""
    names = split_line(comments[-1].lstrip("#% \t"), delimiter) if comments else []
    if options.header is False or len(names) != len(first_row.fields) or any(map(is_number, names)):
        return []
    is_tabular = delimiter == "\t" or "weight" in map(str.casefold, names)
    is_recognised = options.schema.find_columns(names) or options.names_column_in(names)
    return names if is_recognised or (is_tabular and len(names) > 2 and not options.header) else []


def has_row_names(block: Block, rows: Sequence[Record], options: TableOptions) -> bool:
    """R's write.table numbers the rows, in quotation marks, in a column that the header omits."""
    numbers = [row.fields[0] for row in rows]
    is_skipped = options.columns is not None and "1" not in map(str, options.columns)
    are_distinct = len(set(filter(str.isdecimal, numbers))) == len(rows)
    return are_distinct and (is_skipped or f'\n"{numbers[0]}"' in block.text)


def detect_delimiter(lines: Sequence[str], schema: Schema) -> str:
    """Return the delimiter that gives a recognised header, or else fully splits the most lines.

    >>> [detect_delimiter([line], EDGES) for line in ("a;b;0,5", "1 2 0,5", "New York,San Jose")]
    [';', ' ', ',']
    """
    lines = QUOTED.sub(lambda quoted: re.sub(r"\W", "", quoted[0]), "\n".join(lines)).split("\n")
    present = [delimiter for delimiter in DELIMITERS if delimiter in "".join(lines)]
    if len(present) < 2:
        return present[0] if present else " " if "\xa0" in "".join(lines) else ","

    def score_delimiter(delimiter: str) -> tuple[bool, int]:
        rows = [split_line(line, delimiter) for line in lines]
        split = [values for row in rows if len(values := list(filter(None, row))) > 1]
        has_names = any(schema.find_columns(row) and is_fully_split(row, ",") for row in split[:1])
        if not has_names and 2 * len(split) < len(lines):
            return False, -1
        return has_names, sum(is_fully_split(row, delimiter) for row in split)

    return max(present, key=score_delimiter)


def is_fully_split(fields: Sequence[str], delimiter: str) -> bool:
    """Whether the first two fields contain no further delimiter."""
    if delimiter == " ":  # labels often hold spaces, so only numbers or networkx's {...} count
        attributes = len(fields) > 2 and fields[2].startswith("{")
        return attributes or (fields[0].isdecimal() and fields[1].isdecimal())
    return not any(
        any(other in field for other in DELIMITERS[:-1])
        or " {" in field
        or (" " in field and all(map(is_number, field.split())))
        for field in fields[:2]
    )


def classify_row(row: Record, below: Sequence[Record], schema: Schema) -> RowKind:
    """Classify `row` by comparing it with the rows `below` it."""
    fields, numeric = row.fields, find_numeric_columns(below)
    has_index = UNNAMED.fullmatch(fields[0]) and (len(row.values) > 1 or schema is not EDGES)
    if has_index or has_recognised_names(row, below, schema):
        return RowKind.HEADER
    if all(map(is_number, fields[:2])):
        is_pandas_header = fields[:2] == ["0", "1"] and below and not numeric & {0, 1}
        return RowKind.AMBIGUOUS if is_pandas_header else RowKind.DATA
    words = {i for i, x in enumerate(fields) if not is_number(x) and x.casefold() not in MISSING}
    if words >= {0, 1} and words & numeric and not any(map(is_number, fields)):
        return RowKind.HEADER
    patterns = [list(map(mask_digits, each.fields[:2])) for each in (row, *below[:1])]
    has_ids = below and patterns[0] == patterns[1] and all("0" in each for each in patterns[0])
    return RowKind.DATA if has_ids or any(map(is_number, fields[2:])) else RowKind.AMBIGUOUS


def has_recognised_names(row: Record, below: Sequence[Record], schema: Schema) -> bool:
    """Whether `row` has names of `schema`. Above node2,node3 the row node1,node2 does not."""
    if (columns := schema.find_columns(row.fields)) is None:
        return schema is EDGES and "weight" in map(str.casefold, row.fields[2:])
    name = row.fields[columns[0]]
    if not below or not name.endswith(("1", "a", "A")):
        return True
    return not any(field.startswith(name[:-1]) for field in below[0].fields[:2])


def find_numeric_columns(rows: Sequence[Record]) -> set[int]:
    columns = zip(*(row.fields for row in rows), strict=False)
    return {index for index, column in enumerate(columns) if all(map(is_number, column))}


def mask_digits(label: str) -> str:
    """Replace each run of digits with 0, so that generated ids compare equal."""
    return re.sub(r"\d+", "0", label)


def detect_hashtags(rows: Sequence[Record]) -> bool | None:
    if any(field.startswith(MARKERS) for row in rows for field in row.fields[1:2]):
        return True
    unmarked = [row for row in rows if not row.has_marker]
    return False if 0 in find_numeric_columns(unmarked[1:]) else None


def count_title_rows(rows: Sequence[Record], header: bool | None, schema: Schema) -> int:
    """Count the rows above the header. None of them may resemble a data row."""
    [(width, _)] = Counter(len(row.values) for row in reversed(rows)).most_common(1)
    for count, above in enumerate(rows[: min(MAX_TITLE_ROWS, len(rows) - 1)], start=1):
        row, below, widths = rows[count], rows[count + 1 :], {len(r.values) for r in rows[:count]}
        is_like_data = len(above.values) == width > 1 and not find_numeric_columns(below) & {0, 1}
        if all(map(is_number, above.values[:2])) or (is_like_data and not header):
            break
        if has_recognised_names(row, below, schema) or (widths == {1} and is_number(row.fields[0])):
            return count
        if width not in widths and len(row.values) == width:
            is_declared = header and not 1 < len(above.values) < width  # it may omit an index
            is_header = is_declared or classify_row(row, below, schema) is RowKind.HEADER
            if is_header and not has_recognised_names(above, rows[count:], schema):
                return count
    return 0
