"""Writing networks, as edge lists or as GraphML, which is streamed without a tree in memory."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from ...core.arrays import Indices, Labels
from ...core.clustering import Clustering
from ...core.labels import restore_integers
from ...core.network import Network
from ...runtime.errors import InputError
from ..inputs import NetworkLike, as_network
from ..names import EDGE_HEADER
from ..text import FilePath, get_format_suffix
from .columns import BATCH_ROWS, EncodedColumn, write_columns
from .tables import open_output

NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
ESCAPES = {ord(character): f"&#{ord(character)};" for character in '&<>"\t\r\n'}
TYPE_NAMES = {"b": "boolean", "i": "long", "f": "double"}
START = '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'


def write_network(network: NetworkLike, path: FilePath) -> None:
    """Write an edge list, with a `weight` column if there are weights, or GraphML.

    In an edge list, an isolated node is written as a loop, which keeps it when read. Arcs run from
    source to target, and need `directed=True` when read. GraphML also holds direction and types.

    Args:
        network: the network.
        path: the file. It is CSV, unless its name ends in .tsv, .parquet, .xlsx or .graphml.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as directory:
    ...     write_network([("a", "b"), ("b", "c")], f"{directory}/edges.csv")
    """
    graph = as_network(network)
    if get_format_suffix(path) == ".graphml":
        write_graphml(graph, None, path, {})
        return
    edges, isolated = graph.ties(), np.flatnonzero(graph.degrees == 0).astype(np.int32)
    sides = edges.sources, edges.targets
    endpoints = (EncodedColumn(graph.keys, np.append(side, isolated)) for side in sides)
    table: dict[str, EncodedColumn | Labels] = dict(zip(EDGE_HEADER, endpoints, strict=True))
    if edges.weights is not None:
        table["weight"] = restore_integers(np.append(edges.weights, np.zeros(len(isolated))))
    write_columns(table, path)


def write_edge_values(network: Network, name: str, values: Indices, path: FilePath) -> None:
    """Write an edge list with a third column, which follows `network.edges()`."""
    endpoints = (EncodedColumn(network.keys, side) for side in network.edges())
    write_columns({**dict(zip(EDGE_HEADER, endpoints, strict=True)), name: values}, path)


def write_graphml(
    network: Network,
    clustering: Clustering | None,
    path: FilePath,
    extra: Mapping[str, Labels],
    edge_extra: Mapping[str, Labels] | None = None,
) -> None:
    """Nodes carry `label`, and `cluster` and `cluster_size`; edges say if they are `internal`."""
    ties, labels = network.ties(), escape_labels(network.labels, path)
    nodes: dict[str, Labels] = {"label": labels}
    edges: dict[str, Labels] = {} if ties.weights is None else {"weight": ties.weights}
    if network.types is not None:
        nodes["bipartite" if network.two_mode else "type"] = network.types
    if clustering is not None:
        membership = clustering.membership
        nodes["cluster"] = escape_labels(clustering.cluster_names, path)[membership]
        nodes["cluster_size"] = clustering.sizes[membership]
        edges["internal"] = membership[ties.sources] == membership[ties.targets]
    nodes |= extra
    edges |= edge_extra or {}
    keys = "".join(
        f'<key id="{name}" for="{owner}" attr.name="{name}" '
        f'attr.type="{TYPE_NAMES.get(values.dtype.kind, "string")}"/>\n'
        for owner, attributes in (("node", nodes), ("edge", edges))
        for name, values in attributes.items()
    )
    direction = "directed" if network.directed else "undirected"
    endpoints = {"source": labels[ties.sources], "target": labels[ties.targets]}
    with open_output(path) as stream:
        stream.write(f'{START}{keys}<graph edgedefault="{direction}">\n'.encode())
        stream.writelines(format_elements("node", {"id": labels}, nodes))
        stream.writelines(format_elements("edge", endpoints, edges))
        stream.write(b"</graph>\n</graphml>\n")


def escape_labels(labels: Labels, path: FilePath) -> Labels:
    texts = list(map(str, labels.tolist()))
    if invalid := next(filter(NOT_XML.search, texts), None):
        raise InputError(f"cannot write {path}: XML cannot hold the label {invalid!r}. Use .csv.")
    return np.array([text.translate(ESCAPES) for text in texts], object)


def format_elements(
    tag: str, ids: Mapping[str, Labels], data: Mapping[str, Labels]
) -> Iterator[bytes]:
    opening = " ".join(f'{name}="%s"' for name in ids)
    content = "".join(f'<data key="{name}">%s</data>' for name in data)
    element, columns = f"<{tag} {opening}>{content}</{tag}>\n", [*ids.values(), *data.values()]
    for start in range(0, len(columns[0]), BATCH_ROWS):
        batch = [column[start : start + BATCH_ROWS] for column in columns]
        batch = [np.where(c, "true", "false") if c.dtype == bool else c for c in batch]
        rows = zip(*(cells.tolist() for cells in batch), strict=True)
        yield "".join(map(element.__mod__, rows)).encode()
