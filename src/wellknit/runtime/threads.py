"""The thread count."""

import os
from numbers import Integral

from .errors import InputError
from .memory import get_address_space_limits

MAX_THREADS = 1024  # above the core count of any one machine
# A thread maps 72 MB for its stack and its heap. Threads may use a quarter of RLIMIT_AS.
ADDRESS_SPACE_PER_THREAD = 4 * 72 * 2**20


def resolve_thread_count(requested: int | None) -> int:
    """Return `requested` or, for None, the number of cores that this process may use.

    The count is reduced if that many threads would exhaust an address space limit.
    """
    if requested is None:
        requested = min(os.process_cpu_count() or 1, MAX_THREADS)
    if not (isinstance(requested, Integral) and 1 <= requested <= MAX_THREADS):
        raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {requested!r}")
    return min(
        [
            int(requested),
            *(max(limit // ADDRESS_SPACE_PER_THREAD, 1) for limit in get_address_space_limits()),
        ]
    )
