"""Atomic replacement of output files."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..runtime.errors import InputError

MAX_LINKS = 40  # as many as Linux follows


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path of the same name, which replaces `path` if the block succeeds."""
    target = Path(path)
    try:
        if (descriptor := find_descriptor(target)) is not None:
            with create_scratch_directory(None) as directory:
                yield directory / target.name
                sys.stdout.flush()
                with (
                    (directory / target.name).open("rb") as written,
                    open(descriptor, "wb", closefd=False) as stream,
                ):
                    shutil.copyfileobj(written, stream)
        elif target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            yield target
        else:
            destination = target.resolve()
            destination.parent.mkdir(parents=True, exist_ok=True)
            with create_scratch_directory(destination.parent) as directory:
                yield directory / target.name
                if destination.exists():
                    shutil.copymode(destination, directory / target.name)
                (directory / target.name).replace(destination)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def find_descriptor(path: Path) -> int | None:
    """Return the descriptor that a path like /dev/stdout refers to. Reopening would truncate it."""
    for _ in range(MAX_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def create_scratch_directory(parent: Path | None) -> Iterator[Path]:
    """Yield a temporary directory, which is removed even on a SIGTERM that has no handler."""
    with TemporaryDirectory(prefix=".wellknit-", dir=parent) as directory:

        def handle_signal(number: int, frame: object) -> None:
            shutil.rmtree(directory, ignore_errors=True)
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

        is_main = threading.current_thread() is threading.main_thread()
        if owns_handler := is_main and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
            signal.signal(signal.SIGTERM, handle_signal)
        try:
            yield Path(directory)
        finally:
            if owns_handler:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
