"""Parsing of two label columns and an optional weight column from a block of text.

A block of regular rows is parsed at once: by the native core if its labels are integers, and
otherwise by Arrow. Any other block goes through the csv module, which accepts ragged rows and
gives the line of an error.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ... import _native
from ...core.arrays import Offsets, downcast_integers
from ...core.labels import parse_labels
from ...core.messages import format_option
from ...runtime.errors import InputError
from ..names import EDGES
from ..text import Block
from .records import COMMENT, MARKED, Record, is_number, parse_records
from .table import ParsedColumns, RowFormat, Rows

MAX_QUOTED_LENGTH = 60
ADJACENCY_ADVICE = " Lists of neighbours need a name ending in .adjlist or, from METIS, in .graph."


def parse_block(block: Block, row_format: RowFormat) -> Rows:
    if columns := parse_integer_columns(block.text, row_format):
        return Rows(*columns, range(block.first_line, block.first_line + len(columns[0])))
    text, lines = ("", ()) if block.text.isspace() else strip_comments(block, row_format)
    if text and (columns := parse_regular_text(text, row_format)):
        return Rows(*columns, lines)
    records = parse_records(block, row_format.delimiter) if text else ()
    return parse_rows(records, row_format, block.file)


def parse_regular_text(text: str, row_format: RowFormat) -> ParsedColumns | None:
    """Return the selected columns, or None unless every line of `text` is a regular row."""
    if columns := parse_integer_columns(text, row_format):
        return columns
    from .text_rows import parse_text_columns

    return parse_text_columns(text, row_format)


def parse_integer_columns(text: str, row_format: RowFormat) -> ParsedColumns | None:
    weight = row_format.weight_column
    if weight >= 0 and row_format.notation.thousands == "." and "." in text:
        return None
    parsed = _native.parse_integer_rows(
        text, row_format.delimiter, row_format.width, row_format.columns, weight, row_format.threads
    )
    if parsed is None:
        return None
    first, second = map(downcast_integers, parsed[:2])
    return first, second, parsed[2] if weight >= 0 else None


def strip_comments(block: Block, row_format: RowFormat) -> tuple[str, Sequence[int] | Offsets]:
    """Return the lines that are neither comments nor blank rows, and their line numbers."""
    comment = COMMENT.pattern
    if row_format.hashtags is False:
        comment += rf'|{MARKED.pattern}[^"\n]*$'  # with a quotation mark, it may span lines
    blanks = re.escape(f" \t{row_format.delimiter}")
    # The lookahead on the first character rejects most lines early.
    skipped = rf'\n(?=[{blanks}\n#%"])(?:[{blanks}]*|[ \t]*(?={comment}).*)(?=\n)'
    runs = re.split(skipped, f"\n{block.text}", flags=re.MULTILINE)
    line_counts = np.array([run.count("\n") for run in runs])
    line_counts[-1] -= 1
    lines = range(block.first_line, block.first_line + line_counts.sum())
    if len(runs) == 1:
        return block.text, lines
    skipped_counts = np.repeat(np.arange(len(runs)), line_counts)
    return "".join(runs)[1:], lines.start + np.arange(len(lines)) + skipped_counts


def parse_rows(records: Iterable[Record], row_format: RowFormat, file: str) -> Rows:
    firsts, seconds, weights, lines = [], [], [], []
    (left, right), weight = row_format.columns, row_format.weight_column
    for row in records:
        if row.is_comment(row_format.hashtags):
            continue
        if error := find_row_error(row, row_format):
            excerpt = row_format.delimiter.join(row.fields)[:MAX_QUOTED_LENGTH]
            raise InputError(f"{file}, line {row.line}: {excerpt!r} {error}")
        firsts.append(row.fields[left])
        seconds.append(row.fields[right])
        lines.append(row.line)
        if weight >= 0:
            weights.append(row_format.notation.parse_number(row.get_field(weight)))
    values = np.array(weights, np.float64) if weight >= 0 else None
    return Rows(parse_labels(firsts), parse_labels(seconds), values, lines)


def find_row_error(row: Record, row_format: RowFormat) -> str | None:
    fields, (left, right), schema = row.fields, row_format.columns, row_format.schema
    if row.has_marker and row_format.hashtags is None:
        edge, comment = (format_option("hashtags", value) for value in (True, False))
        return f"may be a comment or an edge. Pass {edge} for an edge, {comment} if not."
    advice = ADJACENCY_ADVICE * (schema is EDGES)
    is_short = len(fields) <= max(left, right)
    if is_short or not fields[left] or (schema is EDGES and not fields[right]):
        return f"does not hold {schema.row_description}. Correct or remove the line.{advice}"
    if any(fields[row_format.width :]) and not (row_format.allow_ragged or has_attributes(fields)):
        cause = f"has {len(fields)} fields where other rows have {row_format.width}"
        advice += f" Are the extra fields unused? {schema.format_advice()}"
        return f"{cause}. Quote any label that contains the delimiter.{advice}"
    if row_format.notation.is_ambiguous(text := row.get_field(row_format.weight_column)):
        return f"has the weight {text}, which may be thousands or decimals. Write 1234 or 1.2340."
    return None


def has_attributes(fields: Sequence[str]) -> bool:
    """Whether the fields after two labels can be neither part of a label nor more neighbours."""
    if len(fields) < 3:
        return False
    is_weight = is_number(fields[2]) and "." in fields[2]
    is_text = fields[0].isdecimal() and fields[1].isdecimal() and not fields[2].isdecimal()
    return fields[2].startswith(("{", "#")) or is_weight or is_text
