"""Tables that have typed columns: Parquet, Arrow streams and pandas frames."""

from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrow import pa, require_address_space
from ...core.labels import restore_integers
from ...core.text_labels import infer_integers
from ...runtime.errors import InputError
from ..edges import to_weights
from ..names import EDGES
from ..options import TableOptions
from ..source import translate_errors
from ..text import Source
from .table import SAMPLE_ROW_COUNT, Rows, Sample

parquet = import_module("pyarrow.parquet")  # after core.arrow has reserved address space


class ParquetTable:
    """A Parquet file, or a directory of Parquet parts. Labels are read as text."""

    row_unit, cause = "row", "it is not a complete Parquet table, or a directory of its parts"

    def __init__(self, source: Source, options: TableOptions) -> None:
        self.name, self.options, file = source.name, options, source.get_seekable()
        require_address_space(0)
        with translate_errors(self.name, self.cause):
            is_directory = isinstance(file, Path) and file.is_dir()
            self.parts = parquet.ParquetDataset(file).files if is_directory else [file]
            schema, head = parquet.read_schema(self.parts[0]), self.read_batches(SAMPLE_ROW_COUNT)
            if len(names := [name for name in schema.names if "__index" not in name]) < 2:
                raise InputError(f"{self.name} needs columns for {options.schema.row_description}")
            rows = [row for batch in islice(head, 1) for row in batch.select(names).to_pylist()]
        cells = [["" if cell is None else str(cell) for cell in row.values()] for row in rows]
        self.sample = Sample(self.name, names, cells)

    def read_batches(self, size: int, names: list[str] | None = None) -> Iterator[Any]:
        for part in map(parquet.ParquetFile, self.parts):
            yield from part.iter_batches(size, columns=names, use_threads=False)

    def read_rows(self, columns: tuple[int, int], weight_column: int = -1) -> list[Rows]:
        names = [self.sample.names[index] for index in (*columns, weight_column) if index >= 0]
        batches, start = [], 1
        with translate_errors(self.name, f"{self.cause}, whose labels are numbers or text"):
            for batch in self.read_batches(1 << 16, names):
                lines = range(start, start := start + len(batch))
                for name in names[: 2 if self.options.schema is EDGES else 1]:
                    if batch[name].null_count:
                        row = lines[batch[name].is_null().to_pylist().index(True)]
                        raise InputError(f"{self.name}, row {row}: no value in the column {name}")
                weights = to_weights(np.asarray(batch[names[2]])) if weight_column >= 0 else None
                texts = (batch[name].cast(pa.string()) for name in names[:2])
                first, second = (t.fill_null("") if t.null_count else t for t in texts)
                batches.append(Rows(infer_integers(first), infer_integers(second), weights, lines))
        return batches


class FrameTable:
    """A table in memory. Labels keep their Python type."""

    name, row_unit = "the frame", "position"

    def __init__(self, frame: Any, options: TableOptions) -> None:
        self.frame, self.options, head = frame, options, frame.head(SAMPLE_ROW_COUNT)
        cells = head.astype(object).where(head.notna(), "").to_numpy().tolist()
        names = [] if list(frame) == list(range(frame.shape[1])) else list(map(str, frame))
        self.sample = Sample(self.name, names, [list(map(str, row)) for row in cells])

    def read_rows(self, columns: tuple[int, int], weight_column: int = -1) -> list[Rows]:
        first, second = (restore_integers(self.frame.iloc[:, i].to_numpy()) for i in columns)
        weights = to_weights(self.frame.iloc[:, weight_column]) if weight_column >= 0 else None
        return [Rows(first, second, weights, range(len(first)))]


def to_frame(table: Any) -> Any:
    """Convert a table of polars, Arrow or DuckDB to pandas, through the Arrow stream interface."""
    if hasattr(table, "iloc"):
        return table
    with translate_errors(f"the {type(table).__name__}", "it cannot be read as an Arrow table"):
        return pa.table(table).to_pandas()
