"""A network, drawn by cluster."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..core.arrays import Floats, Offsets
from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering, as_network
from .drawing import NetworkCanvas, compute_cluster_layout, get_panel_inches, is_drawable
from .maps import draw_groups
from .palette import inherit_ranks, rank_by_size
from .style import VERMILION, create_panels, format_count, format_percent

INTERNAL_EDGE_COLOUR = "#666666"
EXTERNAL_EDGE_COLOUR = "#DDDDDD"


def draw_clusters(
    network: NetworkLike, clustering: ClusteringLike, treated: ClusteringLike | None = None
) -> Figure:
    """Draw the labelled nodes, coloured by cluster, with singletons in grey.

    Above 2,000 nodes or 20,000 edges, each cluster is drawn as one circle, as by `draw_map`.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: The clusters, in any form that `as_clustering` takes.
        treated: The clusters after a treatment, to draw beside the first. The largest piece of a
            cluster keeps its colour, and the cuts that the treatment removed are marked.

    >>> draw_clusters([("a", "b"), ("b", "c")], [{"a", "b"}]).axes[0].get_title()
    '1 cluster, 66.7% coverage'
    """
    graph = as_network(network)
    after = before = as_clustering(clustering, graph)
    stages = {"": (before, rank_by_size(before.sizes))}
    if treated is not None:
        after = as_clustering(treated, graph)
        stages = {"Before: ": stages[""], "After: ": (after, inherit_ranks(after, before))}
    figure, panels = create_panels(len(stages), get_panel_inches(graph))
    positions = compute_cluster_layout(after) if is_drawable(graph) else None
    for axes, (prefix, (stage, ranks)) in zip(panels, stages.items(), strict=True):
        if positions is None:
            draw_groups(axes, stage, ranks)
        else:
            _draw_nodes(axes, positions, stage, ranks, before)
        clusters = format_count(stage.cluster_count, "cluster")
        axes.set_title(f"{prefix}{clusters}, {format_percent(stage.coverage)} coverage")
    return figure


def _draw_nodes(
    axes: Axes, positions: Floats, stage: Clustering, ranks: Offsets, before: Clustering
) -> None:
    canvas = NetworkCanvas(axes, stage.network, positions, "")
    internal = stage.get_internal_edge_mask()
    removed = before.get_internal_edge_mask() & ~internal
    canvas.draw_edges(~internal & ~removed, color=EXTERNAL_EDGE_COLOUR)
    canvas.draw_edges(internal, color=INTERNAL_EDGE_COLOUR)
    canvas.draw_clusters(stage, ranks)
    canvas.draw_labels()
    if removed.any():
        label = f"removed cuts ({format_count(int(removed.sum()), 'edge')})"
        width = 1.5 * canvas.line_width
        canvas.draw_edges(removed, color=VERMILION, linestyle="--", linewidth=width, label=label)
        canvas.draw_legend()
