"""Recognised column names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from ..core.messages import format_option
from .limits import MAX_COLUMN_COUNT

ColumnChoice = Sequence[str | int]

EDGE_HEADER = ("source", "target")
CLUSTERING_HEADER = ("node_id", "cluster_id")
NODE = "node|vertex|id|user|person|author|protein|gene|paper|name|item|actor|participant"
SUFFIX = "(?P<stem>(node|vertex)?(id|name|label)?)"
ID_SUFFIX = "(?P<stem>(node|vertex)(id)?|id)"  # without one, `start` and `end` are usually times
NODE_NAMES = ("(node|vertex)(id|name)?", "id", f"({NODE})(id)?")
CLUSTER_NAMES = (
    "(cluster|community|com|block|module|membership|partition)(id|label)?|modularityclass",
    "(group|class|statinfclass)(id)?",
    "label",
)
ATTRIBUTE = re.compile(
    "weight|date|time(stamp)?|year|type|relation|layer|(edge)?id|index|row|value|score|count|"
    "rank|age|degree|size|strength|distance|cost"
)
DISTANCE = re.compile(r"(?i)dist|cost|length|duration|latency|dissim|(^|[\W_])[pqe].?val")
UNNAMED = re.compile(r"(Unnamed: [\d.]+|\.\.\.\d+|__index_level_\d+__)?")  # a saved index
NEO4J_ANNOTATION = re.compile(r"(?<=\w):(int|long|float|double|string|id)$|(?<=_id)\(\w+\)$")


@dataclass(frozen=True)
class Schema:
    """Name patterns for the two required columns of a table, in order of precedence."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    row_description: str
    flag: str | None  # the option that selects the columns, if there is one

    def find_columns(self, names: Sequence[str]) -> tuple[int, int] | None:
        """Return the two columns, if both have a recognised name. Edges prefer a matching pair.

        >>> EDGES.find_columns(["source", "gene1", "gene2"])
        (1, 2)
        """
        pairs = product(match_names(self.first, names), match_names(self.second, names))
        distinct, is_edge = [(a, b, i, j) for (a, i), (b, j) in pairs if i != j], self is EDGES
        ranked = (
            (is_edge and (a != b, abs(j - i) > 1), a[0], b[0], i, j) for a, b, i, j in distinct
        )
        return best[-2:] if (best := min(ranked, default=None)) else None

    def format_advice(self) -> str:
        if self.flag:
            return f"Select the two columns with {format_option('columns', flag=self.flag)}."
        return f"Name the two columns node and {'type' if self is TYPES else 'cluster'}."


def normalize_name(name: str) -> str:
    """Drop letter case, punctuation and Neo4j's annotations, as in `weight:int` and `_start`."""
    name = re.sub(r"^_(start|end)$", r"\1id", NEO4J_ANNOTATION.sub("", name.casefold()))
    return re.sub(r"[\W_]", "", name)


def find_column(names: Sequence[str], column: str | int) -> int:
    """Return the index of `column`, a name or a number from 1, or -1 if it is absent."""
    if (key := str(column).strip()).isdecimal():
        return int(key) - 1 if int(key) <= len(names) else -1
    for normalize in (str.casefold, normalize_name):
        if normalize(key) and normalize(key) in (normalized := list(map(normalize, names))):
            return normalized.index(normalize(key))
    return -1


def match_names(patterns: Sequence[str], names: Sequence[str]) -> list[tuple[tuple[int, str], int]]:
    """Return ((pattern index, stem), column index) for each match."""
    return [
        ((rank, match.groupdict().get("stem", "")), index)
        for index, name in enumerate(map(normalize_name, names[:MAX_COLUMN_COUNT]))
        for rank, pattern in enumerate(patterns)
        if (match := re.fullmatch(pattern, name))
    ]


EDGES = Schema(
    (
        f"(source|src|from|citing|origin|sender){SUFFIX}",
        f"(?P<stem>{NODE}|v)(id)?[1aiu](id)?",
        f"start{ID_SUFFIX}",
    ),
    (
        f"(target|tgt|dst|dest|destination|to|cited|receiver|recipient){SUFFIX}",
        f"(?P<stem>{NODE}|v)(id)?[2bjv](id)?",
        f"end{ID_SUFFIX}",
    ),
    "the two endpoints of an edge",
    "--columns",
)
CLUSTERS = Schema(NODE_NAMES, CLUSTER_NAMES, "a node and its cluster", "--clustering-columns")
TYPE_NAMES = ("(node)?(type|kind|mode|side)", *CLUSTER_NAMES)
TYPES = Schema(NODE_NAMES, TYPE_NAMES, "a node and its type", None)
