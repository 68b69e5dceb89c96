"""The interface between the parsers of tables and the code that chooses and validates columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Protocol

from ...core.arrays import Column, Floats, Offsets
from ..names import Schema
from ..options import TableOptions
from .records import Notation

SAMPLE_ROW_COUNT = 200
MIN_PATTERN_ROWS = 5  # in fewer rows, any pattern may be a coincidence
MISSING = {"", "na", "n/a", "nan", "null", "none"}
QUANTITY = re.compile(
    r"[-+]?(\d*[.,]?\d+([eE][-+]?\d+)?|\d+([-/.:]\d+){2}(?![.\d]).*)|[{<][\['}].*"
)

type ParsedColumns = tuple[Column, Column, Floats | None]


class ColumnKind(Enum):
    INTEGER = auto()
    QUANTITY = auto()  # real numbers, dates, and columns that are mostly empty
    TEXT = auto()


def classify_column(cells: Sequence[str]) -> ColumnKind:
    values = [cell for cell in cells if cell.casefold() not in MISSING]
    if 2 * len(values) <= len(cells):
        return ColumnKind.QUANTITY
    if all(cell.lstrip("-").isdecimal() for cell in values):
        return ColumnKind.INTEGER
    return ColumnKind.QUANTITY if all(map(QUANTITY.fullmatch, values)) else ColumnKind.TEXT


@dataclass(frozen=True)
class Sample:
    """The first rows of a table, as text."""

    location: str
    header: list[str]  # empty if there is none
    rows: list[list[str]]

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return [cells[1:] for cells in zip_longest(self.header, *self.rows, fillvalue="")]

    @cached_property
    def names(self) -> list[str]:
        """One name per column, which is empty where the header has none."""
        return self.header + [""] * (len(self.columns) - len(self.header))

    @cached_property
    def kinds(self) -> list[ColumnKind]:
        return list(map(classify_column, self.columns))

    def format_title(self, column: int) -> str:
        return f'"{self.names[column]}"' if self.names[column] else str(column + 1)


@dataclass(frozen=True)
class Rows:
    """A batch of rows: two label columns, optional weights, and the line number of each row.

    Labels from a file are a `Column`. Those from an object keep their type, in a NumPy array.
    """

    first: Column
    second: Column
    weights: Floats | None
    lines: Sequence[int] | Offsets


@dataclass(frozen=True)
class RowFormat:
    schema: Schema
    delimiter: str
    width: int  # the field count of a regular row
    columns: tuple[int, int]
    weight_column: int = -1
    allow_ragged: bool = False  # whether a row may have more than `width` fields
    hashtags: bool | None = None
    notation: Notation = Notation()  # noqa: RUF009 (it is immutable)
    threads: int = 1


class Table(Protocol):
    name: str
    row_unit: str  # what `Rows.lines` counts
    options: TableOptions  # the caller's, completed by what the file declares
    sample: Sample

    def read_rows(self, columns: tuple[int, int], weight_column: int = -1) -> list[Rows]:
        """Read two label columns and, unless it is -1, `weight_column`. It can be called once."""


def make_row_locator(batches: Sequence[Rows], file: str, unit: str) -> Callable[[int], str]:
    """Return a function from a row index in the concatenated `batches` to its location."""
    lines = [rows.lines for rows in batches]
    return lambda row: f"{file}, {unit} {next(islice(chain.from_iterable(lines), row, None))}"
