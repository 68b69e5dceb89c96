"""graph-tool's binary files (graph-tool.skewed.de/static/doc/gt_format.html).

Only numeric edge properties are read. Others may contain pickles, and are skipped.
"""

from typing import Literal

import numpy as np

from ...core.arrays import Labels
from ..edges import RawEdgeList
from ..options import EdgeOptions
from ..text import Source

MAGIC = "⛾ gt\x01".encode()  # with the format's version
# A property's type is one of these numbers, then string, then a vector of each, then a pickle.
NUMBERS = ("u1", "i2", "i4", "i8", "f8", "g")
SIZES = (1, 2, 4, 8, 8, 16)
STRING, STRINGS, PICKLE = 6, 13, 14
EDGE_PROPERTY = 2


class BinaryReader:
    def __init__(self, data: bytes) -> None:
        self.data, self.offset = data, len(MAGIC)
        self.order: Literal["big", "little"] = "big" if self.read_bytes(1)[0] else "little"

    def read_bytes(self, count: int) -> bytes:
        self.offset += count
        if self.offset > len(self.data):
            raise ValueError("the file is truncated")
        return self.data[self.offset - count : self.offset]

    def read_count(self) -> int:
        return int.from_bytes(self.read_bytes(8), self.order)

    def skip_value(self, kind: int) -> None:
        count = self.read_count()
        if kind == STRINGS:
            for _ in range(count):
                self.skip_value(STRING)
        else:
            self.read_bytes(count * (1 if kind in (STRING, PICKLE) else SIZES[kind - STRING - 1]))


def read_gt(source: Source, options: EdgeOptions) -> RawEdgeList:
    """The nodes are labelled by their index in the file."""
    file = BinaryReader(b"".join(source.chunks))
    file.skip_value(STRING)  # a comment
    directed, node_count = bool(file.read_bytes(1)[0]), file.read_count()
    index_type = np.min_scalar_type(node_count).newbyteorder(file.order)
    degrees, data = [], bytearray()
    for _ in range(node_count):
        degrees.append(file.read_count())
        data += file.read_bytes(degrees[-1] * index_type.itemsize)
    targets = np.frombuffer(data, index_type)
    if not file.data.startswith(MAGIC) or targets.max(initial=0) >= node_count:
        raise ValueError("the signature or a node index is invalid")
    pair = np.repeat(np.arange(node_count, dtype=np.int32), degrees), targets.astype(np.int32)
    pair = pair if directed else (np.minimum(*pair), np.maximum(*pair))  # b,a is parallel to a,b
    raw = RawEdgeList(np.arange(node_count), *pair, is_arc=directed)
    lengths = 1, node_count, len(targets)
    properties = {} if options.weights is False else read_edge_properties(file, lengths)
    name = options.find_weight_attribute(dict.fromkeys(properties, 0), source.name)
    return raw.with_weights(properties[name], source.name) if name else raw


def read_edge_properties(file: BinaryReader, lengths: tuple[int, int, int]) -> dict[str, Labels]:
    """`lengths` are those of a graph property, a node property and an edge property."""
    properties = {}
    for _ in range(file.read_count() if file.offset < len(file.data) else 0):
        owner, name = file.read_bytes(1)[0], file.read_bytes(file.read_count())
        if (kind := file.read_bytes(1)[0]) >= STRING:
            for _ in range(lengths[owner]):
                file.skip_value(kind)
            continue
        data = file.read_bytes(lengths[owner] * SIZES[kind])
        if owner == EDGE_PROPERTY:
            number = np.dtype(NUMBERS[kind]).newbyteorder(file.order)
            properties[name.decode(errors="replace")] = np.frombuffer(data, number)
    return properties
