"""The raw edge list that every parser returns, and its validation into a Network."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.arrays import Floats, Indices, Labels, Mask
from ..core.edges import check_weights
from ..core.labels import number_nodes
from ..core.messages import format_option
from ..core.network import Network
from ..runtime.errors import InputError
from .limits import MAX_LABEL_LENGTH, check_length
from .options import EdgeOptions, is_real

logger = logging.getLogger(__name__)

SIDE_NAMES = {"0": 0, "0.0": 0, "false": 0, "1": 1, "1.0": 1, "true": 1}


@dataclass(frozen=True)
class RawEdgeList:
    """Edges between indices into `keys`, with the loops, repeats and weights of the input."""

    keys: Labels
    sources: Indices
    targets: Indices
    weights: Floats | None = None
    is_arc: bool | Mask | None = None  # which edges are directed; None if the format cannot say
    given_order: Indices | None = None
    sides: NDArray[np.int8] | None = None
    two_mode: bool = False  # whether the input declared `sides`
    is_multigraph: bool = True  # whether a repeat is a parallel edge, and not a duplicate row
    locate_row: Callable[[int], str] | None = None

    def to_network(self, options: EdgeOptions, file: str | None = None) -> Network:
        if options.count_repeats and options.weights is False:
            both = format_option("count_repeats", True), format_option("weights", False)
            raise InputError("{} cannot be combined with {}".format(*both))
        if file and self.keys.dtype == object:
            check_length(max(map(len, self.keys), default=0), MAX_LABEL_LENGTH, f"{file}: a label")
        network = self.build_graph(options, file)
        network = replace(network, file=file, given_order=self.given_order, sides=self.sides)
        if self.two_mode and self.sides is not None and not options.plain:
            typed = replace(network, types=self.sides.astype(np.int32))
            return typed if typed.two_mode else network
        return network

    def build_graph(self, options: EdgeOptions, file: str | None) -> Network:
        sources, targets, weights = self.sources, self.targets, self.weights

        def name_edge(row: int) -> str:
            source, target = self.keys[[self.sources[row], self.targets[row]]]
            return f"{file + ', ' if file else ''}the edge from {source} to {target}"

        if weights is not None:
            if (loops := sources == targets).any():  # loops are dropped, so any weight is valid
                weights = np.where(loops & (weights != 0), 1, weights)
            check_weights(weights, options.signed, self.locate_row or name_edge)
        directed = bool(np.any(self.is_arc)) if options.directed is None else options.directed
        if options.plain:
            if directed or weights is not None:
                message = "%s: only connected pairs are counted here, not weights or direction"
                logger.info(message, file or "the graph")
            weights, directed = None if weights is None or weights.all() else weights, False
        elif directed and self.is_arc is not None and not np.all(self.is_arc):
            back = ~np.asarray(self.is_arc) & (sources != targets)  # these become two arcs
            sources, targets = np.r_[sources, targets[back]], np.r_[targets, sources[back]]
            weights = None if weights is None else np.r_[weights, weights[back]]
        elif options.count_repeats and not directed:  # b,a is then parallel to a,b
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)

        build = partial(Network.from_indices, sources, targets, self.keys, directed=directed)
        network = build(weights=weights, signed=options.signed, threads=options.threads)
        counts_repeats = options.count_repeats or (self.is_multigraph and options.weights is None)
        if counts_repeats and network.dropped_repeats and weights is None and not options.plain:
            return build(weights=np.ones(len(sources)), threads=options.threads)
        return network.plain() if options.plain else network

    def with_sides(self, sides: Iterable[Any]) -> RawEdgeList:
        """Add the side of each node, in input order, provided that every side is 0 or 1."""
        numbers = []
        for side in sides:
            if (number := SIDE_NAMES.get(str(side).strip().lower())) is None:
                return self
            numbers.append(number)
        ordered = np.empty(len(numbers), np.int8)
        ordered[self.given_order] = numbers
        return replace(self, sides=ordered, two_mode=True)

    def with_weights(self, values: Any, location: str) -> RawEdgeList:
        """Add the weight attribute `values`, in which None, "" and NaN are missing."""
        weights = to_weights(values)
        invalid = np.flatnonzero(np.isnan(weights)).tolist()
        missing = [i for i in invalid if values[i] in (None, "") or values[i] != values[i]]
        if len(missing) < len(weights):
            warn_about_missing_weights(len(missing), location)
        weights[missing] = 1
        return replace(self, weights=None if np.all(weights == 1) else weights)


def warn_about_missing_weights(count: int, location: str) -> None:
    if count:
        logger.warning("%s: edges without a weight (%d) get the weight 1", location, count)


def to_weights(values: Any) -> Floats:
    """Convert `values` to floats. A non-number becomes NaN, which `check_weights` reports."""
    try:
        array = np.asarray(values, np.float64 if isinstance(values, list) else None)
        if not np.iscomplexobj(array) and array.ndim == 1:
            return array.astype(np.float64)
    except TypeError, ValueError:
        pass
    return np.array([np.nan if np.iscomplexobj(v) or not is_real(v) else float(v) for v in values])


def from_nodes(
    labels: Labels | Sequence[Any], edges: ArrayLike, is_arc: bool | Mask | None
) -> RawEdgeList:
    """`labels` are the nodes in input order, and `edges` are pairs of indices into them."""
    keys, numbers = number_nodes(labels)
    sources, targets = numbers[np.asarray(edges, np.intp).reshape(-1, 2)].T
    return RawEdgeList(keys, sources, targets, is_arc=is_arc, given_order=numbers)


def select_labels(
    get_attribute: Callable[[str], Any], names: Sequence[str], ids: Any, node_label: str | None
) -> list[str]:
    """Return, as text, the first node attribute of `names` that is unique, or else `ids`."""
    for name in names if node_label is None else [node_label]:
        values = ids if name == "id" else get_attribute(name)
        if len(set(values) - {None, ""}) == len(ids):
            return list(map(format_label, values))
    if node_label:
        raise InputError(f"{format_option('node_label', node_label)} does not identify every node")
    return list(map(format_label, ids))


def format_label(label: object) -> str:
    """Spreadsheets and igraph store every number as a float."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)
