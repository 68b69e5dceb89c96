"""The `wellknit` command."""

import atexit
import gc
import importlib
import logging
import os
import signal
from typing import Any

import click

from .exit_handling import SIGNAL_STATUS_OFFSET, exit_with_message, handle_errors

# Start-up dominates a small job. Arrow's allocator and the BLAS threads, which no command needs,
# are slow to start, and the garbage collector would repeatedly scan the libraries' objects.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000)
atexit.register(gc.freeze)

# Each name is a module of this package that defines `command`. Listing the summaries here lets
# --help answer without importing any of them.
COMMANDS: dict[str, str] = {
    "cluster": "Cluster a network, and make the clusters well connected.",
    "treat": "Make the clusters that you already have well connected.",
    "profile": "Count well connected, poorly connected and disconnected clusters.",
    "dl": "Give the description length of a clustering.",
    "sample": "Sample a block model's posterior: a consensus, marginals and diagnostics.",
    "predict": "Score pairs of nodes as missing edges.",
    "score": "Score a clustering against a ground truth.",
    "match": "Carry cluster ids over from a previous clustering.",
    "report": "Write a page that shows a clustering: a map, tables and a search.",
    "compare": "Compare methods and treatments side by side on one network.",
    "links": "Find overlapping communities by clustering the edges.",
    "project": "Project a two-mode network onto one of its sides.",
    "likelihood": "Estimate a block model's probabilities, with intervals.",
    "generate": "Make a synthetic network with known clusters.",
    "example": "Write a small bundled network to a file.",
}
# The command lines of constrained-clustering, and their functions in the module `constrained`.
CONSTRAINED = {"MincutOnly": "mincut_only", "CM": "cm"}


class LazyGroup(click.Group):
    """Imports a command only when it is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *CONSTRAINED]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = "constrained" if cmd_name in CONSTRAINED else cmd_name
        module = importlib.import_module(f".{name}", __package__)
        command: click.Command = getattr(module, CONSTRAINED.get(cmd_name, "command"))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))
        formatter.write_paragraph()
        formatter.write_text("MincutOnly and CM take the options of constrained-clustering.")

    def main(self, *arguments: Any, **options: Any) -> Any:
        with handle_errors():
            return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except KeyboardInterrupt:  # before click makes it "Aborted!", with status 1
            exit_with_message("interrupted", SIGNAL_STATUS_OFFSET + signal.SIGINT)


class NoteHandler(logging.Handler):
    """Prints the package's log records on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(f"note: {record.getMessage()}", err=True)


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="wellknit")
def main() -> None:
    """Find communities that hold together, or repair the ones you have."""
    logger = logging.getLogger("wellknit")
    logger.handlers = [NoteHandler()]
    logger.setLevel(logging.INFO)
