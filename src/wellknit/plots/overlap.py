"""Figures of link communities and of projections."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..overlap.links import LinkCommunities
from ..overlap.projection import Projection
from .drawing import NetworkCanvas, check_drawable, compute_layout, get_panel_inches
from .palette import get_colours, rank_by_size
from .style import BLACK, BLUE, ORANGE, VERMILION, create_panels, format_count


def draw_links(communities: LinkCommunities) -> Figure:
    """Draw the edges by community, single-edge ones in grey, beside the partition density curve.

    Args:
        communities: What `link_communities` returns, for up to 2,000 nodes and 20,000 edges.

    >>> import wellknit as wk
    >>> draw_links(wk.link_communities([(0, 1), (1, 2), (2, 0)])).axes[0].get_title()
    '1 link community'
    """
    network = communities.network
    figure, (network_axes, curve_axes) = create_panels(2, get_panel_inches(network))
    title = format_count(communities.community_count, "link community", "link communities")
    canvas = NetworkCanvas(network_axes, network, compute_layout(network), title)
    ranks = rank_by_size(communities.sizes)[communities.community]
    canvas.draw_edges(ranks < 0)
    canvas.draw_edges(ranks >= 0, color=get_colours(ranks[ranks >= 0]))
    is_overlapping = communities.communities_per_node > 1
    canvas.draw_nodes(~is_overlapping, "white", edgecolors=BLACK, label="in one community at most")
    canvas.draw_nodes(is_overlapping, BLACK, label="in several")
    canvas.draw_labels()
    canvas.draw_legend()
    _draw_density_curve(curve_axes, communities)
    return figure


def plot_density(communities: LinkCommunities) -> Figure:
    """Plot partition density against the threshold, for a network of any size.

    Args:
        communities: What `link_communities` returns.

    >>> import wellknit as wk
    >>> plot_density(wk.link_communities([(0, 1), (1, 2), (2, 0)])).axes[0].get_ylabel()
    'Partition density'
    """
    figure, (axes,) = create_panels(1)
    _draw_density_curve(axes, communities)
    return figure


def _draw_density_curve(axes: Axes, communities: LinkCommunities) -> None:
    # Each density applies from its threshold down to, but excluding, the next threshold.
    thresholds = np.append(communities.thresholds, 0)
    densities = np.append(communities.densities, communities.densities[-1])
    axes.step(thresholds, densities, where="post", color=BLUE)
    threshold, density = communities.threshold, communities.partition_density
    label = f"density {density:.3g} at threshold {threshold:.3g}"
    axes.plot(threshold, density, "o", color=VERMILION, label=label, clip_on=False)
    axes.set(xlabel="Similarity threshold", ylabel="Partition density", xlim=(0, 1), ylim=(0, None))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)


def draw_projection(projection: Projection) -> Figure:
    """Draw a two-mode network beside its projection, where thicker edges share more neighbours.

    Args:
        projection: What `project` returns, for up to 2,000 nodes and 20,000 edges.

    >>> import wellknit as wk
    >>> figure = draw_projection(wk.project([("ann", "choir"), ("bo", "choir")]))
    >>> [axes.get_title() for axes in figure.axes]
    ['Two-mode network', 'Projection']
    """
    two_mode, network, kept = projection.two_mode, projection.network, projection.kept
    check_drawable(network)
    figure, (left, right) = create_panels(2, get_panel_inches(two_mode))
    canvas = NetworkCanvas(left, two_mode, compute_layout(two_mode), "Two-mode network")
    canvas.draw_edges()
    canvas.draw_nodes(kept, ORANGE, label="projected side")
    canvas.draw_nodes(~kept, BLUE, marker="s", label="other side")
    canvas.draw_labels()
    canvas.draw_legend()

    canvas = NetworkCanvas(right, network, compute_layout(network), "Projection")
    relative_counts = projection.shared_neighbours / projection.shared_neighbours.max(initial=1)
    canvas.draw_edges(linewidth=2 * canvas.line_width * relative_counts)
    canvas.draw_nodes(np.ones(network.node_count, bool), ORANGE)
    canvas.draw_labels()
    return figure
