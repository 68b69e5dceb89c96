"""Experiment 6, beyond the paper: each method on each real network, with weights and direction."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .drawing import LIGHT_GREY, SMALL_POINTS, create_figure
from .labels import FAILURES
from .means import average_over_replicates

# Each panel's title, and the top of its scale. A panel without values is left out.
PANELS = {
    "ari": ("ARI", 1),
    "rmi": ("RMI", 1),
    "coverage": ("Node coverage (%)", 100),
    "well_connected": ("Well-connected clusters (%)", 100),
}
# Small text comes out wider in the PNG than in the PDF, for which the page is laid out.
LABEL_PADDING_INCHES = 0.15


def draw_networks(table: pd.DataFrame) -> Figure:
    measures = [name for name in PANELS if table[name].notna().any()] or ["coverage"]
    networks = table["network"].unique()
    column_count = min(2, len(measures))
    row_count = -(-len(measures) // column_count)
    figure = create_figure(0.9 + row_count * (0.35 + 0.19 * len(networks)))
    figure.set_layout_engine("constrained", w_pad=LABEL_PADDING_INCHES)
    grid = figure.subplots(row_count, column_count, squeeze=False)
    for axes, measure in zip(grid.flat, measures, strict=False):
        _draw_panel(axes, table, measure)
        axes.label_outer()
    for axes in grid.flat[len(measures) :]:
        axes.set_axis_off()
    return figure


def _draw_panel(axes: Axes, table: pd.DataFrame, measure: str) -> None:
    import seaborn as sns

    title, max_value = PANELS[measure]
    order = {"index": table["network"].unique(), "columns": table["pipeline"].unique()}
    summary = average_over_replicates(table, ["network", "pipeline"], measure)
    means, failures = (summary[part].unstack().reindex(**order) for part in ("mean", "failure"))
    annotation_options = {
        "annot": True,
        "fmt": "z.2f" if max_value == 1 else ".0f",
        "annot_kws": {"size": SMALL_POINTS},
    }
    colour_options = {
        "vmin": 0,
        "vmax": max_value,
        "cmap": "Blues",
        "cbar": False,
        "linewidths": 0.4,
    }
    sns.heatmap(
        means, ax=axes, xticklabels=True, yticklabels=True, **annotation_options, **colour_options
    )
    for row, column in np.argwhere(means.isna() & failures.notna()):
        mark = FAILURES[str(failures.iat[row, column])]
        axes.text(column + 0.5, row + 0.5, mark, ha="center", va="center", size=SMALL_POINTS - 1)
    axes.set(xlabel="", ylabel="", facecolor=LIGHT_GREY)
    axes.set_title(title, weight="bold")
    axes.tick_params(length=0, labelsize=SMALL_POINTS + 0.5, labelrotation=0)
    for name in axes.get_xticklabels():
        name.set(rotation=35, ha="right", rotation_mode="anchor")
