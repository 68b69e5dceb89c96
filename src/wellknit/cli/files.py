"""Click types for file arguments. An invalid path is rejected before any work is done."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from ..io.text import FilePath
from ..io.writing.clusterings import check_clustering_name
from ..io.writing.tables import check_table_name
from ..runtime.errors import InputError

AN_INPUT, ANOTHER_OUTPUT = "an input", "another output"  # the roles of a file


class InputFile(click.Path):
    """A file to read, which no output may replace. Its reader validates it."""

    def convert(
        self, value: FilePath, param: click.Parameter | None, ctx: click.Context | None
    ) -> str:
        if ctx and value != "-":
            register_file(value, AN_INPUT, ctx)
        return os.fspath(value)


class OutputFile(click.Path):
    """A file to write. `check_name` rejects the suffix of another format."""

    def __init__(self, check_name: Callable[[Path], object] | None = None) -> None:
        super().__init__(dir_okay=False, readable=False, writable=True)
        self.check_name = check_name

    def convert(
        self, value: FilePath, param: click.Parameter | None, ctx: click.Context | None
    ) -> Path:
        if value == "-":
            self.fail("name a file; standard output carries the summary", param, ctx)
        if not os.path.split(value)[1]:
            self.fail("name a file, not a directory", param, ctx)
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        directory = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        is_new = not os.path.lexists(path)
        if is_new and not (directory.is_dir() and os.access(directory, os.W_OK)):
            self.fail(f"cannot write in {directory}", param, ctx)
        if self.check_name:
            self.check_name(path)
        if ctx and (is_new or path.is_file()):  # a device loses nothing
            register_file(path, ANOTHER_OUTPUT, ctx)
        return path


def register_file(path: FilePath, role: str, ctx: click.Context) -> None:
    """Record the `role` of `path` in this run. Only inputs may share a file."""
    roles, file = ctx.meta.setdefault(__name__, {}), os.path.realpath(path)
    if file in roles and ANOTHER_OUTPUT in (role, roles[file]):
        replaced = AN_INPUT if role == AN_INPUT else roles[file]
        raise InputError(f"writing {path} would replace {replaced}. Choose another name.")
    roles[file] = role


def check_figure_name(path: Path) -> None:
    from ..plots.style import get_figure_format  # only now: it imports matplotlib

    get_figure_format(path)


INPUT = InputFile()
TEXT = OutputFile()
TABLE = OutputFile(check_table_name)
CLUSTERING = OutputFile(check_clustering_name)
FIGURE = OutputFile(check_figure_name)
