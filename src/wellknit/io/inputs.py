"""The public readers: a Network or a Clustering from a file or from another library's object."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from ..core.assignment import Assignment
from ..core.clustering import Clustering
from ..core.labels import find_indices, number_labels, to_column, to_labels
from ..core.network import Network
from ..runtime.errors import InputError
from ..runtime.threads import resolve_thread_count
from .clusterings import read_assignment
from .edge_tables import from_array, from_frame, from_pairs
from .edges import RawEdgeList
from .names import CLUSTERS, EDGES, TYPES, ColumnChoice, Schema, match_names
from .networks import read_network_file
from .objects.libraries import is_instance_of, is_table
from .options import EdgeOptions, TableOptions
from .source import NODE_MEMBER, open_source
from .tables.delimited import parse_table
from .text import FilePath


class Graph(Protocol):
    """A graph of networkx, igraph or graph-tool."""

    def is_directed(self) -> bool: ...


class Shaped(Protocol):
    """A matrix, a table or an array."""

    @property
    def shape(self) -> tuple[int, ...]: ...


type NetworkLike = Network | Graph | Shaped | Iterable[Any] | FilePath
type ClusteringLike = Clustering | Iterable[Any] | FilePath


def read_network(
    path: FilePath,
    *,
    header: bool | None = None,
    columns: ColumnChoice | None = None,
    delimiter: str | None = None,
    encoding: str = "utf-8",
    bipartite: bool = False,
    hashtags: bool | None = None,
    weights: str | int | bool | None = None,
    directed: bool | None = None,
    signed: bool = False,
    types: ClusteringLike | None = None,
    plain: bool = False,
    count_repeats: bool = False,
    node_label: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Network:
    """Read an edge list or a graph file; docs/formats.md lists the formats.

    A parameter that is None is detected from the file, which is rejected if it is ambiguous.

    Args:
        path: the file, which may be compressed, or "-" for standard input.
        header: whether the first row names the columns.
        columns: the two columns that hold the endpoints, by name or by number from 1.
        delimiter: the character between columns; a space stands for any run of blanks.
        encoding: how to decode a file that has no byte-order mark.
        bipartite: the two columns number their nodes separately. Labels become "left:1", "right:1".
        hashtags: whether a line such as `#a,#b` is an edge and not a comment.
        weights: the column or attribute that holds the weights, by name or by number from 1. By
            default it is the one called "weight", if any. An edge of weight 0 is no edge. False
            keeps every listed edge, with no weight; True takes the only column of numbers.
        directed: whether edges run from source to target. By default, if the format declares so.
        signed: whether a weight may be negative.
        types: a type for every node, as a file of node and type or in any form of a clustering.
        plain: give just the simple undirected graph, which is quicker than calling `.plain()`.
        count_repeats: use the number of rows that join two nodes as the weight of their edge.
        node_label: the node attribute of a graph file that holds the labels, or "id".
        threads: how many to use, by default one for each core.
        progress: whether to show a bar.

    >>> read_network("examples/karate.csv")
    Network(34 nodes, 78 edges)
    """
    edges = EdgeOptions(weights, directed, signed, bipartite, plain, count_repeats, node_label)
    edges = replace(edges, threads=resolve_thread_count(threads))
    options = TableOptions(EDGES, header, columns, delimiter, hashtags, edges)
    network = read_network_file(path, options, encoding, progress)
    return network if types is None or plain else add_types(network, types, encoding)


def as_network(
    graph: NetworkLike,
    *,
    columns: ColumnChoice | None = None,
    bipartite: bool = False,
    weights: str | int | bool | None = None,
    directed: bool | None = None,
    signed: bool = False,
    types: ClusteringLike | None = None,
    plain: bool = False,
    count_repeats: bool = False,
) -> Network:
    """Convert a graph object, a table or a file to a Network.

    Args:
        graph: a graph of networkx, igraph or graph-tool, a SciPy sparse matrix, a table of edges
            (pandas, polars, Arrow, DuckDB or NumPy), pairs of labels, an AnnData with neighbours,
            or a file's path. The parallel edges of an unweighted multigraph are its weights.
        columns: the two columns of a frame that hold the endpoints, by name or by number from 1.
        bipartite: the two columns, or a matrix's rows and columns, are different nodes even where
            their labels are equal.
        weights: as in `read_network`. A matrix's values are its weights.
        directed: whether edges have a direction. By default, if the graph is of a directed class,
            or is a matrix that is neither symmetric nor triangular.
        signed: whether a weight may be negative.
        types: a type for every node, in any form that `as_clustering` takes.
        plain: give just the simple undirected graph, which is quicker than calling `.plain()`.
        count_repeats: use the number of rows that join two nodes as the weight of their edge.

    >>> as_network([("b", "a"), ("a", "c"), ("a", "b")]).labels.tolist()
    ['a', 'b', 'c']
    >>> as_network([("a", "b", {"weight": 2}), ("b", "c", {"weight": 0})], directed=True)
    Network(3 nodes, 1 edges, directed, weighted)
    """
    options = EdgeOptions(weights, directed, signed, bipartite, plain, count_repeats)
    table_options = TableOptions(EDGES, columns=columns, edges=options)
    if isinstance(graph, Network):
        network = graph
        if weights is not None or directed is not None:
            from .objects.graphs import from_network

            network = from_network(graph, options)
        network = network.plain() if plain else network
    elif isinstance(graph, str | os.PathLike):
        network = read_network_file(graph, table_options)
    else:
        network = convert_object(graph, table_options).to_network(options)
    return network if types is None or plain else add_types(network, types)


def convert_object(graph: Any, options: TableOptions) -> RawEdgeList:
    from .objects import graphs

    for module, classes, convert in (
        ("networkx", ["Graph"], graphs.from_networkx),
        ("igraph", ["Graph"], graphs.from_igraph),
        ("graph_tool", ["Graph"], graphs.from_graph_tool),
        ("scipy.sparse", ["sparray", "spmatrix"], graphs.from_matrix),
        ("anndata", ["AnnData"], graphs.from_anndata),
    ):
        if is_instance_of(graph, module, *classes):
            return convert(graph, options.edges)
    if is_table(graph):
        return from_frame(graph, options)
    if isinstance(graph, np.ndarray):
        return from_array(graph, options)
    if isinstance(graph, Iterable) and not isinstance(graph, dict):
        return from_pairs(list(graph), options)
    hint = " Pass its .collect()." * hasattr(graph, "collect")
    raise InputError(f"cannot take a {type(graph).__name__} as a network.{hint}")


def add_types(network: Network, types: ClusteringLike, encoding: str = "utf-8") -> Network:
    if isinstance(types, Clustering):
        return replace(network, types=as_clustering(types, network).membership)
    name = types if isinstance(types, str | os.PathLike) else "types"
    grouped = as_assignment(types, network, TYPES, encoding=encoding).to_clustering(network, True)
    unnamed = np.equal(grouped.cluster_labels, None)  # type: ignore[call-overload]
    if (missing := np.flatnonzero(unnamed[grouped.membership])).size:
        node, count = network.keys[missing[0]], len(missing)
        raise InputError(f'{name}: node "{node}" has no type ({count:,} such). Each needs one.')
    return replace(network, types=grouped.membership)


def read_clustering(
    path: FilePath,
    network: NetworkLike,
    *,
    header: bool | None = None,
    columns: ColumnChoice | None = None,
    delimiter: str | None = None,
    encoding: str = "utf-8",
    skip_unknown: bool = False,
) -> Clustering:
    """Read rows of node and cluster, a community on each line, or Infomap's or cm_pipeline's file.

    A node that is not listed, or whose cluster is blank, is unclustered, and its entry in
    `cluster_labels` is None.

    Args:
        path: the file, which may be compressed, or "-" for standard input.
        network: the network whose nodes it clusters.
        header: whether the first row names the columns. The network's nodes usually decide this.
        columns: the columns of the node and the cluster, by name or by number from 1.
        delimiter: the character between columns; a space stands for any run of blanks.
        encoding: how to decode a file that has no byte-order mark.
        skip_unknown: skip nodes that are not in the network, instead of raising an error.

    >>> read_clustering("examples/karate_clubs.csv", "examples/karate.csv")
    Clustering(2 clusters, 100.0% coverage)
    """
    graph, options = as_network(network), TableOptions(CLUSTERS, header, columns, delimiter)
    source = open_source(path, encoding, NODE_MEMBER)
    return read_assignment(source, graph, options).to_clustering(graph, skip_unknown)


def read_levels(
    path: FilePath, network: NetworkLike, *, encoding: str = "utf-8", skip_unknown: bool = False
) -> tuple[Clustering, ...]:
    """Read a hierarchy from the columns `node_id,level_0,level_1,...`, finest level first.

    Args:
        path: the file, as `write_levels` writes it. Any other clustering is a single level.
        network: the network whose nodes it clusters.
        encoding: how to decode a file that has no byte-order mark.
        skip_unknown: skip nodes that are not in the network, instead of raising an error.

    >>> read_levels("examples/karate_clubs.csv", "examples/karate.csv")
    (Clustering(2 clusters, 100.0% coverage),)
    """
    graph, source = as_network(network), open_source(path, encoding, NODE_MEMBER)
    chunks, options = list(source.chunks), TableOptions(CLUSTERS)
    names = parse_table(replace(source, chunks=iter(chunks)), options, graph).sample.header
    matches = (re.fullmatch(r"level_?(\d+)", name, re.IGNORECASE) for name in names)
    levels = sorted((int(match[1]), index + 1) for index, match in enumerate(matches) if match)
    node = min(match_names(CLUSTERS.first, names), default=(0, 0))[1] + 1
    choices = [TableOptions(CLUSTERS, True, (node, column)) for _, column in levels] or [options]
    assignments = (read_assignment(replace(source, chunks=iter(chunks)), graph, c) for c in choices)
    return tuple(assignment.to_clustering(graph, skip_unknown) for assignment in assignments)


def as_clustering(clustering: ClusteringLike, network: NetworkLike) -> Clustering:
    """Convert an object or file to a Clustering. A node with None, NaN or no entry is unclustered.

    Args:
        clustering: a mapping or Series of node to cluster, a frame of the two, a list of sets of
            nodes, a result of igraph or CDlib, a graph-tool property map, the path of a file, or
            one cluster for each node. The last follows the order of the graph object's own nodes
            or, for a network made from edges alone, of `network.labels`.
        network: the network whose nodes it clusters.

    >>> as_clustering([{"a", "b"}], [("a", "b"), ("b", "c")]).to_dict()
    {'a': 0, 'b': 0, 'c': 1}
    """
    graph = as_network(network)
    if isinstance(clustering, Clustering):
        if not is_same_network(clustering.network, graph):
            raise InputError(
                f"this is a clustering of another network, {clustering.network}, not of {graph}. "
                "To match its nodes by label, pass its .to_dict()."
            )
        return clustering if clustering.network is graph else replace(clustering, network=graph)
    return as_assignment(clustering, graph).to_clustering(graph)


def as_assignment(
    clustering: ClusteringLike, network: Network, schema: Schema = CLUSTERS, **options: Any
) -> Assignment:
    """Return the (node, cluster) rows, unchecked. `options` are those of `read_clustering`."""
    if isinstance(clustering, str | os.PathLike):
        source = open_source(clustering, options.pop("encoding", "utf-8"), NODE_MEMBER)
        return read_assignment(source, network, TableOptions(schema, **options))
    from .objects.partitions import to_assignment

    return to_assignment(clustering, network, schema)


def as_standalone_clustering(clustering: ClusteringLike, **options: Any) -> Clustering:
    """Convert `clustering`, as `as_assignment` does, on an edgeless network of its nodes."""
    if isinstance(clustering, Clustering):
        return clustering
    if isinstance(clustering, list | tuple | np.ndarray) and any(map(np.isscalar, clustering)):
        raise InputError("the clustering must name its nodes: pass a mapping, not a vector")
    placeholder = Network.from_indices([], [], np.array([""], object))
    assignment = as_assignment(clustering, placeholder, **options)
    if not len(assignment.nodes):
        raise InputError("the clustering lists no nodes")
    labels = to_labels(number_labels([assignment.nodes])[0])
    return assignment.to_clustering(Network.from_indices([], [], labels))


def is_same_network(one: Network, other: Network) -> bool:
    arrays = (one.indptr, other.indptr), (one.indices, other.indices)
    if one is other or not all(np.array_equal(*pair) for pair in arrays):
        return one is other
    indices = find_indices(to_column(one.keys), to_column(other.keys))
    return np.array_equal(indices, np.arange(one.node_count))
