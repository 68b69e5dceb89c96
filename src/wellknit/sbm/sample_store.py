"""Storage for sampled partitions, in memory while they are few and then in a temporary file."""

import weakref
from collections.abc import Iterator
from compression import zstd
from tempfile import SpooledTemporaryFile
from typing import Any

import numpy as np

from ..core.arrays import Indices

MAX_MEMORY_BYTES = 1 << 24


class SampleStore:
    """Compressed batches of partitions. Iteration yields them in the order of their chains."""

    def __init__(self, node_count: int) -> None:
        self.node_count = node_count
        self._file = SpooledTemporaryFile(MAX_MEMORY_BYTES)  # noqa: SIM115
        self._batches: list[tuple[int, int, int]] = []  # chain, offset and byte count
        weakref.finalize(self, self._file.close)

    def append(self, chain: int, partitions: Indices) -> None:
        data = zstd.compress(partitions.tobytes(), level=1)
        self._batches.append((chain, self._file.seek(0, 2), self._file.write(data)))

    def __iter__(self) -> Iterator[Indices]:
        for _, offset, byte_count in sorted(self._batches):
            self._file.seek(offset)
            data = zstd.decompress(self._file.read(byte_count))
            yield np.frombuffer(data, np.int32).reshape(-1, self.node_count)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # a file cannot be pickled
