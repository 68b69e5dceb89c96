"""The limits on input, which apply to every file format. docs/formats.md states them."""

from ..runtime.errors import InputError
from ..runtime.memory import require_memory

MAX_ROW_LENGTH = 1 << 20  # characters in a line of an edge list
MAX_LINE_LENGTH = 1 << 26  # in any other line, which may list a whole community, or XML element
MAX_LABEL_LENGTH = 1 << 17  # also the field limit of the csv module
MAX_COLUMN_COUNT = 1 << 14  # in an edge list; a spreadsheet has as many
MAX_NESTING_DEPTH = 100
MAX_COMPRESSION_RATIO = 250
EXEMPT_SIZE = 1 << 24  # decompressed bytes up to which any ratio is accepted
BYTES_PER_DECLARED_NODE = 200  # includes a label as a Python string, as two-mode matrices have


def check_length(length: int, limit: int, subject: str) -> None:
    if length > limit:
        raise InputError(f"{subject} exceeds the limit of {limit:,} characters")


def check_depth(depth: int, file: str) -> None:
    if depth > MAX_NESTING_DEPTH:
        raise InputError(f"{file}: the nesting exceeds the limit of {MAX_NESTING_DEPTH} levels")


def check_expansion(compressed_size: int, size: int, file: str) -> None:
    if size > max(EXEMPT_SIZE, MAX_COMPRESSION_RATIO * compressed_size):
        limit = f"the limit on expansion, {MAX_COMPRESSION_RATIO} times its compressed size"
        raise InputError(f"{file} exceeds {limit}. If that is expected, decompress it first.")


def check_declared_size(count: int, location: str) -> None:
    """Reject a count, which a file can declare in a few bytes, that memory cannot hold."""
    cause = f"{location}: {count:,} nodes are declared"
    require_memory(count * BYTES_PER_DECLARED_NODE, cause, "Save the edges as an edge list.")
