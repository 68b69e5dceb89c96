"""A hierarchy of clusterings as an icicle plot."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from ..core.arrays import Offsets
from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from ..runtime.errors import InputError
from .labels import draw_label, estimate_text_width, get_text_style, shorten_label
from .palette import get_colours, rank_by_size
from .style import create_panels, estimate_panel_size, format_count

MIN_BAR_FRACTION = 0.003  # of the axis width: about two points
SIZE_CLASS_COUNT = 32  # exceeds log2 of any group size
BACKGROUND = "#EEEEEE"
SHARED_BAR_ALPHA = 0.35
FONT_SIZE = 8
WIDTH_INCHES, ROW_INCHES = 10, 0.5


def plot_hierarchy(
    network: NetworkLike,
    levels: Sequence[ClusteringLike] | Mapping[str, ClusteringLike],
    colours: ClusteringLike | None = None,
) -> Figure:
    """Plot a row of bars for each level, with each group below the one that holds it.

    A bar's width shows its number of nodes. Groups below 0.3% of the nodes share a bar.

    Args:
        network: The network, of any size, in any form that `as_network` takes.
        levels: Clusterings, the finest first. The keys of a mapping name the rows.
        colours: The clustering whose groups give the colours. By default, the coarsest level.

    >>> figure = plot_hierarchy([(0, 1), (1, 2), (2, 3)], [[0, 0, 1, 1], [0, 0, 0, 0]])
    >>> [label.get_text() for label in figure.axes[0].get_yticklabels()]
    ['level 0 (2)', 'level 1 (1)']
    """
    graph = as_network(network, plain=True)
    if not isinstance(levels, Mapping):
        levels = {f"level {index}": level for index, level in enumerate(levels)}
    if not levels:
        raise InputError("a hierarchy needs at least one level")
    rows = [as_clustering(level, graph) for level in levels.values()]
    coloured = rows[-1] if colours is None else as_clustering(colours, graph)
    min_size = MIN_BAR_FRACTION * graph.node_count
    sort_keys = np.array(
        [_compute_sort_keys(row, min_size, by_size=row is rows[-1]) for row in rows]
    )
    order = np.lexsort(sort_keys)
    ranks = np.where(coloured.sizes >= min_size, rank_by_size(coloured.sizes), -1)
    figure, (axes,) = create_panels(1, (WIDTH_INCHES, 0.9 + ROW_INCHES * len(rows)))
    for row_index, row in enumerate(rows):
        starts = np.flatnonzero(np.diff(sort_keys[row_index:, order], prepend=-1).any(axis=0))
        _draw_row(axes, row_index, row, order, starts, ranks[coloured.membership[order]])
    labels = [f"{name} ({row.cluster_count:,})" for name, row in zip(levels, rows, strict=True)]
    axes.set_yticks(range(len(rows)), labels, **get_text_style("".join(labels)))
    axes.set(xlim=(0, graph.node_count), ylim=(-0.5, len(rows) - 0.5))
    axes.set_xlabel(
        "Nodes. Small groups share a pale or grey bar. The background is nodes in no group"
    )
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(axis="x", integer=True)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return figure


def _compute_sort_keys(level: Clustering, min_size: float, by_size: bool) -> Offsets:
    """Return each node's sort key. Groups below `min_size` share one key, or one per size class."""
    sizes, group_count = level.sizes, len(level.sizes)
    shared = group_count + by_size * (SIZE_CLASS_COUNT - np.log2(sizes.clip(1)).astype(int))
    sort_keys = np.where(sizes >= min_size, rank_by_size(sizes), shared)
    return np.where(sizes > 1, sort_keys, group_count + SIZE_CLASS_COUNT)[level.membership]


def _draw_row(
    axes: Axes, row_index: int, level: Clustering, order: Offsets, starts: Offsets, ranks: Offsets
) -> None:
    """Draw a bar from each of `starts`, which are indices into `order`."""
    membership, node_count = level.membership[order], len(order)
    sizes, widths = level.sizes[membership], np.diff(starts, append=node_count)
    shown = (sizes[starts] > 1) & (widths >= MIN_BAR_FRACTION * node_count / 2)
    starts, widths, span = starts[shown], widths[shown], (row_index - 0.45, 0.9)
    is_shared = sizes[starts] < MIN_BAR_FRACTION * node_count
    axes.broken_barh([(0, node_count)], span, color=BACKGROUND, linewidth=0)
    colours = to_rgba_array(get_colours(ranks[starts]))
    colours[is_shared & (ranks[starts] >= 0), 3] = SHARED_BAR_ALPHA
    bars = list(zip(starts.tolist(), widths.tolist(), strict=True))
    axes.broken_barh(bars, span, facecolors=colours, edgecolor="white", linewidth=0.5)
    for (start, width), shared in zip(bars, is_shared, strict=True):
        name = shorten_label(level.cluster_names[membership[start]])
        if shared:
            member_sizes = level.sizes[np.unique(membership[start : start + width])]
            size_range = f"{member_sizes.min():,} to {member_sizes.max():,}"
            name = f"{format_count(len(member_sizes), 'group')}\nof {size_range}"
        available_width = 0.8 * estimate_panel_size(axes)[0] * width / node_count
        if (
            max(estimate_text_width(line, FONT_SIZE) for line in name.split("\n")) + 4
            < available_width
        ):
            draw_label(axes, name, (start + width / 2, row_index), FONT_SIZE)
