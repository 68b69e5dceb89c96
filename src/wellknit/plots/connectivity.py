"""Each cluster's minimum cut against its size, with the threshold that it must exceed."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from ..connectivity.profiles import Profile
from .style import BLACK, CLASS_COLOURS, create_panels, format_count, format_percent

MARKERS = {"well_connected": "o", "poorly_connected": "s", "disconnected": "v"}
MIN_CUT_AXIS_LIMIT = 5  # keeps the usual thresholds in view
MAX_LINEAR_CUT = 30  # on a longer linear axis, those thresholds are indistinguishable from 0
POINT_AREA = 18  # points² for one cluster; logarithmic in the number of coincident clusters


def plot_profile(profile: Profile) -> Figure:
    """Plot cut against size. A larger point stands for more clusters.

    Args:
        profile: What `profile` returns.

    >>> import wellknit as wk
    >>> plot_profile(wk.profile([(1, 2), (2, 3)], [{1, 2, 3}])).axes[0].get_title()
    '1 cluster, 100.0% coverage'
    """
    return _plot_profiles({"": profile})


def plot_treatment(before: Profile, after: Profile) -> Figure:
    """Plot the profiles of a clustering before and after a treatment, on the same scales.

    Args:
        before: The profile of the untreated clustering.
        after: The profile of the treated clustering.

    >>> import wellknit as wk
    >>> edges, clusters = [(1, 2), (3, 4)], [{1, 2, 3, 4}]
    >>> profiles = wk.profile(edges, clusters), wk.profile(edges, wk.wcc(edges, clusters))
    >>> [axes.get_title() for axes in plot_treatment(*profiles).axes]
    ['Before: 1 cluster, 100.0% coverage', 'After: 2 clusters, 100.0% coverage']
    """
    return _plot_profiles({"Before: ": before, "After: ": after})


def _plot_profiles(profiles: dict[str, Profile]) -> Figure:
    figure, panels = create_panels(len(profiles))
    tables = [profile.columns() for profile in profiles.values()]
    max_size = max(table["size"].max(initial=10) for table in tables)
    max_cut = max(table["minimum_cut"].max(initial=MIN_CUT_AXIS_LIMIT) for table in tables)
    sizes = np.geomspace(2, 1.3 * max_size, 200)
    for axes, table, (prefix, profile) in zip(panels, tables, profiles.items(), strict=True):
        for connectivity_class, colour in CLASS_COLOURS.items():
            points = np.column_stack([table["size"], table["minimum_cut"]])[
                table["class"] == connectivity_class
            ]
            (x, y), counts = np.unique(points.T, axis=1, return_counts=True)
            label = f"{len(points):,} {connectivity_class.replace('_', ' ')}"
            areas = POINT_AREA * (1 + np.log2(counts))
            marker = MARKERS[connectivity_class]
            axes.scatter(x, y, areas, colour, marker=marker, alpha=0.7, linewidths=0, label=label)
        axes.plot(sizes, profile.threshold.evaluate(sizes), "--", color=BLACK, label="threshold")
        clusters = format_count(len(profile.clusters), "cluster")
        coverage = format_percent(profile.clustering.coverage)
        axes.set_title(f"{prefix}{clusters}, {coverage} coverage")
        _format_axes(axes, sizes[-1], 1.3 * max_cut)
    return figure


def _format_axes(axes: Axes, max_size: float, max_cut: float) -> None:
    axes.set_xscale("log")
    axes.set(xlabel="Cluster size (nodes, log scale)", xlim=(1.7, max_size))
    axes.set(ylabel="Minimum cut (edges)", ylim=(-0.3, max_cut))
    axes.locator_params(axis="y", integer=True, steps=[1, 2, 5, 10])
    if max_cut > MAX_LINEAR_CUT:
        axes.set_yscale("function", functions=(np.log1p, np.expm1))  # defined at cut 0
        axes.set_ylabel("Minimum cut (edges, log scale)")
        ticks = np.outer(10 ** np.arange(9), [1, 2, 5]).ravel()
        axes.set_yticks([0, *ticks[ticks < max_cut]])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.0f}")
        axis.set_minor_formatter("")
    legend = axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=2, frameon=False)
    for handle in legend.findobj(PathCollection):
        handle.set_sizes([2 * POINT_AREA])
