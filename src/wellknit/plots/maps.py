"""A network of any size as a map: a circle for each group, with its clusters inside."""

from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from scipy.sparse import csr_array

from ..core.arrays import Floats, Offsets
from ..core.clustering import Clustering
from ..io.inputs import ClusteringLike, NetworkLike, as_clustering
from ..runtime.errors import InputError
from ..scores.groups import GroupGraph
from .labels import draw_label, estimate_text_width, get_text_style, shorten_label
from .packing import pack_circles
from .palette import find_parents, get_colours, rank_by_size
from .style import GREY, LARGE_PANEL_INCHES, create_panels, estimate_panel_size, format_count

MAX_CIRCLE_COUNT = 80
MAX_INNER_CIRCLE_COUNT = 24  # clusters in one community
MIN_AREA_FRACTION = 0.002  # of the largest circle's area: a smaller one is not legible
MAX_REMAINDER_RATIO = 2  # times the other circles' area: more would shrink them too far
GAP = 0.35  # between circles, in mean radii, so that the links are visible
LINK_COUNT = 2  # to each group's strongest neighbours
FONT_SIZE, MAX_FONT_SIZE = 8, 13
INNER_REMAINDER_CAPTION = (
    "Grey inside a community: its smallest clusters, and its nodes in no cluster"
)


@dataclass(frozen=True)
class Circles:
    """A circle for each of the largest groups. The remaining groups share the last circle."""

    groups: Offsets
    centres: Floats
    radii: Floats
    weights: Floats
    remainder_sizes: Offsets  # the sizes of the groups in the last circle

    @classmethod
    def from_groups(
        cls, groups: Offsets, sizes: Offsets, weights: csr_array, max_count: int, gap: float
    ) -> Circles:
        """Pack `groups` into the unit circle."""
        groups = groups[np.argsort(-sizes[groups], kind="stable")]
        min_size = max(2, MIN_AREA_FRACTION * sizes[groups[0]])
        shown = groups[sizes[groups] >= min_size][:max_count]
        remainder_sizes, areas = sizes[groups[len(shown) :]], sizes[shown]
        if len(remainder_sizes):
            areas = np.append(
                areas, np.clip(MAX_REMAINDER_RATIO * areas.sum(), 1, remainder_sizes.sum())
            )
        radii = np.sqrt(areas)
        links = np.pad(weights[shown][:, shown].toarray(), (0, len(remainder_sizes) > 0))
        np.fill_diagonal(links, 0)
        centres, outer_radius = pack_circles(radii + gap * radii.mean(), links)
        return cls(shown, centres / outer_radius, radii / outer_radius, links, remainder_sizes)

    def fit_inside(self, centre: Floats, radius: float) -> Circles:
        return replace(self, centres=centre + radius * self.centres, radii=radius * self.radii)


def draw_map(
    network: NetworkLike,
    clustering: ClusteringLike,
    communities: ClusteringLike | None = None,
    *,
    inside: object = None,
) -> Figure:
    """Draw each group as a circle, named with its most central member and linked to its neighbours.

    A circle's area shows its number of nodes. Groups too small to draw share a grey circle.

    Args:
        network: The network, of any size, in any form that `as_network` takes.
        clustering: The clusters, in any form that `as_clustering` takes.
        communities: Broader groups. If given, the circles are these, with their clusters inside.
        inside: The name of one of `communities`, to draw only its clusters.

    >>> edges = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")]
    >>> draw_map(edges, [0, 0, 0, 1, 1]).axes[0].get_title()
    '2 clusters'
    """
    clusters = as_clustering(clustering, network)
    figure, (axes,) = create_panels(1, LARGE_PANEL_INCHES)
    if communities is None:
        if inside is not None:
            raise InputError("inside is the name of a community, so communities is required")
        draw_groups(axes, clusters, rank_by_size(clusters.sizes))
        axes.set_title(format_count(clusters.cluster_count, "cluster"))
        return figure
    coarse = as_clustering(communities, clusters.network)
    ranks = rank_by_size(coarse.sizes)
    if inside is None:
        circles = draw_groups(axes, coarse, ranks, ("community", "communities"), tint=0.75)
        _draw_inner_circles(axes, circles, clusters, coarse)
        axes.set_xlabel(f"{axes.get_xlabel()}\n{INNER_REMAINDER_CAPTION}".strip())
        title = format_count(coarse.cluster_count, "community", "communities")
        axes.set_title(f"{title}, holding {format_count(clusters.cluster_count, 'cluster')}")
        return figure
    if not (matches := np.flatnonzero(coarse.cluster_names.astype(str) == str(inside))).size:
        raise InputError(f'no community is called "{inside}"')
    children = np.flatnonzero(find_parents(clusters, coarse) == matches[0])
    if not children.size:
        raise InputError(f'community "{inside}" holds no cluster of its own')
    draw_groups(axes, clusters, np.full(len(clusters.sizes), ranks[matches[0]]), subset=children)
    count = int(np.sum(clusters.sizes[children] > 1))
    title = f"Community {shorten_label(inside)}: {format_count(count, 'cluster')}"
    axes.set_title(title, **get_text_style(title))
    return figure


def draw_groups(
    axes: Axes,
    clustering: Clustering,
    ranks: Offsets,
    nouns: tuple[str, str] = ("cluster", "clusters"),
    tint: float = 0.35,
    subset: Offsets | None = None,
) -> Circles:
    """Fill a panel with the map of a clustering's groups, or of a `subset` of them."""
    groups, sizes = GroupGraph(clustering), clustering.sizes
    subset = np.arange(len(sizes)) if subset is None else subset
    circles = Circles.from_groups(
        subset, sizes, _get_symmetric_weights(groups), MAX_CIRCLE_COUNT, GAP
    )
    lower = (circles.centres - circles.radii[:, None]).min(axis=0) - 0.02
    upper = (circles.centres + circles.radii[:, None]).max(axis=0) + 0.02
    axes.set(
        xlim=(lower[0], upper[0]), ylim=(lower[1], upper[1]), aspect="equal", xticks=[], yticks=[]
    )
    axes.spines[:].set_visible(False)
    _draw_links(axes, circles)
    _draw_circles(axes, circles, get_colours(ranks[circles.groups]), tint, nouns[0], "#rest")
    members = clustering.network.keys[groups.find_central_members(1)[circles.groups, 0]]
    named = zip(clustering.cluster_names[circles.groups], members, strict=True)
    labels = [[shorten_label(name), f"around {shorten_label(member)}"] for name, member in named]
    widths = 2 * circles.radii * (estimate_panel_size(axes) / (upper - lower)).min()
    for centre, diameter, label in zip(circles.centres, widths, [*labels, ["rest"]], strict=False):
        _draw_circle_label(axes, centre, diameter, label)
    axes.set_xlabel(describe_remainder(circles.remainder_sizes, *nouns), fontsize=FONT_SIZE + 1)
    return circles


def describe_remainder(sizes: Offsets, singular: str, plural: str) -> str:
    """Describe the groups of these `sizes`, which a figure aggregates.

    >>> describe_remainder(np.array([3, 2, 1]), "cluster", "clusters")
    'The rest: 2 smaller clusters (5 nodes) and 1 node in no cluster'
    """
    small, singleton_count, parts = sizes[sizes > 1], int(np.sum(sizes == 1)), []
    if len(small):
        groups = format_count(len(small), f"smaller {singular}", f"smaller {plural}")
        parts.append(f"{groups} ({small.sum():,} nodes)")
    if singleton_count:
        parts.append(f"{format_count(singleton_count, 'node')} in no {singular}")
    return f"The rest: {' and '.join(parts)}" if parts else ""


def _get_symmetric_weights(groups: GroupGraph) -> csr_array:
    return csr_array(groups.weight_matrix + groups.weight_matrix.T)


def _draw_inner_circles(
    axes: Axes, outer: Circles, clusters: Clustering, coarse: Clustering
) -> None:
    weights, parents = _get_symmetric_weights(GroupGraph(clusters)), find_parents(clusters, coarse)
    colours = get_colours(rank_by_size(coarse.sizes)[outer.groups])
    for index, (community, colour) in enumerate(zip(outer.groups, colours, strict=True)):
        if (children := np.flatnonzero(parents == community)).size:
            circles = Circles.from_groups(
                children, clusters.sizes, weights, MAX_INNER_CIRCLE_COUNT, gap=0.06
            )
            circles = circles.fit_inside(outer.centres[index], 0.94 * outer.radii[index])
            inner_colours = [colour] * len(circles.groups)
            _draw_circles(axes, circles, inner_colours, 0.25, "cluster", f"#rest-{community}")


def _draw_circles(
    axes: Axes, circles: Circles, colours: list[str], tint: float, kind: str, remainder_url: str
) -> None:
    has_remainder, widths = len(circles.remainder_sizes) > 0, 2 * circles.radii
    outlines = np.array([to_rgb(colour) for colour in colours + [GREY] * has_remainder])
    shapes = EllipseCollection(
        widths,
        widths,
        0,
        units="xy",
        offsets=circles.centres,
        offset_transform=axes.transData,
        facecolors=tint + (1 - tint) * outlines,
        edgecolors=outlines,
        linewidths=0.6,
        zorder=2,
    )
    # In the report, a circle is a link that opens its group.
    shapes.set(
        urls=[f"#{kind}-{group}" for group in circles.groups] + [remainder_url] * has_remainder
    )
    axes.add_collection(shapes, autolim=False)


def _draw_links(axes: Axes, circles: Circles) -> None:
    weights = circles.weights
    is_drawn = np.zeros(weights.shape, bool)
    np.put_along_axis(is_drawn, np.argsort(-weights, kind="stable")[:, :LINK_COUNT], True, axis=1)
    endpoints = np.argwhere(np.triu(is_drawn | is_drawn.T) & (weights > 0))
    widths = 0.3 + 5 * np.sqrt(weights[*endpoints.T] / (weights.max() or 1))
    lines = LineCollection(
        list(circles.centres[endpoints]), linewidths=widths, color=GREY, zorder=1
    )
    axes.add_collection(lines, autolim=False)


def _draw_circle_label(axes: Axes, centre: Floats, diameter: float, lines: list[str]) -> None:
    """Draw as many of `lines` as fit in a circle of `diameter` points."""
    size = float(np.clip(diameter / 11, FONT_SIZE, MAX_FONT_SIZE))
    while lines and max(estimate_text_width(line, size) for line in lines) > 1.15 * diameter:
        lines.pop()
    if text := "\n".join(lines[: int(diameter / (1.3 * size))]):
        draw_label(axes, text, centre, size)
