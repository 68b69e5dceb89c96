"""Converters from the graph objects of other libraries."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Labels
from ...core.edges import WEIGHT_TOLERANCE
from ...core.labels import SIDE_PREFIXES, to_label_array
from ...core.messages import format_option
from ...core.network import Network
from ...runtime.errors import InputError
from ..edges import RawEdgeList, from_nodes, to_weights
from ..limits import check_declared_size
from ..options import EdgeOptions

NAME = "the graph"
RUN_PARAMETERS = {"obsp", "use_weights", "threshold"}  # what `cluster_cells` stores


def from_network(network: Network, options: EdgeOptions) -> Network:
    """Apply `options.weights` and `options.directed` to `network`."""
    edges = network.ties()
    examples = {"weight": 1} if network.weighted else {}
    weights = edges.weights if options.find_weight_attribute(examples, "the network") else None
    if options.directed in (None, network.directed) and weights is edges.weights:
        return network
    raw = RawEdgeList(network.keys, edges.sources, edges.targets, weights, network.directed)
    converted = raw.to_network(replace(options, signed=True))
    fields = "indptr", "indices", "directed", "kept_ties"
    return replace(network, **{name: getattr(converted, name) for name in fields})


def from_networkx(graph: Any, options: EdgeOptions) -> RawEdgeList:
    indices = {node: index for index, node in enumerate(graph)}
    endpoints: list[int] = []
    attributes, examples = [], {}
    for source, target, data in graph.edges(data=True):
        endpoints += indices[source], indices[target]
        attributes.append(data)
        if data:
            examples.update(data)
    raw = from_nodes(list(indices), endpoints, graph.is_directed())
    if name := options.find_weight_attribute(examples, NAME):
        raw = raw.with_weights([data.get(name) for data in attributes], NAME)
    return raw.with_sides([side for _, side in graph.nodes(data="bipartite")])


def get_igraph_labels(graph: Any) -> Labels:
    names = [name for name in ("name", "_nx_name") if name in graph.vs.attributes()]
    return to_label_array(graph.vs[names[0]] if names else np.arange(graph.vcount()))


def from_igraph(
    graph: Any, options: EdgeOptions, labels: Any = None, name: str = NAME
) -> RawEdgeList:
    labels = get_igraph_labels(graph) if labels is None else labels
    raw = from_nodes(labels, graph.get_edgelist(), graph.is_directed())
    examples = graph.es[0].attributes() if graph.ecount() else {}
    if attribute := options.find_weight_attribute(examples, name):
        raw = raw.with_weights(graph.es[attribute], name)
    sides = next((key for key in ("bipartite", "type") if key in graph.vs.attributes()), None)
    return raw.with_sides(graph.vs[sides]) if sides else raw


def get_graph_tool_labels(graph: Any) -> Labels:
    vertices = graph.get_vertices()
    for key in ("name", "ids"):  # graph-tool stores the labels of a hashed edge list in "ids"
        if key in graph.vp:
            names = [graph.vp[key][vertex] for vertex in vertices]
            if len(set(map(str, names))) == len(names):
                return to_label_array(names)
    return to_label_array(vertices.astype(np.int64))


def from_graph_tool(graph: Any, options: EdgeOptions) -> RawEdgeList:
    numeric = {key: 0 for key, values in graph.ep.items() if values.get_array() is not None}
    name = options.find_weight_attribute(numeric, NAME)
    rows = graph.get_edges([graph.ep[name]] if name else [])
    endpoints = np.searchsorted(graph.get_vertices(), rows[:, :2])  # a view skips some numbers
    if not graph.is_directed():
        endpoints.sort()  # so that b,a is parallel to a,b
    raw = from_nodes(get_graph_tool_labels(graph), endpoints, graph.is_directed())
    if "bipartite" in graph.vp:
        raw = raw.with_sides(list(graph.vp["bipartite"]))
    return raw.with_weights(rows[:, 2], NAME) if name else raw


def from_matrix(matrix: Any, options: EdgeOptions, first_label: int = 0) -> RawEdgeList:
    """Convert a sparse matrix, which is two-mode if it is not square or `options.bipartite`."""
    if matrix.ndim != 2:
        raise InputError("an adjacency matrix needs rows and columns")
    check_declared_size(max(matrix.shape), "the matrix")
    entries = matrix.tocoo()
    is_weighted = options.find_weight_attribute({"weight": 1}, "the matrix")
    weights = to_weights(entries.data) if is_weighted and not np.all(entries.data == 1) else None
    sides = [np.arange(count) + first_label for count in matrix.shape]
    if len(sides[0]) == len(sides[1]) and not options.bipartite:
        is_specified = options.directed is not None or options.plain
        is_arc = None if is_specified or not is_asymmetric(entries) else True
        raw = from_nodes(sides[0], np.column_stack([entries.row, entries.col]), is_arc)
        return replace(raw, weights=weights)
    labels = [f"{SIDE_PREFIXES[side]}{i}" for side in (0, 1) for i in sides[side].tolist()]
    raw = from_nodes(labels, np.column_stack([entries.row, entries.col + len(sides[0])]), None)
    return replace(raw.with_sides([0] * len(sides[0]) + [1] * len(sides[1])), weights=weights)


def select_cell_graph(
    obsp: Collection[str], uns: Mapping[str, Any], options: EdgeOptions
) -> tuple[str, EdgeOptions]:
    """Return the key that `options.weights` names, or else the one that `cluster_cells` used."""
    if isinstance(options.weights, str) and options.weights != "weight":
        return options.weights, replace(options, weights=None)
    entries = (entry.get("params") for entry in uns.values() if isinstance(entry, Mapping))
    runs = [run for run in entries if isinstance(run, Mapping) and set(run) >= RUN_PARAMETERS]
    if len(keys := sorted({run["obsp"] for run in runs})) > 1:
        raise InputError(
            f"cluster_cells has clustered several graphs of these cells: {', '.join(keys)}. Choose "
            f"one with {format_option('weights', keys[0])}; in Python, that goes to as_network."
        )
    if runs and options.weights is None and not any(run["use_weights"] for run in runs):
        options = replace(options, weights=False)
    keys = keys or [key for key in obsp if "distances" not in key]
    return keys[0] if len(keys) == 1 else "connectivities", options


def from_anndata(data: Any, options: EdgeOptions, key: str | None = None) -> RawEdgeList:
    """Convert the graph in `data.obsp[key]`, labelled by `data.obs_names`."""
    from scipy.sparse import coo_array

    if key is None:
        key, options = select_cell_graph(data.obsp, data.uns, options)
    if key not in data.obsp:
        raise InputError(f'the AnnData has no obsp["{key}"]. Run scanpy.pp.neighbors first.')
    if not data.obs_names.is_unique:
        raise InputError("two cells have the same name. Call obs_names_make_unique() first.")
    by_number = from_matrix(coo_array(data.obsp[key]), options)
    edges = np.column_stack([by_number.sources, by_number.targets])
    raw = from_nodes(list(data.obs_names), edges, by_number.is_arc)
    return replace(raw, weights=by_number.weights)


def is_asymmetric(entries: Any) -> bool:
    """Whether the matrix `entries` is neither symmetric nor triangular."""
    rows, columns = entries.nonzero()
    if np.all(rows <= columns) or np.all(rows >= columns):
        return False
    matrix = entries.tocsr().astype(np.complex128 if np.iscomplexobj(entries) else np.float64)
    return bool((abs(matrix - matrix.T) > WEIGHT_TOLERANCE * abs(matrix)).nnz)
