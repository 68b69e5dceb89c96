"""Weighted and directed edges, and the merging of repeated rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..runtime.errors import InputError
from .arrays import Floats, Indices, Mask, Offsets
from .messages import format_option

WEIGHT_TOLERANCE = 1e-6  # relative; the two halves of a symmetric matrix may be rounded differently


@dataclass(frozen=True, eq=False)
class Ties:
    """Distinct pairs of different nodes, sorted by source and then by target.

    Attributes:
        sources: the index of each edge's first node; the lower one, if edges are undirected.
        targets: the index of its second node.
        weights: its weight, which is finite and not 0; None if the network has no weights.

    >>> from wellknit import Network
    >>> Network.from_indices([1, 0], [2, 1], np.arange(3), weights=[5, 2]).ties().weights
    array([2., 5.])
    """

    sources: Indices
    targets: Indices
    weights: Floats | None = None

    def __post_init__(self) -> None:
        for array in (self.sources, self.targets, self.weights):
            if array is not None:
                array.flags.writeable = False


def check_weights(weights: Floats, signed: bool, locate_row: Callable[[int], str]) -> None:
    """Raise for the first invalid weight. `locate_row` gives the location of a row."""
    if not (finite := np.isfinite(weights)).all():
        raise InputError(
            f"{locate_row(int(finite.argmin()))}: the weight is missing or is not a finite number. "
            f"Enter a number, or pass {format_option('weights', False)} to ignore all weights."
        )
    if not signed and weights.min(initial=0) < 0:
        row = int(np.argmax(weights < 0))
        raise InputError(
            f"{locate_row(row)}: the weight is {weights[row]:g}, and must not be negative. Remove "
            f"such edges, pass {format_option('weights', False)} to ignore all weights, or model "
            f"signed weights with {format_option('signed', True, '--weight-model normal')}."
        )


def merge_edges(sources: Indices, targets: Indices, weights: Floats | None, directed: bool) -> Ties:
    """Return one edge per pair. Repeated rows add their weights.

    Without direction, a pair may be listed both ways. If every such pair has one weight both ways,
    the list is symmetric, and each edge counts once. If not, the two ways add up.
    """
    is_not_loop = sources != targets
    first, second = sources[is_not_loop].astype(np.int64), targets[is_not_loop].astype(np.int64)
    if directed:
        pairs = first << 32 | second
    else:  # the lowest bit is the orientation
        pairs = np.minimum(first, second) << 32 | np.maximum(first, second) << 1 | (first > second)
    if weights is None:
        pairs.sort()
        return unpack_edges(pairs[mark_run_starts(pairs)], None, directed)
    pairs, totals = sum_weights(pairs, weights[is_not_loop])
    if not directed and (reversed_rows := np.flatnonzero(~mark_run_starts(pairs >> 1))).size:
        is_symmetric = np.allclose(
            totals[reversed_rows - 1], totals[reversed_rows], rtol=WEIGHT_TOLERANCE, atol=0
        )
        totals[reversed_rows - 1] = (np.maximum if is_symmetric else np.add)(
            totals[reversed_rows - 1], totals[reversed_rows]
        )
        totals[reversed_rows] = 0
    if not np.isfinite(totals).all():
        raise InputError("the weights of a repeated edge add up to more than the largest float")
    return unpack_edges(pairs[totals != 0], totals[totals != 0], directed)


def sum_weights(pairs: Offsets, weights: Floats) -> tuple[Offsets, Floats]:
    order = np.argsort(pairs)
    pairs, weights = pairs[order], weights[order]
    if (starts := mark_run_starts(pairs)).all():
        return pairs, weights
    # Rounding depends on the order of a sum, which must not depend on that of the rows.
    repeated = np.flatnonzero(~(starts & np.append(starts[1:], True)))
    weights[repeated] = weights[repeated][np.lexsort((weights[repeated], pairs[repeated]))]
    return pairs[starts], np.add.reduceat(weights, np.flatnonzero(starts))


def mark_run_starts(values: Offsets) -> Mask:
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def unpack_edges(pairs: Offsets, weights: Floats | None, directed: bool) -> Ties:
    targets = (pairs & 0xFFFFFFFF) >> (not directed)
    return Ties((pairs >> 32).astype(np.int32), targets.astype(np.int32), weights)
