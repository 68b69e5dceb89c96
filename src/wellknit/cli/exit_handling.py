"""Turns errors and signals into a one-line message and an exit status, after cleanup."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import NoReturn

import click

from ..runtime.errors import InputError

FAILURE_STATUS = 1
INPUT_ERROR_STATUS = 2
SIGNAL_STATUS_OFFSET = 128  # plus the signal's number, as shells report it
STOP_SIGNALS = [
    signal_number for signal_number in signal.Signals if signal_number.name in ("SIGTERM", "SIGHUP")
]
# Each optional library, and the extra that installs it.
EXTRAS = {
    "anndata": "h5ad",
    "infomap": "infomap",
    "jinja2": "plots",
    "matplotlib": "plots",
    "networkx": "networkx",
    "requests": "download",
    "tenacity": "download",
}


def exit_with_message(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)


@contextmanager
def handle_errors() -> Iterator[None]:
    try:
        with _exit_on_signals(*STOP_SIGNALS):
            yield
    except InputError as error:
        exit_with_message(f"error: {error}", INPUT_ERROR_STATUS)
    except MemoryError:
        exit_with_message("error: out of memory", FAILURE_STATUS)
    except ImportError as error:  # also raised when a library cannot load under a memory limit
        if isinstance(error, ModuleNotFoundError) and (extra := EXTRAS.get(error.name or "")):
            advice = f"""In wellknit's source directory, run pip install ".[{extra}]"."""
            exit_with_message(
                f"error: this needs {error.name}, which is optional. {advice}", FAILURE_STATUS
            )
        exit_with_message(f"error: cannot load a library: {error}", FAILURE_STATUS)
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(
                os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
            )  # or the flush at exit fails
            exit_with_message(
                f"error: cannot write to standard output: {error.strerror}", FAILURE_STATUS
            )
        exit_with_message(f"error: {error}", FAILURE_STATUS)


@contextmanager
def _exit_on_signals(*signal_numbers: signal.Signals) -> Iterator[None]:
    """Turn signals that would kill the process into SystemExit, so that writers can clean up."""

    def raise_system_exit(signal_number: int, frame: FrameType | None) -> NoReturn:
        signal.signal(signal_number, signal.SIG_IGN)  # a second signal must not interrupt cleanup
        sys.exit(SIGNAL_STATUS_OFFSET + signal_number)

    with ExitStack() as stack:
        for signal_number in (
            signal_numbers if threading.current_thread() is threading.main_thread() else ()
        ):
            if signal.getsignal(signal_number) == signal.SIG_DFL:  # keep nohup's SIG_IGN
                stack.callback(
                    signal.signal, signal_number, signal.signal(signal_number, raise_system_exit)
                )
        yield
