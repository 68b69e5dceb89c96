"""Writing tables, in the format of the file's suffix."""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, BinaryIO

import numpy as np
from xopen import xopen

from ...core.arrays import Column
from ...core.labels import to_column
from ...runtime.errors import InputError
from ..atomic import atomic_path
from ..text import FilePath, get_compression, get_format_suffix

logger = logging.getLogger(__name__)

# CSV under one of these names would be misread, by wellknit as by any other program.
OTHER_FORMATS = {
    *(".json", ".graphml", ".gml", ".net", ".pajek", ".mtx", ".gt"),
    *(".gexf", ".xml", ".sif", ".adjlist", ".graph", ".metis", ".paj", ".tree", ".ftree", ".xlsm"),
    *(".xls", ".ods", ".zip", ".tar", ".tgz", ".png", ".svg", ".pdf"),
}
FORMULA = r"^[\t\r]*([=@]|[-+].*[^\d.])"
MAX_ROWS = 1_048_575  # Excel's limit, less the header
MAX_CHARACTERS = 32_767  # in a cell; the library would truncate a longer text
CREATED = datetime(2000, 1, 1)  # a fixed date keeps the bytes the same from run to run


def check_table_name(path: FilePath) -> None:
    if (suffix := get_format_suffix(path)) in OTHER_FORMATS:
        raise InputError(f"cannot write {path} as a {suffix} file. Use .csv, .parquet or .xlsx.")


def get_delimiter(path: FilePath) -> str:
    return "\t" if get_format_suffix(path) == ".tsv" else ","


@contextmanager
def open_output(path: FilePath) -> Iterator[BinaryIO]:
    """Open `path` for atomic writing, with the compression that its suffix names."""
    with (
        atomic_path(path) as temporary,
        temporary.open("wb") as file,  # xopen would not report a failed close
        xopen(file, "wb", threads=0, format=get_compression(path)) as stream,
    ):
        yield stream


def write_table(table: Any, path: FilePath) -> None:
    """Write named columns as CSV, .tsv, .parquet or .xlsx, in which no text becomes a formula.

    Args:
        table: a frame, or a mapping from each column's name to its values.
        path: the file. Its suffix gives the format, and a further .gz or the like compresses it.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as directory:
    ...     write_table({"size": [3, 4]}, f"{directory}/sizes.csv")
    """
    import pandas as pd

    check_table_name(path)
    frame, suffix = pd.DataFrame(table), get_format_suffix(path)
    check_sheet_size(len(frame), path)
    with open_output(path) as stream:
        if suffix == ".parquet":
            stream.write(frame.to_parquet(index=False))
        elif suffix == ".xlsx":
            write_sheet(frame, stream, path)
        else:
            texts, separator = frame.select_dtypes(["object", "string"]), get_delimiter(path)
            warn_about_formulas((to_column(texts[name].unique().tolist()) for name in texts), path)
            frame.to_csv(stream, sep=separator, index=False, lineterminator="\n", mode="wb")


def warn_about_formulas(columns: Iterable[Column], path: FilePath) -> None:
    """CSV cannot mark a cell as text without changing it, and labels must come back as given."""
    for labels in (column for column in columns if not isinstance(column, np.ndarray)):
        from ...core.text_labels import search_labels

        if formulas := search_labels(labels, FORMULA):
            message = "%s: a spreadsheet would take %r for a formula; write .xlsx to open it in one"
            logger.warning(message, path, formulas[0])
            return


def check_sheet_size(row_count: int, path: FilePath) -> None:
    if get_format_suffix(path) == ".xlsx" and row_count > MAX_ROWS:
        raise InputError(f"cannot write {path}: a sheet holds {MAX_ROWS:,} rows. Use .csv.")


def write_sheet(frame: Any, stream: BinaryIO, path: FilePath) -> None:
    import pandas as pd

    def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"cannot write {path}: a cell holds {MAX_CHARACTERS:,} characters, and "
                f"{text[:20]!r}... has {len(text):,}. Use .csv."
            )
        return sheet.write_string(row, column, text, *style)

    # Built in memory, so that a full disk raises from `stream` and not inside the library.
    buffer, settings = io.BytesIO(), {"options": {"in_memory": True}}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs=settings) as writer:
        book: Any = writer.book
        book.set_properties({"created": CREATED})
        sheet = book.add_worksheet()
        # By default, the library converts matching text to formulas and links.
        sheet.add_write_handler(str, write_text)
        frame.to_excel(writer, sheet_name=sheet.name, index=False)
    stream.write(buffer.getbuffer())
