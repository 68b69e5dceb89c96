"""Experiment 1: how well connected the selected SBM's clusters are, and what CC leaves of them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from wellknit.plots.style import CLASS_COLOURS, format_count

from ..columns import CONNECTIVITY
from .colours import get_run_colour
from .drawing import (
    PAGE_INCHES,
    create_figure,
    create_legend_handles,
    draw_bars,
    draw_placeholder,
    draw_spread,
    mark_failures,
)
from .means import average_over_replicates
from .results import SIZE_GROUPS, STRUCTURES, Results

KEY = ["network", "structure", "size_group", "nodes", "replicate", "status"]
COLOURS = [CLASS_COLOURS[name] for name in CONNECTIVITY]
# The minimum fraction of a panel's width that a size group takes, so that its name fits above it.
MIN_GROUP_FRACTION = 0.07
# The x axis spans at least this many bars, so that a single bar stays narrow.
MIN_BAR_COUNT = 8
# Up to this many bars have slanted labels, which are easier to read.
MAX_SLANTED_LABEL_COUNT = 16
# Where on a bar the spread of each boundary is drawn, so that the lines do not merge.
SPREAD_OFFSETS = (-0.2, 0.2, 0)
# The width available to the network labels.
LABEL_WIDTH_POINTS = 470

PanelDrawer = Callable[[Axes, ArrayLike, pd.DataFrame], None]


def tabulate_connectivity(results: Results) -> pd.DataFrame:
    """Figure 1: the percentage of clusters that are well connected, poorly so, or disconnected."""
    runs = results.runs.query("method == 'sbm' and treatment == 'none'")
    percentages = 100 * runs[list(CONNECTIVITY)].div(runs["clusters"], axis="index")
    return runs[[*KEY, "model", "clusters"]].join(percentages)


def tabulate_coverage(results: Results) -> pd.DataFrame:
    """Figure 2: the percentage of nodes that SBM+CC leaves in clusters."""
    return results.runs.query("method == 'sbm' and treatment == 'cc'")[[*KEY, "coverage"]]


def draw_connectivity(table: pd.DataFrame) -> Figure:
    figure = _draw_structures(table, _draw_stacked_percentages, "Clusters (%)")
    labels = [name.replace("_", " ").capitalize() for name in CONNECTIVITY]
    figure.legend(
        handles=create_legend_handles(labels, COLOURS), loc="outside upper center", ncols=3
    )
    return figure


def draw_coverage(table: pd.DataFrame) -> Figure:
    return _draw_structures(table, _draw_coverage_bars, "Node coverage of SBM+CC (%)")


def _draw_stacked_percentages(axes: Axes, positions: ArrayLike, rows: pd.DataFrame) -> None:
    tops = rows[KEY].join(rows[list(CONNECTIVITY)].cumsum(axis="columns"))
    bottom = np.zeros(1)
    for column, colour, offset in zip(CONNECTIVITY, COLOURS, SPREAD_OFFSETS, strict=True):
        summary = average_over_replicates(tops, ["network"], column)
        top = summary["mean"].to_numpy()
        axes.bar(positions, top - bottom, bottom=bottom, width=0.85, color=colour)
        draw_spread(axes, np.add(positions, offset), summary)
        bottom = top
    mark_failures(axes, positions, summary)


def _draw_coverage_bars(axes: Axes, positions: ArrayLike, rows: pd.DataFrame) -> None:
    draw_bars(
        axes,
        positions,
        average_over_replicates(rows, ["network"], "coverage"),
        get_run_colour("sbm", "cc"),
    )


def _draw_structures(table: pd.DataFrame, draw_panel: PanelDrawer, quantity: str) -> Figure:
    """Panel A for the non-bipartite networks, above panel B for the bipartite ones."""
    parts = [table[table["structure"] == structure] for structure in STRUCTURES]
    counts = [rows["network"].nunique() for rows in parts]
    heights = [2.8 if count else 0.6 for count in counts]
    figure = create_figure(0.5 + sum(heights), min(PAGE_INCHES, 4.2 + 0.12 * max(counts)))
    column = figure.subplots(2, height_ratios=heights)
    for axes, letter, structure, rows, count in zip(
        column, "AB", STRUCTURES, parts, counts, strict=True
    ):
        axes.set_title(f"({letter}) {format_count(count, f'{structure} network')}", weight="bold")
        if rows.empty:
            draw_placeholder(axes, "None in this run")
            continue
        draw_panel(axes, _lay_out_networks(axes, rows.drop_duplicates("network")), rows)
        axes.set(ylim=(0, 100), ylabel=quantity)
    x_label = "Networks, by number of nodes"
    if unavailable_count := table.loc[table["structure"].isna(), "network"].nunique():
        x_label += f" ({unavailable_count} more not available)"
    figure.supxlabel(x_label)
    return figure


def _lay_out_networks(axes: Axes, networks: pd.DataFrame) -> ArrayLike:
    """Label the networks and their size groups, and return x positions with gaps between groups."""
    positions: list[float] = []
    centres = {}
    start = 0.0
    for group in SIZE_GROUPS:
        if count := int((networks["size_group"] == group).sum()):
            width = max(count + 1, MIN_GROUP_FRACTION * len(networks))
            centres[group] = start + width / 2
            positions.extend(centres[group] + np.arange(count) - (count - 1) / 2)
            start += width
    margin = max(0, MIN_BAR_COUNT - start) / 2
    axes.set_xlim(-margin, start + margin)
    points = min(7, LABEL_WIDTH_POINTS / start)
    axes.set_xticks(positions, networks["network"], rotation=90, size=points)
    if start <= MAX_SLANTED_LABEL_COUNT:
        for name in axes.get_xticklabels():
            name.set(rotation=30, ha="right", rotation_mode="anchor")
    axes.tick_params(axis="x", length=0)
    above = axes.secondary_xaxis("top")
    above.set_xticks(list(centres.values()), list(centres), style="italic")
    above.tick_params(length=0)
    above.spines[:].set_visible(False)
    return positions
