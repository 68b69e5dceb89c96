"""Memory limits, and rejecting a result that would exceed them before it is allocated."""

import os
import sys
from pathlib import Path

from .errors import InputError

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")  # a number of bytes, or "max"


def get_address_space_limits() -> list[int]:
    """RLIMIT_AS and RLIMIT_DATA in bytes, where they are set."""
    if sys.platform == "win32":
        return []
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [limit for limit in limits if limit != resource.RLIM_INFINITY]


def get_memory_limit() -> int:
    """The minimum of physical memory and the limits of this process and its cgroup, in bytes."""
    if sys.platform == "win32":  # no limit is known
        return sys.maxsize
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *get_address_space_limits()]
    if CONTAINER_LIMIT.exists() and (text := CONTAINER_LIMIT.read_text().strip()) != "max":
        limits.append(int(text))
    return min(limits)


def fits_in_memory(required_bytes: float) -> bool:
    return required_bytes <= get_memory_limit()


def require_memory(required_bytes: float, cause: str, remedy: str) -> None:
    if not fits_in_memory(required_bytes):
        raise InputError(
            f"{cause}, which would need about {required_bytes / 1e9:,.1f} GB of memory; "
            f"there are {get_memory_limit() / 1e9:,.1f} GB. {remedy}"
        )
