"""The block matrix: the edge density between each pair of groups."""

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from scipy.sparse import coo_array

from ..io.inputs import ClusteringLike, NetworkLike, as_clustering
from ..scores.groups import GroupGraph
from .labels import get_text_style, shorten_label
from .maps import describe_remainder
from .palette import get_colours, rank_by_size
from .style import GREY, create_panels

MAX_ROW_COUNT = 40
PANEL_INCHES = (6.4, 5.6)


def plot_block_matrix(network: NetworkLike, clustering: ClusteringLike) -> Figure:
    """Plot the edges (or weight) for each pair of nodes, between and within the largest groups.

    Without weights, these are the probabilities that `estimate_matrix` gives. In a directed
    network, an entry counts the edges from its row to its column. White means no edges.

    Args:
        network: The network, of any size, in any form that `as_network` takes.
        clustering: Clusters or communities. All but the 40 largest share the last row.

    >>> figure = plot_block_matrix([(0, 1), (1, 2), (2, 3)], [0, 0, 1, 1])
    >>> figure.axes[0].collections[0].get_array().tolist()
    [[1.0, 0.25], [0.25, 1.0]]
    """
    groups = GroupGraph(blocks := as_clustering(clustering, network))
    shown = np.argsort(-blocks.sizes, kind="stable")[: min(blocks.cluster_count, MAX_ROW_COUNT)]
    row_indices = np.full(len(blocks.sizes), len(shown))
    row_indices[shown] = np.arange(len(shown))
    sizes, weights = np.bincount(row_indices, blocks.sizes), groups.weight_matrix
    row_count = len(sizes)
    totals = coo_array(
        (weights.data, (row_indices[weights.row], row_indices[weights.col])), (row_count,) * 2
    ).toarray()
    if not blocks.network.directed:
        totals = totals + totals.T
    density = totals / (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
    positive = density[density > 0] if density.any() else np.ones(1)

    figure, (axes,) = create_panels(1, PANEL_INCHES)
    colour_scale = LogNorm(min(positive.min(), positive.max() / 10), positive.max())
    ticks, masked_density = np.arange(row_count), np.ma.masked_equal(density, 0)
    borders = np.arange(row_count + 1) - 0.5
    mesh = axes.pcolormesh(borders, borders, masked_density, norm=colour_scale, cmap="YlGnBu")
    measure = "Weight" if groups.weighted else "Edges"
    figure.colorbar(mesh, ax=axes, label=f"{measure} per pair of nodes", shrink=0.8)
    labels = [*map(shorten_label, blocks.cluster_names[shown]), "rest"][:row_count]
    style = get_text_style("".join(labels))
    style["fontsize"] = 7 if row_count > 20 else 9
    rotation = 90 if max(map(len, labels)) * row_count > 50 else 0
    axes.set_xticks(ticks, labels, rotation=rotation, **style)
    axes.set_yticks(ticks, labels, **style)
    axes.tick_params(length=0, pad=10)
    colours = [*get_colours(rank_by_size(blocks.sizes)[shown]), GREY][:row_count]
    margin = np.full(row_count, -0.5 - 0.018 * row_count)
    for x, y in (margin, ticks), (ticks, np.full(row_count, row_count - 0.5 + 0.018 * row_count)):
        axes.scatter(x, y, 28, colours, marker="s", linewidths=0, clip_on=False)
    axes.set(xlim=(-0.5, row_count - 0.5), ylim=(row_count - 0.5, -0.5), aspect="equal")
    axes.spines[:].set_visible(False)
    axes.set_title("From row to column" if blocks.network.directed else "Within and between groups")
    remainder_sizes = blocks.sizes[row_indices == len(shown)]
    figure.supxlabel(describe_remainder(remainder_sizes, "group", "groups"), fontsize=8)
    return figure
