"""A cache of files, each written atomically with a checksum file beside it."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from ..io.atomic import atomic_path
from ..runtime.errors import InputError


def get_cached_file(path: Path, create: Callable[[Path], bool], sha256: str | None = None) -> Path:
    """Return `path`, first calling `create` unless the file exists and matches its checksum.

    `create` returns whether the file is known to be complete. If not, only `sha256` can match it.
    """
    checksum_path = path.with_name(f"{path.name}.sha256")
    if path.is_file() and checksum_path.is_file():
        expected = sha256.lower() if sha256 else checksum_path.read_text().partition(" ")[0]
        if _compute_digest(path) == expected:
            return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(checksum_path) as new_checksum_path, atomic_path(path) as temporary:
        is_complete = create(temporary)
        digest = _compute_digest(temporary)
        _check_digest(path, digest, sha256)
        new_checksum_path.write_text(f"{digest}  {path.name}\n" if is_complete else "")
    return path


def verify_checksum(path: Path, sha256: str | None) -> Path:
    """Return `path`, having checked its checksum if one is given."""
    if sha256:
        _check_digest(path, _compute_digest(path), sha256)
    return path


def _compute_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _check_digest(path: Path, digest: str, expected: str | None) -> None:
    if expected and digest != expected.lower():
        raise InputError(f"{path}: its SHA-256 is {digest}, not {expected}. Has the file changed?")
