"""Running functions that use global state, ignore SIGINT, or may abort the process."""

import ctypes
import os
import pickle
import re
import select
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import IO, NoReturn

PR_SET_PDEATHSIG = 1  # from linux/prctl.h
POLL_SECONDS = 0.25
# What libstdc++, glibc and libgomp print before they end a process whose allocation failed.
ALLOCATION_FAILURE = re.compile(r"bad_alloc|cannot allocate memory|out of memory", re.IGNORECASE)

_lock = threading.RLock()


def run_isolated[T](function: Callable[[], T], *, in_child: bool = False) -> T:
    """Call `function` so that no other thread can reseed the library that it uses.

    Args:
        function: takes no arguments.
        in_child: use `run_in_child`, which costs some milliseconds. Raises MemoryError if the
            child ends with the message of a failed allocation.

    >>> run_isolated(os.getpid, in_child=True) == os.getpid()
    False
    """
    if not in_child or sys.platform == "win32":  # Windows cannot fork
        with _lock:
            return function()
    with tempfile.TemporaryFile("w+", errors="replace") as stderr:
        try:
            result = run_in_child(function, stderr=stderr)
        except ChildProcessError as error:
            stderr.seek(0)
            message = " ".join(line.strip() for line in stderr.readlines()[-2:])
            if ALLOCATION_FAILURE.search(message):
                raise MemoryError from None
            raise ChildProcessError(f"{error}: {message}" if message else error) from None
        stderr.seek(0)
        sys.stderr.write(stderr.read())  # the library's warnings
        return result


def run_in_child[T](
    function: Callable[[], T],
    *,
    monitor: Callable[[int], None] | None = None,
    stderr: IO[str] | None = None,
) -> T:
    """Call `function` in a forked process, and return its result or raise its exception.

    Args:
        function: its result must be picklable.
        monitor: called with the child's process id every POLL_SECONDS. If it raises an exception,
            the child is killed and the exception propagates.
        stderr: a file that replaces the child's standard error.

    Raises:
        ChildProcessError: the child exited or was killed before `function` returned.
    """
    parent_id = os.getpid()
    read_descriptor, write_descriptor = os.pipe()
    with os.fdopen(read_descriptor, "rb") as reader:
        with os.fdopen(write_descriptor, "wb") as writer:
            # Python warns of a fork beside any other thread, even an idle one of NumPy's.
            with _lock, warnings.catch_warnings(action="ignore"):
                child_id = os.fork()
            if not child_id:
                _run_and_exit(function, writer, stderr, parent_id)
        try:
            while monitor and not select.select([reader], [], [], POLL_SECONDS)[0]:
                monitor(child_id)
            message = reader.read()
        except BaseException:
            os.kill(child_id, signal.SIGKILL)
            raise
        finally:
            exit_code = os.waitstatus_to_exitcode(os.waitpid(child_id, 0)[1])
    if exit_code:
        raise ChildProcessError(f"the process that ran the method {describe_exit(exit_code)}")
    outcome: T | BaseException = pickle.loads(message)
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def describe_exit(exit_code: int) -> str:
    """Describe `exit_code`, which is negative for a signal.

    >>> describe_exit(3)
    'exited with status 3'
    """
    if exit_code >= 0:
        return f"exited with status {exit_code}"
    hint = ", which the kernel also sends when memory runs out" * (exit_code == -signal.SIGKILL)
    return f"was ended by signal {-exit_code} ({signal.strsignal(-exit_code)}){hint}"


def exit_with_parent() -> None:
    """On Linux, have the kernel kill the calling process when its parent ends."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _run_and_exit(
    function: Callable[[], object], writer: IO[bytes], stderr: IO[str] | None, parent_id: int
) -> NoReturn:
    """The child's entry point. It must never return into the forked copy of the caller."""
    exit_code = 1
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles SIGINT
        if stderr:
            os.dup2(stderr.fileno(), 2)
        exit_with_parent()  # a fit can take days
        try:
            # OpenMP would block on this thread's team, which fork does not copy. A new thread
            # gets a new team.
            future = ThreadPoolExecutor(1).submit(function)
        except RuntimeError:  # the thread's stack could not be allocated
            outcome: object = MemoryError()
        else:
            while not wait([future], POLL_SECONDS).done:
                if os.getppid() != parent_id:
                    sys.exit()
            outcome = future.exception() or future.result()
        pickle.dump(outcome, writer)
        writer.flush()
        exit_code = 0
    finally:
        os._exit(exit_code)
