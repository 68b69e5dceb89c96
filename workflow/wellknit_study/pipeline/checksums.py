"""SHA-256 checksums, which tie a result to the content of its input files."""

import hashlib
import json
from pathlib import Path

from .records import write_json

CACHE_DIRECTORY = Path(".snakemake/checksums")
MIN_CACHED_BYTES = 1 << 18


def hash_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def hash_file(file: str | Path) -> str | None:
    """Return None for a missing file. A large file is read again only if its inode has changed."""
    if not (path := Path(file)).is_file():
        return None
    stat = path.stat()  # ctime changes on every write or rename, and cannot be set back
    signature = [str(path.resolve()), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
    cache_path = CACHE_DIRECTORY / hash_value(signature)
    if cache_path.exists():
        return str(json.loads(cache_path.read_text()))
    with path.open("rb") as stream:
        checksum = hashlib.file_digest(stream, "sha256").hexdigest()
    if stat.st_size >= MIN_CACHED_BYTES:
        write_json(checksum, cache_path)
    return checksum
