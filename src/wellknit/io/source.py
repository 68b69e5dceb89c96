"""Opening a file: decompression, zip archives, workbooks and format detection."""

import csv
import io
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any

from xopen import xopen

from ..runtime.errors import InputError
from ..runtime.progress import ProgressCallback
from . import text
from .edges import format_label
from .limits import MAX_COMPRESSION_RATIO, check_expansion
from .text import FilePath, Source, get_compression, get_display_name, get_format_suffix

EDGE_MEMBER = r"(edge|link|tie)s?([ _-]?list)?"  # of an archive or a workbook
NODE_MEMBER = r"(node|vertice|cluster(ing)?|communitie|type)s?"
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
UNSUPPORTED = {
    *(".tar", ".tgz", ".dot", ".gv", ".gdf", ".dl", ".lgl", ".gephi", ".cys", ".rds", ".rdata"),
    *(".npy", ".npz", ".pickle", ".pkl", ".mat", ".h5", ".feather", ".loom", ".sqlite", ".duckdb"),
}
# The first bytes of a format, which take precedence over the file name.
SIGNATURES = {
    ".xml": rb"<(\?xml|graphml|gexf)\b",
    ".mtx": rb"%%?MatrixMarket.*\n(%.*\n|\s)*+(?!\d+[ \t]+\d+[ \r]*\n)",  # with its dimensions
    ".net": rb"([%#].*\n\s*)*+\*(?i:(vertices|links|edges|arcs|bipartite)( +\d| *\r?\n)|network\b)",
    ".gml": rb"((Creator|Version) .*\n\s*)*+graph\s*\[\s",
    ".dot": rb"(strict +)?(di)?graph\b[^\n,]*\{\s",
    ".parquet": rb"PAR1\x15",
    ".feather": rb"ARROW1\0",
    ".npy": rb"\x93NUMPY",
    ".pickle": rb"\x80[\x02-\x05]",
    ".sqlite": rb"SQLite format 3\0",
}
IGNORED_MEMBER = re.compile(r"(?i)(^|/)(__MACOSX/|\.|readme|licen[cs]e)|/$")


def open_source(
    path: FilePath, encoding: str, member_pattern: str, report: ProgressCallback | None = None
) -> Source:
    """`member_pattern` matches the name of the member or sheet to read, if there are several."""
    if path != "-" and Path(path).is_dir():
        return Source(str(path), ".parquet", iter(()), path=Path(path))
    disk_path = Path(path) if Path(path).is_file() and not get_compression(path) else None
    name, suffix = get_display_name(path), get_format_suffix(path)
    source = Source(name, suffix, read_chunks(path, report), encoding, disk_path)
    if source.suffix == ".zip":
        source = open_zip_member(source, member_pattern)
    if source.suffix in WORKBOOKS:
        return open_sheet(source, member_pattern)
    first = next(source.chunks, b"")
    head = first[:1000].lstrip(b"\xef\xbb\xbf \t\r\n")
    suffix = next((key for key, mark in SIGNATURES.items() if re.match(mark, head)), source.suffix)
    if suffix in UNSUPPORTED:
        raise InputError(f"{name}: {suffix} files are not read. Save it as CSV or GraphML.")
    return replace(source, suffix=suffix, chunks=chain([first], source.chunks))


@contextmanager
def translate_errors(file: str, cause: str) -> Iterator[None]:
    """Replace the error of a parsing library with `cause`, keeping any line number."""
    try:
        yield
    except InputError, MemoryError, ImportError:
        raise
    except Exception as error:  # each library has its own exception classes
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"cannot read {file}: {error.strerror}") from error
        line = re.search(r"(?i)\bline (\d+)", str(error))
        raise InputError(f"{file}{f', line {line[1]}' if line else ''}: {cause}") from error


class CountingReader(io.RawIOBase):
    """Counts the bytes that a decompressor consumes. Short reads keep it from reading ahead."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.byte_count = stream, 0

    def readable(self) -> bool:
        return True

    def peek(self, size: int) -> Any:
        return self.stream.peek(size)

    def readinto(self, buffer: Any) -> int:
        self.byte_count += (size := self.stream.readinto(memoryview(buffer)[: 1 << 14]))
        return int(size)


def read_chunks(path: FilePath, report: ProgressCallback | None = None) -> Iterator[bytes]:
    """Yield the decompressed bytes of the file or, for "-", of standard input."""
    name, size, pending = get_display_name(path), 0, []
    with (
        translate_errors(name, "the file is damaged or cut short"),
        nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file,
    ):
        file_size = Path(path).stat().st_size if path != "-" and file.seekable() else 0
        counter: Any = CountingReader(file if hasattr(file, "peek") else io.BufferedReader(file))
        stream: Any = xopen(counter, "rb", threads=0)
        while chunk := (counter.stream if stream is counter else stream).read(text.BLOCK_BYTES):
            size += len(chunk)
            consumed_size = counter.byte_count or size  # uncompressed data bypasses the counter
            check_expansion(consumed_size, size, name)
            pending.append(chunk)
            # No time is spent on parsing data that may yet be rejected.
            if size <= MAX_COMPRESSION_RATIO * consumed_size:
                yield from pending
                pending.clear()
            if report and file_size:
                report(consumed_size, file_size)
        yield from pending


def open_zip_member(source: Source, member_pattern: str) -> Source:
    with translate_errors(source.name, "the file is not a complete zip archive"):
        archive = zipfile.ZipFile(io.BytesIO(b"".join(source.chunks)))
    names = [name for name in archive.namelist() if not IGNORED_MEMBER.search(name)]
    name = select_member({name: PurePosixPath(name).stem for name in names}, member_pattern, source)
    entry = archive.getinfo(name)  # zipfile stops at the declared size
    check_expansion(entry.compress_size, entry.file_size, source.name)

    def read_member() -> Iterator[bytes]:
        cause = f"its member {name} is damaged or encrypted"
        with translate_errors(source.name, cause), archive.open(name) as member:
            yield from iter(lambda: member.read(text.BLOCK_BYTES), b"")

    return Source(source.name, get_format_suffix(name), read_member(), source.encoding)


def open_sheet(source: Source, member_pattern: str) -> Source:
    """Convert one sheet of a workbook to CSV, whose line numbers are the sheet's row numbers."""
    from python_calamine import CalamineWorkbook

    data = b"".join(source.chunks)
    with translate_errors(source.name, "the file is not a complete, unencrypted workbook"):
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        check_expansion(len(data), sum(entry.file_size for entry in entries), source.name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {n: book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names}
    tables = {name: name for name, sheet in sheets.items() if sheet.width > 1}
    sheet = sheets[select_member(tables, member_pattern, source)]
    buffer = io.StringIO()
    buffer.write("\n" * (sheet.start or (0, 0))[0])
    csv.writer(buffer).writerows(map(format_label, row) for row in sheet.to_python())
    stream = io.BytesIO(buffer.getvalue().encode())
    chunks = iter(lambda: stream.read(text.BLOCK_BYTES), b"")
    return Source(source.name, ".csv", chunks, delimiter=",")


def select_member(titles: dict[str, str], pattern: str, source: Source) -> str:
    """Return the only key of `titles`, or else the one whose title matches `pattern`."""
    named = [name for name, title in titles.items() if re.fullmatch(pattern, title, re.IGNORECASE)]
    if len(candidates := list(titles) if len(titles) == 1 else named) != 1:
        contents = ", ".join(list(titles)[:10]) or "no table"
        raise InputError(f"{source.name} holds {contents}. Save the table as a separate file.")
    return candidates[0]
