"""File names, and the decoding of a byte stream into blocks of complete lines."""

import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import webencodings

from .. import _native
from ..core.messages import format_option
from ..runtime.errors import InputError
from .limits import MAX_LINE_LENGTH, MAX_ROW_LENGTH, check_length

FilePath = str | os.PathLike[str]

BLOCK_BYTES = 1 << 20  # fits the CPU cache, and bounds the rows that one irregular line slows down
COMPRESSIONS = (".gz", ".zst", ".bz2", ".xz")
LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Source:
    """The decompressed bytes of a file or archive member. `chunks` can be consumed once."""

    name: str
    suffix: str  # identifies the format
    chunks: Iterator[bytes]
    encoding: str = "utf-8"
    path: Path | None = None  # set if the same bytes are on disk
    delimiter: str | None = None  # set if the format determines it

    def get_seekable(self) -> Path | io.BytesIO:
        return self.path or io.BytesIO(b"".join(self.chunks))


@dataclass(frozen=True)
class Block:
    file: str
    first_line: int
    text: str  # every line ends in \n
    raw: str = ""  # the text with its original line endings, if a quoted label may contain them

    def skip_through(self, line: int) -> Block:
        """Return the lines after line number `line`."""
        rest = self.text.split("\n", line + 1 - self.first_line)[-1]
        raw = LINE_END.split(self.raw, line + 1 - self.first_line)[-1]
        return Block(self.file, line + 1, rest, raw if line >= self.first_line else self.raw)

    def enumerate_lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n")[:-1], self.first_line)


def get_display_name(path: FilePath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def get_compression(path: FilePath) -> str | None:
    suffix = Path(path).suffix.lower()
    return suffix[1:] if suffix in COMPRESSIONS else None


def get_format_suffix(path: FilePath) -> str:
    """
    >>> get_format_suffix("karate.GML.gz")
    '.gml'
    """
    return Path(Path(path).stem if get_compression(path) else path).suffix.lower()


def decode_chunks(source: Source) -> Iterator[str]:
    """Decode `source.chunks`. A byte-order mark overrides `source.encoding`."""
    label = source.encoding.lower().replace("latin-", "latin").removesuffix("-sig")
    if webencodings.lookup(label) is None:
        option = format_option("encoding", source.encoding)
        raise InputError(f"{option} is unknown. Try utf-8, utf-16 or windows-1252.")
    line = 1
    try:
        for text in webencodings.iter_decode(source.chunks, label, "strict")[0]:
            if (index := text.find("\0")) >= 0:
                raise InputError(
                    f"{source.name}, line {line + text.count('\n', 0, index)}: a zero byte, so "
                    f"this is not text. For UTF-16, pass {format_option('encoding', 'utf-16le')}."
                )
            yield text
            line += _native.count_lines(text)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{source.name}, line {line}: not {error.encoding} text. Specify the encoding, as in "
            f"{format_option('encoding', 'windows-1252')}."
        ) from error


def read_blocks(source: Source, max_line_length: int = MAX_LINE_LENGTH) -> Iterator[Block]:
    line, rest = 1, ""
    for chunk in decode_chunks(source):
        rest += chunk
        has_line_end = "\n" in chunk or "\r" in chunk
        if has_line_end and len(rest) > BLOCK_BYTES // 2 and (end := find_last_row_end(rest)):
            yield (block := make_block(source.name, line, rest[:end]))
            line, rest = line + _native.count_lines(block.text), rest[end:]
        check_length(len(rest), max_line_length, f"{source.name}, line {line}: the line")
    if rest:
        yield make_block(source.name, line, rest if rest.endswith(("\n", "\r")) else rest + "\n")


def make_block(file: str, first_line: int, raw: str) -> Block:
    if "\r" not in raw:
        return Block(file, first_line, raw)
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(raw, final=True)
    return Block(file, first_line, text, raw if '"' in raw else "")


def find_last_row_end(text: str) -> int:
    """Return the index after the last complete line that does not end inside quotation marks."""

    def find_line_start(end: int) -> int:  # a final \r may be half of \r\n
        start = text.rfind("\n", 0, end) + 1
        return max(start, text.rfind("\r", start, min(end, len(text) - 1)) + 1)

    end = find_line_start(len(text))
    if '"' in text and text.count('"', 0, end) % 2:
        previous = find_line_start(text.rfind('"', 0, end))
        if len(text) - previous < MAX_ROW_LENGTH // 2:
            return previous
    return end
