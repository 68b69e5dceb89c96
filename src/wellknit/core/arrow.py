"""The import of Arrow, guarded against a memory limit.

Under a cap on memory, Arrow may abort the process when it cannot load, start a thread or allocate.
Reserving the address space first raises MemoryError instead.
"""

import sys

import numpy as np

IMPORT_BYTES = 200 << 20  # its libraries map about 140 MB
WORKING_BYTES = 48 << 20  # the stacks of its threads, and small buffers


def require_address_space(size: int) -> None:
    np.empty(WORKING_BYTES + size, np.uint8)  # never touched, so it costs no time and no memory


if "pyarrow" not in sys.modules:
    require_address_space(IMPORT_BYTES - WORKING_BYTES)

import pyarrow as pa  # noqa: E402
import pyarrow.compute as pc  # noqa: E402

__all__ = ["pa", "pc", "require_address_space"]
