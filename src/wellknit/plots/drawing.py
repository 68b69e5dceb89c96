"""Layout and drawing primitives for node-link diagrams of small networks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..core.arrays import Floats, Mask, Offsets
from ..core.clustering import Clustering
from ..core.network import Network, to_unlabelled_igraph
from ..runtime.errors import InputError
from .labels import compute_label_offsets, draw_label, estimate_text_width, shorten_label
from .palette import get_colours, rank_by_size
from .style import GREY, LARGE_PANEL_INCHES, PANEL_INCHES, estimate_panel_size

# Above these limits a drawing is illegible, and its layout takes more than a few seconds.
MAX_NODE_COUNT = 2_000
MAX_EDGE_COUNT = 20_000
SMALL_PANEL_NODE_COUNT = 40
MAX_LABEL_COUNT = 120
LABEL_AREA = 1_800  # points² of panel per node, above which every label fits
FONT_SIZE = 7
MARGIN = 0.08
EXTERNAL_EDGE_LENGTH = 2.5  # relative to an edge inside a cluster
MARKERS = "os^Dv"  # with the colours, these distinguish 70 clusters


def is_drawable(network: Network) -> bool:
    return network.node_count <= MAX_NODE_COUNT and network.edge_count <= MAX_EDGE_COUNT


def check_drawable(network: Network) -> None:
    """Raise `InputError` if `network` is too large to draw node by node.

    Args:
        network: The network, which may have up to 2,000 nodes and 20,000 edges.

    >>> from wellknit import as_network
    >>> check_drawable(as_network([(1, 2)]))
    """
    if not is_drawable(network):
        raise InputError(
            f"{network.node_count:,} nodes and {network.edge_count:,} edges are too many to draw; "
            f"the limits are {MAX_NODE_COUNT:,} and {MAX_EDGE_COUNT:,}. Draw a part of the network."
        )


def get_panel_inches(network: Network) -> tuple[float, float]:
    return PANEL_INCHES if network.node_count <= SMALL_PANEL_NODE_COUNT else LARGE_PANEL_INCHES


def compute_layout(network: Network, edge_lengths: Floats | None = None) -> Floats:
    """Return node positions from the Kamada-Kawai algorithm, which is deterministic."""
    check_drawable(network)
    weights = None if edge_lengths is None else edge_lengths.tolist()
    return np.array(
        to_unlabelled_igraph(network).layout_kamada_kawai(weights=weights).coords
    ).reshape(-1, 2)


def compute_cluster_layout(clustering: Clustering) -> Floats:
    return compute_layout(
        clustering.network, np.where(clustering.get_internal_edge_mask(), 1, EXTERNAL_EDGE_LENGTH)
    )


class NetworkCanvas:
    """A panel that draws a network with fixed node positions."""

    def __init__(self, axes: Axes, network: Network, positions: Floats, title: str) -> None:
        self.axes, self.network, self.positions = axes, network, positions
        self.node_area = float(np.clip(2_500 / max(network.node_count, 1), 6, 110))  # points²
        self.line_width = float(np.clip(18 / np.sqrt(network.edge_count + 1), 0.3, 1.6))
        axes.set_axis_off()
        axes.margins(MARGIN)
        axes.set_title(title)

    def draw_edges(self, mask: Mask | slice = slice(None), **style: Any) -> None:
        segments = self.positions[np.column_stack(self.network.edges())[mask]]
        defaults: dict[str, Any] = {"color": GREY, "linewidth": self.line_width, "zorder": 1}
        self.axes.add_collection(LineCollection(list(segments), **(defaults | style)))

    def draw_nodes(self, mask: Mask, colours: str | Sequence[str], **style: Any) -> None:
        x, y = self.positions[mask].T
        defaults: dict[str, Any] = {
            "s": self.node_area,
            "edgecolors": "white",
            "linewidths": 0.4,
            "zorder": 3,
        }
        self.axes.scatter(x, y, color=colours, **(defaults | style))

    def draw_clusters(self, clustering: Clustering, ranks: Offsets | None = None) -> None:
        """Draw the nodes with a colour and shape for each cluster, and singletons in grey."""
        ranks = (rank_by_size(clustering.sizes) if ranks is None else ranks)[clustering.membership]
        shapes = np.maximum(ranks, 0) % len(MARKERS)
        for shape in np.unique(shapes):
            mask = shapes == shape
            self.draw_nodes(mask, get_colours(ranks[mask]), marker=MARKERS[shape])

    def draw_labels(self) -> None:
        """Label the nodes by decreasing degree, skipping overlapping labels in a large network."""
        order = np.argsort(-self.network.degrees, kind="stable")
        texts = [shorten_label(label) for label in self.network.keys[order[:MAX_LABEL_COUNT]]]
        spans = (1 + 2 * MARGIN) * np.ptp(self.positions, axis=0)
        points = (
            self.positions[order] * estimate_panel_size(self.axes) / np.where(spans > 0, spans, 1)
        )
        boxes = np.array(
            [(estimate_text_width(text, FONT_SIZE), 1.1 * FONT_SIZE) for text in texts]
        )
        offsets, overlaps = compute_label_offsets(points, boxes, np.sqrt(self.node_area) / 2)
        area_per_node = estimate_panel_size(self.axes).prod() / len(order)
        all_fit = len(order) <= MAX_LABEL_COUNT and area_per_node > LABEL_AREA
        for node, text, offset, overlap in zip(order, texts, offsets, overlaps, strict=False):
            if all_fit or not overlap:
                draw_label(self.axes, text, self.positions[node], FONT_SIZE, offset)

    def draw_legend(self) -> None:
        self.axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False)
